"""From spellings to the rows of works: which are one, what it is called, and since when."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from papertide.core.records.graph import Citation, Work
from papertide.core.records.paper import Paper, doi
from papertide.core.text import stable_hash, words
from papertide.graph.dates import start_of
from papertide.graph.titles import telling_words
from papertide.graph.works.grouping import grouped
from papertide.graph.works.spelling import WorkSpelling
from papertide.store.graph.works import UNDATED, Cited
from papertide.store.privacy import PRIVATE_WORK

_WORDS_IN_ID, _LONGEST_NAME = 3, 60


@dataclass(eq=False)
class WorkDraft:
    cited: dict[WorkSpelling, Cited]
    """The spellings that describe it, each with its first citation."""
    paper: WorkSpelling | None
    guests: list[WorkSpelling] = field(default_factory=list)
    """Private spellings that mean this shared work, and tell it nothing."""
    ids: set[str] = field(default_factory=set)
    """The arXiv ids and DOIs to which no other work has a better claim."""
    id: str = ""

    @property
    def readers(self) -> str:
        return next(iter(self.cited)).readers

    @cached_property
    def wording(self) -> WorkSpelling:
        """The earliest spelling of the commonest title."""
        titles = Counter(one.letters for one in self.cited if one.letters)
        return min(self.cited, key=lambda one: (-titles[one.letters], self.cited[one]))


def drafted(spellings: Collection[WorkSpelling], first: Mapping[int, Cited]) -> list[WorkDraft]:
    """The works of those that are cited. No private spelling has a say in a shared work."""

    def drafts(groups: Iterable[Sequence[WorkSpelling]]) -> list[WorkDraft]:
        found = [
            WorkDraft(
                {one: first[one.id] for one in group if not one.paper_id},
                next((one for one in group if one.paper_id), None),
            )
            for group in groups
        ]
        _share_out_ids(found)
        return [draft for draft in found if draft.cited]

    live = [one for one in spellings if one.paper_id or one.id in first]
    works = drafts(grouped(one for one in live if not one.readers))
    shared = {one: draft for draft in works for one in draft.cited}
    for readers in sorted({one.readers for one in live} - {""}):
        own = []
        for group in grouped(one for one in live if one.readers in ("", readers)):
            if host := next((shared[one] for one in group if one in shared), None):
                host.guests += (one for one in group if one.readers)
            else:
                own.append(group)
        works += drafts(own)
    return works


def keep_ids(drafts: Collection[WorkDraft], claims: Mapping[int, tuple[str, int]]) -> None:
    """Give each former id to the work with most claim to it, unless that has a better one.

    `claims` has a work's id and a weight for the spellings that had one.
    """
    weights: Counter[tuple[str, WorkDraft]] = Counter()
    for draft in drafts:
        for id, weight in (claims[one.id] for one in draft.cited if one.id in claims):
            if id.startswith(PRIVATE_WORK) == bool(draft.readers):
                weights[id, draft] += weight
    taken = set()
    for id, draft in sorted(weights, key=lambda claim: (-weights[claim], claim[0])):
        if not draft.id and id not in taken:
            draft.id = id
            taken.add(id)


def new_id(draft: WorkDraft) -> str:
    """Such as `kingma-adam-method-stochastic-5c1f`. Most homes give a work the same one."""
    spelling = draft.wording if draft.wording.letters else draft.paper or draft.wording
    told = spelling.letters or min(spelling.ids, default=spelling.place)
    about = telling_words(spelling.title)[:_WORDS_IN_ID] or [str(spelling.year or "")]
    name = "-".join(words(" ".join([*spelling.families[:1], *about])))[:_LONGEST_NAME]
    prefix = PRIVATE_WORK if draft.readers else ""
    return f"{prefix}{name or 'work'}-{stable_hash(told, draft.readers) >> 48:04x}"


def described(draft: WorkDraft, citation: Citation, paper: Paper | None) -> Work:
    """The row of a work, given the citation of its `wording` and the paper that it is."""
    first = min(draft.cited.values()).time
    told = {one: cited.time for one, cited in draft.cited.items()}
    worded, text = told[draft.wording], "" if citation.title else citation.text
    title, authors, year = citation.title, citation.authors, citation.year
    if paper and draft.paper:
        out = start_of(paper.date) if paper.date else UNDATED
        told[draft.paper] = max(first, out)
        if paper.title and (out <= worded or not title):
            title, authors, year, text = paper.title, paper.authors, draft.paper.year, ""
            worded = told[draft.paper]
    arxiv_id, on_arxiv = _surest(told, lambda one: one.arxiv_id, draft.ids)
    given_doi, doi_given = _surest(told, lambda one: doi(one.doi) and one.doi, draft.ids)
    return Work(
        draft.id,
        title,
        authors,
        year,
        arxiv_id,
        given_doi,
        paper.id if paper else None,
        _known(first),
        text=text,
        described=_known(worded),
        arxiv_id_given=_known(on_arxiv),
        doi_given=_known(doi_given),
    )


def _share_out_ids(drafts: Iterable[WorkDraft]) -> None:
    """An id that several works are cited with goes to its paper, or else to the one that has it
    most often and has no other."""
    best: dict[str, tuple[tuple[bool, bool, int], WorkDraft]] = {}
    for draft in drafts:
        counts = Counter(id for one in draft.cited for id in one.ids)
        of_paper = draft.paper.ids if draft.paper else ()
        has_no_other = len({one.arxiv_id for one in draft.cited} - {""}) <= 1
        for id in (*counts, *of_paper):
            claim = id in of_paper, has_no_other, counts[id]
            if id not in best or claim > best[id][0]:
                best[id] = claim, draft
    for id, (_, draft) in best.items():
        draft.ids.add(id)


def _surest(
    told: Mapping[WorkSpelling, dt.datetime],
    id_of: Callable[[WorkSpelling], str | None],
    own: set[str],
) -> tuple[str, dt.datetime]:
    """The paper's id, or else the commonest; and when it was first given."""
    given = [(id, one) for one in told if (id := id_of(one)) and id in own]
    if not given:
        return "", UNDATED
    counts = Counter(id for id, _ in given)
    best, _ = min(given, key=lambda pair: (not pair[1].paper_id, -counts[pair[0]], pair[0]))
    return best, min(told[one] for id, one in given if id == best)


def _known(time: dt.datetime) -> dt.datetime | None:
    return None if time == UNDATED else time
