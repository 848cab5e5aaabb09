"""Advice on reading a paper."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Literal

from papertide.core.records.document import Document, Figure, Reference, Table
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.core.records.report import CitedWork, Claim, Exhibit, Field, Report
from papertide.core.text import FORMULA, counted
from papertide.nlp.embedding import Embeddings
from papertide.nlp.people import author_named
from papertide.nlp.similarity import Affinity
from papertide.nlp.terms import distinct, mentions, phrases_of, short_title
from papertide.reports.paper_structure import Role, paragraph_roles, section_name, section_role

Closeness = Literal["close", "near", "far"]

# As a share of how alike the direction's own papers are.
_CLOSE, _NEAR, _NEAR_BY_NAME = 0.85, 0.67, 0.5
_LIKE_A_PICK = 0.5
_LATEST_PICKS = 60
_PHRASES = 3


@dataclass(frozen=True, slots=True)
class Fit:
    direction: Direction
    share: float
    phrases: tuple[str, ...]
    """The direction's own, where the title or abstract has them."""
    pick: Paper | None
    """The reader's paper that is most like it, if any is."""

    @property
    def closeness(self) -> Closeness:
        if self.share >= _CLOSE or (self.share >= _NEAR and self.pick):
            return "close"
        is_named = self.pick or any(" " in phrase for phrase in self.phrases)
        return "near" if self.share >= (_NEAR_BY_NAME if is_named else _NEAR) else "far"

    @property
    def interest(self) -> str:
        """In words, for retrieval."""
        direction = self.direction
        return ", ".join([direction.statement or direction.name, *direction.phrases[:_PHRASES]])

    def describe(self) -> str:
        name = f"“{self.direction.name}”"
        if self.closeness == "far":
            return f"This paper is far from your interests; the nearest of them is {name}."
        verdict = f"It fits {name}" if self.closeness == "close" else f"It borders on {name}"
        if self.phrases:
            return f"{verdict}: it mentions {', '.join(self.phrases)}."
        return f"{verdict}, by its subject rather than its words."


def fits(
    paper: Paper, profile: Profile, papers: Mapping[str, Paper], embeddings: Embeddings
) -> list[Fit]:
    """Best first. Having picked this very paper says nothing about how it fits."""
    affinity = Affinity({**papers, paper.id: paper}, embeddings)
    profile = profile.without_picks({paper.id})
    found = [_fit(paper, each, affinity) for each in profile.subjects]
    # A direction that was made of this paper alone has nothing left to compare with.
    found = [each for each in found if each.direction.statement or each.direction.picks]
    return sorted(found, key=lambda each: -each.share)


def remarks(paper: Paper, profile: Profile, fitting: Sequence[Fit]) -> Iterator[tuple[str, str]]:
    """Each with the words that a passage should be found for, if any."""
    if fitting:
        best = fitting[0]
        yield best.describe(), "" if best.closeness == "far" else best.interest
        if best.pick and best.closeness != "far":
            yield f"Of your papers, it is most like “{short_title(best.pick.title)}”.", ""
    for other in fitting[1:2]:
        if other.closeness == "close" and not other.direction.same_family(fitting[0].direction):
            yield other.describe().replace("It fits", "It also fits", 1), other.interest
    for rule in profile.must_read:
        if rule.kind == "author" and (name := author_named(paper, rule.value)):
            yield f"You follow its author {name}.", ""
        elif rule.kind not in ("author", "institution") and mentions(paper.text, rule.value):
            yield f"You asked to see every paper on “{rule.value}”.", rule.value
    for topic in profile.muted:
        if mentions(paper.text, topic):
            yield f"It mentions “{topic}”, which you muted.", topic


def _fit(paper: Paper, direction: Direction, affinity: Affinity) -> Fit:
    own = tuple(pick for pick in direction.picks if not pick.loose)[-_LATEST_PICKS:]
    direction = direction.replace(picks=own)
    [closeness], cohesion = affinity.to(direction, [paper.id])
    stated = list(phrases_of(direction.statement or direction.name).values())
    # "Networks" alone is no sign of "graph neural networks".
    whole = [p for p in stated if " " in p or sum(p in each.split() for each in stated) == 1]
    known = [*direction.phrases, *sorted(whole, key=lambda each: -each.count(" "))]
    phrases = distinct((each for each in known if mentions(paper.text, each)), _PHRASES)
    fit = Fit(direction, float(closeness) / max(cohesion, 0.01), tuple(phrases), None)
    likeness = affinity.between([paper.id], [pick.paper for pick in own])[0]
    if own and likeness.max() >= _LIKE_A_PICK:
        return replace(fit, pick=affinity.papers[own[int(likeness.argmax())].paper])
    return fit


_TELLING = {
    "figure": re.compile(r"(?i)\b(?:overview|overall|main|compar|framework|architecture|schemat)"),
    "table": re.compile(r"(?i)\b(?:overall|main|results|compar|performance|accuracy|best.fit)"),
}
_ROUTINE = re.compile(
    r"(?i)\b(?:(?:hyper-?)?parameters|settings|notations?|symbols|statistics|log of|examples?)\b"
)
_FOR_EXHIBITS: dict[Role, float] = {
    "introduction": 1.5,
    "conclusion": 2,
    "results": 1.2,
    "setup": 0.3,
    "appendix": 0.1,
}
_FOR_WORKS: dict[Role, float] = {"related": 0.4, "appendix": 0.3, "aside": 0}
_MOST_ROWS, _MOST_COLUMNS = 14, 9
_WORKS = 3
_LONGEST_ENTRY = 200


def key_figure(document: Document) -> Exhibit | None:
    return _most_mentioned(document, "figure", document.figures)


def key_table(document: Document) -> Exhibit | None:
    exhibit = _most_mentioned(document, "table", document.tables)
    if exhibit is None:
        return None
    cells = document.tables[exhibit.position].cells
    # Part of a table would mislead: the paper's own row is often the last.
    is_small = len(cells) <= _MOST_ROWS and all(len(row) <= _MOST_COLUMNS for row in cells)
    return exhibit.replace(cells=cells) if is_small else exhibit


def cited_works(document: Document, stored: Mapping[int, Paper]) -> list[CitedWork]:
    """All of them, the most leaned on first. `stored` has the papers of some references."""
    weights = [0.0] * len(document.references)
    citing: dict[int, list[int]] = {}
    for place, role, targets in _mentions(document, "citation"):
        for target in targets:
            # One of a long list of citations is hardly leaned on.
            weights[target] += _FOR_WORKS.get(role, 1) / len(targets) ** 0.5
            citing.setdefault(target, []).append(place)
    order = sorted(range(len(document.references)), key=lambda each: -weights[each])
    return [_work(document.references[n], stored.get(n), citing.get(n, [])) for n in order]


def leaned_on(works: Sequence[CitedWork]) -> tuple[CitedWork, ...]:
    leaned = (each for each in works[:_WORKS] if each.mentions > 1 and each.title)
    return tuple(sorted(leaned, key=lambda each: -each.mentions))


def _most_mentioned(
    document: Document, kind: str, exhibits: Sequence[Figure | Table]
) -> Exhibit | None:
    weights = {place: 0.0 for place, each in enumerate(exhibits) if each.caption}
    for _, role, targets in _mentions(document, kind):
        for target in targets & weights.keys():
            weights[target] += _FOR_EXHIBITS.get(role, 1)

    def merit(place: int) -> float:
        exhibit = exhibits[place]
        role = "body" if exhibit.section is None else section_role(document, exhibit.section)
        standing = {"results": 1.5 if kind == "table" else 0.5, "appendix": -3}.get(role, 0)
        opening = exhibit.caption[:80]
        wording = bool(_TELLING[kind].search(opening)) - 1.5 * bool(_ROUTINE.search(opening))
        return float(weights[place] ** 0.7 + standing + wording)

    best = max(weights, key=merit, default=None)
    if best is None:
        return None
    name = f"{kind.capitalize()} {exhibits[best].number or best + 1}"
    return Exhibit(position=best, name=name, caption=exhibits[best].caption)


def _mentions(document: Document, kind: str) -> Iterator[tuple[int, Role, set[int]]]:
    for place, role in enumerate(paragraph_roles(document)):
        found = document.paragraphs[place].mentions
        yield place, role, {m.target for m in found if m.kind == kind and m.target is not None}


def _work(reference: Reference, paper: Paper | None, citing: Sequence[int]) -> CitedWork:
    named = Paper(reference.arxiv_id or reference.doi, "")
    return CitedWork(
        title=paper.title if paper else reference.title or shorten(reference.text, _LONGEST_ENTRY),
        paper=paper.id if paper else "",
        link=(paper or named).link,
        mentions=len(citing),
        paragraph=citing[0] if citing else None,
    )


_WORDS_A_MINUTE = 160
_MINUTES_AN_EXHIBIT = 0.7
_CHARACTERS_A_WORD = 4
"""Of a formula's source."""
_PURPOSES: dict[Field, tuple[str, Role]] = {
    "key_results": ("the results", "results"),
    "core_method": ("the method", "method"),
    "limitations": ("the limitations", "limitations"),
    "research_background": ("the background", "introduction"),
}
_ORDERS: dict[str, tuple[Field, ...]] = {
    "balanced": ("key_results", "core_method"),
    "results": ("key_results", "core_method"),
    "method": ("core_method", "key_results"),
    "background": ("research_background", "key_results"),
    "limitations": ("limitations", "key_results"),
}
_CODE = re.compile(
    r"(?:https?://)?(?:www\.)?((?:github\.com|gitlab\.com|bitbucket\.org|huggingface\.co"
    r"|zenodo\.org|[\w-]+\.github\.io)/[\w./-]*\w)"
)
_OFFERED = re.compile(
    r"\b(?:our (?:\w+ )?(?:code|data|implementation)|we (?:\w+ )?(?:release|publish|open-source)"
    r"|project page|(?:^|(?<=\. ))(?:the |all )?(?:source )?(?:code|data)\b[^.]*\bavailable)",
    re.IGNORECASE,
)


def minutes(document: Document) -> int:
    """For the abstract and the main text, without the appendices."""
    roles = paragraph_roles(document)
    main = [place for place, role in enumerate(roles) if role not in ("appendix", "aside")]
    sections = {document.paragraphs[place].section for place in main}
    exhibits = [each.section for each in document.figures] + [t.section for t in document.tables]
    looking = _MINUTES_AN_EXHIBIT * sum(section in sections for section in exhibits)
    abstract = _words(document.abstract) / _WORDS_A_MINUTE
    return max(round(_minutes(document, main) + abstract + looking), 1)


def starting_points(
    document: Document, claims: Mapping[Field, Sequence[Claim]], focus: str
) -> Iterator[Claim]:
    """The parts that bear out the report. A paper with no headings is read by paragraphs."""
    roles, parts = paragraph_roles(document), _parts(document)
    opening_roles: dict[str, Role] = {}
    for part, role in zip(parts, roles, strict=True):
        opening_roles.setdefault(part, role)
    named: set[str] = set()
    for field in _ORDERS[focus]:
        purpose, proper = _PURPOSES[field]
        quotes = [e for claim in claims.get(field, ()) for e in claim.evidence]
        quoted = Counter(parts[each.paragraph] for each in quotes if each.paragraph is not None)
        votes = {
            name: quoted[name]
            + (2.5 if role == proper else 0.6 * (role == "body" and quoted[name]))
            for name, role in opening_roles.items()
            if name not in named
        }
        if votes and votes[name := max(votes, key=votes.__getitem__)]:
            named.add(name)
            places = [place for place, part in enumerate(parts) if part == name]
            time = counted(max(round(_minutes(document, places)), 1), "minute")
            inside = tuple(each for each in quotes if each.paragraph in places)[:1]
            yield Claim(text=f"{name}, for {purpose} ({time}).", evidence=inside)


def next_actions(report: Report, document: Document) -> Iterator[str]:
    paper = report.paper
    if report.basis == "abstract":
        yield f"Get the full text{f' at {paper.link}' * bool(paper.link)}, and `papertide read` it."
    shown = " and ".join(each.name for each in (report.figure, report.table) if each)
    if shown:
        yield f"Look at {shown}."
    if code := _code_link(paper.comment, document):
        yield f"Try its code or data: https://{code}"
    for work in report.leans_on[:1]:
        name = work.paper or arxiv_id(work.link)
        command = f": `papertide read {name}`" if name else ""
        yield f"For what it builds on, read “{work.title.rstrip('.')}”{command}."
    yield f"List related papers: `papertide similar {paper.id}`."


def _parts(document: Document) -> list[str]:
    """For each paragraph, the name of the outermost section."""
    outermost: list[str] = []
    for place, section in enumerate(document.sections):
        own = f"“{section_name(document, place)}”" if section.title else ""
        outermost.append(own if section.parent is None else outermost[section.parent] or own)
    return [
        f"Section {name}"
        if each.section is not None and (name := outermost[each.section])
        else f"Paragraph {place + 1}"
        for place, each in enumerate(document.paragraphs)
    ]


def _minutes(document: Document, paragraphs: Sequence[int]) -> float:
    return sum(_words(document.paragraphs[place].text) for place in paragraphs) / _WORDS_A_MINUTE


def _words(text: str) -> float:
    prose = FORMULA.sub("", text)
    return len(prose.split()) + (len(text) - len(prose)) / _CHARACTERS_A_WORD


def _code_link(comment: str, document: Document) -> str:
    """Only the paper's own: the body also links to the tools that it used."""
    roles = paragraph_roles(document)
    offers = (
        each.text[offer.start() :]
        for each, role in zip(document.paragraphs, roles, strict=True)
        if role in ("introduction", "conclusion", "aside") and (offer := _OFFERED.search(each.text))
    )
    links = (_CODE.search(text) for text in (comment, document.abstract, *offers))
    return next((link[1] for link in links if link), "")
