"""Joining citations and submissions to papers, whichever of them arrives first.

Where only a title names the paper, a missed link costs less than a false one. The candidates are
the papers that share one of its `title_keys`, and `best_match` decides among them.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from rapidfuzz.distance import OSA

from papertide.core.progress import Progress
from papertide.core.records.graph import Citation, Submission, SubmissionAuthor, Version
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.text import title_key, words
from papertide.nlp.terms import stem
from papertide.store import papers
from papertide.store.database import Connection, Database
from papertide.store.graph import queries, writing

K = TypeVar("K")
Likeness = Literal["equal", "near"]

KEY_LENGTH = 16
_INDEX_KEY_LENGTH = 200
_FEWEST_TELLING_WORDS = 4
_MOST_WORDS_VARIED = 30
_SHORTEST_MISSPELT_WORD = 7
_MOST_YEARS_APART = 3
_SMALL_WORDS = frozenset({"a", "an", "the", "and", "of", "for", "in", "on", "to", "via", "with"})
# With one of these added, a title names a sequel, a reply or the opposite claim.
# They are matched as stems, in which "plus" has lost its s.
_DISTINGUISHING = re.compile(
    r".*\d.*|[ivx]+|part|plus?|no|not|non|without|beyond|improved|revisit(?:ed|ing)|extended"
    r"|comment|reply|response|erratum|corrigendum|correction|addendum|supplement(?:ary|al)?"
    r"|survey|review|reproduc.*|replication|companion|re"
)
_SUBTITLE = re.compile(r"[:?]\s+|\s+(?:--+|[-–—])\s+")
_BRITISH_ENDING = re.compile(r"is(?=(?:e|ed|er|ing|ation)$)")
_NO_NAMES = frozenset({"al", "others", "anonymous", "authors", "collaboration", "team", "jr"})


@dataclass(frozen=True, slots=True)
class Work:
    """What a citation, a submission or a paper says about which paper it is."""

    title: str
    authors: Sequence[str] = ()
    """Each as "Given Family" or "Family, Given". Empty if unknown."""
    year: int | None = None


def title_index_key(title: str) -> str:
    return title_key(title)[:_INDEX_KEY_LENGTH]


def resolved(
    connection: Connection, citations: Sequence[Citation], citing: str | None = None
) -> list[Citation]:
    """The citations, each with its paper if that is stored: by arXiv id, DOI, then title."""
    names = [name for row in citations for name in (row.arxiv_id, row.doi) if name]
    known = papers.resolve(connection, names)
    titled = writing.papers_titled(connection, {row.title_key for row in citations} - {""})

    def resolve(citation: Citation) -> Citation:
        for name, way in ((citation.arxiv_id, "arxiv-id"), (citation.doi, "doi")):
            if name in known:
                return replace(citation, paper_id=known[name], resolved_by=way)
        candidates = {
            paper.id: _paper_work(paper)
            for paper in titled.get(citation.title_key, ())
            # One that names an arXiv id cannot mean another arXiv paper.
            if paper.id != citing and not (citation.arxiv_id and arxiv_id(paper.id))
        }
        match = best_match(citation_work(citation), candidates) if candidates else None
        return replace(citation, paper_id=match, resolved_by="title") if match else citation

    return [citation if citation.paper_id else resolve(citation) for citation in citations]


def resolve_stored(connection: Connection, citations: Iterable[Citation]) -> None:
    """Link these stored citations to their papers. A title never links a paper to itself."""
    waiting = [citation for citation in citations if not citation.paper_id]
    found = [citation for citation in resolved(connection, waiting) if citation.paper_id]
    citing = queries.find(connection, Version, id={row.version_id or "" for row in found})
    owners: dict[str | None, str | None] = {version.id: version.paper_id for version in citing}
    for citation in found:
        if citation.resolved_by != "title" or citation.paper_id != owners.get(citation.version_id):
            link = {"paper_id": citation.paper_id, "resolved_by": citation.resolved_by}
            writing.change(connection, Citation, {"id": citation.id}, **link)


def link_pending(database: Database, progress: Progress) -> None:
    """Link whatever was waiting for the papers that have arrived since the last time."""
    database = database.behind(None)  # Other readers' private texts wait for them too.
    with database.reading() as connection:
        if not writing.any_arrivals(connection):
            return
        unlinked = _Unlinked(connection)

    def link_batch() -> bool:
        """Returns whether more papers are waiting."""
        with database.writing() as connection:
            arrived = writing.take_arrivals(connection)
            _resolve_citations_of(connection, arrived)
            _attach_named_submissions(connection, [paper.id for paper in arrived])
            unlinked.link(connection, unlinked.matches(arrived))
            return writing.any_arrivals(connection)

    for _ in progress.track(iter(link_batch, False), "Linking new papers, in batches"):
        pass


def link_submissions(
    database: Database, progress: Progress, ids: Collection[str] | None = None
) -> int:
    """Look among all arXiv papers for these submissions, or for all. Returns the links made."""
    with database.reading() as connection:
        unlinked = _Unlinked(connection, ids)
        stored = progress.track(queries.find(connection, Paper), "Matching titles")
        matches = unlinked.matches(stored)
    with database.writing() as connection:
        unlinked.link(connection, matches)
    return len(matches)


def author_names(connection: Connection, submissions: Iterable[Submission]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {submission.id: [] for submission in submissions}
    for edge in queries.find(connection, SubmissionAuthor, submission_id=set(names)):
        names[edge.submission_id].append(edge.name)
    return names


def _paper_work(paper: Paper) -> Work:
    return Work(paper.title, paper.authors, paper.date.year if paper.date else None)


def citation_work(citation: Citation) -> Work:
    return Work(citation.title, citation.authors, citation.year)


def title_keys(title: str) -> set[str]:
    """About ten keys of `KEY_LENGTH` characters. Titles that `likeness` accepts share one.

    They stand for the title, for it without each word in turn, and for each side of its colon.
    """
    stems = _stems(title)
    forms = [stems, *(part for part in _parts(title) if _is_telling(part))]
    if _FEWEST_TELLING_WORDS <= len(stems) <= _MOST_WORDS_VARIED:
        forms += (_without(stems, place) for place in range(len(stems)))
    texts = {_spelling(title), *map("".join, forms)} - {""}
    return {hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH] for text in texts}


def likeness(one: Work, other: Work) -> Likeness | None:
    """None unless the two are very probably one paper. The more the titles differ, the more
    the authors must confirm it."""
    names, other_names = _family_names(one), _family_names(other)
    shared = len(names & other_names)
    if names and other_names and not shared:
        return None
    same_team = 2 * shared > min(len(names), len(other_names))
    same_period = not (one.year and other.year) or abs(one.year - other.year) <= _MOST_YEARS_APART
    stems, other_stems = _stems(one.title), _stems(other.title)
    if not (stems and other_stems):
        return None
    if _spelling(one.title) == _spelling(other.title):
        is_specific = len(words(one.title)) >= _FEWEST_TELLING_WORDS
        return "equal" if same_team or (is_specific and same_period) else None
    if not same_period:
        return None
    if "".join(stems) == "".join(other_stems):
        return "near" if same_team or len(stems) > _FEWEST_TELLING_WORDS else None
    return "near" if same_team and _is_retitled(one.title, other.title) else None


def best_match(wanted: Work, candidates: Mapping[K, Work]) -> K | None:
    """The one candidate that is this work. None if there is none, or if two fit equally well."""
    verdicts = {key: likeness(wanted, work) for key, work in candidates.items()}
    for grade in ("equal", "near"):
        if fitting := [key for key, verdict in verdicts.items() if verdict == grade]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _resolve_citations_of(connection: Connection, arrived: Sequence[Paper]) -> None:
    keys = {paper.id: title_index_key(paper.title) for paper in arrived}
    writing.index_titles(connection, keys)
    dois = {name for paper in arrived for name in (paper.id, paper.doi)}
    waiting = {
        *queries.find(connection, Citation, arxiv_id=set(keys)),
        *queries.find(connection, Citation, doi=dois - {""}),
        *queries.find(connection, Citation, title_key=set(keys.values()) - {""}),
    }
    resolve_stored(connection, waiting)


def _attach_named_submissions(connection: Connection, paper_ids: Sequence[str]) -> None:
    for paper_id in queries.holders(connection, Submission, "arxiv_id", paper_ids):
        writing.change(connection, Submission, {"arxiv_id": paper_id}, paper_id=paper_id)


class _Unlinked:
    """Submissions without an arXiv paper, by the keys of their titles."""

    def __init__(self, connection: Connection, ids: Collection[str] | None = None) -> None:
        self._works: dict[str, Work] = {}
        self._by_key: Mapping[str, list[str]] = defaultdict(list)
        rows = [
            row
            for row in queries.find(connection, Submission, arxiv_id="", paper_id=None)
            if ids is None or row.id in ids
        ]
        names = author_names(connection, rows)
        for row in rows:
            year = row.time.year if row.time else None
            self._works[row.id] = Work(row.title, names[row.id], year)
            for key in title_keys(row.title):
                self._by_key[key].append(row.id)

    def matches(self, candidates: Iterable[Paper]) -> dict[str, str]:
        near: Mapping[str, dict[str, Work]] = defaultdict(dict)
        for paper in candidates if self._works else ():
            for key in title_keys(paper.title) if arxiv_id(paper.id) else ():
                for submission_id in self._by_key.get(key, ()):
                    near[submission_id][paper.id] = _paper_work(paper)
        found = {id: best_match(self._works[id], works) for id, works in near.items()}
        return {id: paper_id for id, paper_id in found.items() if paper_id}

    def link(self, connection: Connection, matches: Mapping[str, str]) -> None:
        for id, paper_id in matches.items():
            where = {"id": id, "arxiv_id": ""}
            writing.change(connection, Submission, where, paper_id=paper_id, arxiv_id=paper_id)


def _is_retitled(title: str, other_title: str) -> bool:
    """Whether a word was misspelt, added or dropped, or a name or subtitle came or went.

    One word in place of another is not enough: a team's series of papers differs in just that.
    """
    shorter, longer = sorted((_stems(title), _stems(other_title)), key=len)
    differing = set(shorter) ^ set(longer)
    if not _is_telling(shorter) or any(map(_DISTINGUISHING.fullmatch, differing)):
        return False
    if len(shorter) == len(longer) <= _MOST_WORDS_VARIED:
        changes = [pair for pair in zip(shorter, longer, strict=True) if pair[0] != pair[1]]
        return len(changes) == 1 and _is_misspelling(*changes[0])
    if len(longer) == len(shorter) + 1 <= _MOST_WORDS_VARIED:
        return any(_without(longer, place) == shorter for place in range(len(longer)))
    return shorter in _parts(title) + _parts(other_title)


def _is_misspelling(word: str, other: str) -> bool:
    # A first letter can turn the meaning round: "symmetric", "asymmetric".
    is_long = max(len(word), len(other)) >= _SHORTEST_MISSPELT_WORD
    return is_long and word[:2] == other[:2] and OSA.distance(word, other) == 1


def _is_telling(stems: list[str]) -> bool:
    return len(stems) >= _FEWEST_TELLING_WORDS


def _without(stems: list[str], place: int) -> list[str]:
    return stems[:place] + stems[place + 1 :]


def _parts(title: str) -> list[list[str]]:
    parts = _SUBTITLE.split(title, maxsplit=1)
    return [_stems(part) for part in parts] if len(parts) > 1 else []


def _spelling(title: str) -> str:
    return title_key(title.replace("+", " plus "))


def _stems(title: str) -> list[str]:
    """The words that carry meaning, without plurals and in one spelling."""
    kept = (word for word in words(title.replace("+", " plus ")) if word not in _SMALL_WORDS)
    return [_BRITISH_ENDING.sub("iz", stem(word)) for word in kept]


def _family_names(work: Work) -> set[str]:
    names = (words(author.partition(",")[0].removesuffix(" et al.")) for author in work.authors)
    return {name[-1] for name in names if name} - _NO_NAMES
