"""Advice to a reader: whether a paper fits them, where to start in it, and what to do next."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from papertide.core.records.document import Document, Figure, Table
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.records.profile import Direction, Profile
from papertide.core.records.report import Claim, Exhibit, Report
from papertide.core.text import FORMULA, counted, short_title
from papertide.nlp.embedding import Affinity, Embeddings
from papertide.nlp.people import author_named
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.topics import mentions
from papertide.reports.paper_structure import (
    Role,
    mentions_by_paragraph,
    paragraph_roles,
    section_name,
    section_role,
)
from papertide.reports.sections import EXTRACTED

# How near a paper is to a direction, as a share of how alike the direction's own papers are.
_CLOSE, _NEAR, _NEAR_BY_NAME = 0.85, 0.67, 0.5
_LIKE_A_PICK = 0.5
_LATEST_PICKS = 60
_MOST_PHRASES = 3

_WORDS_A_MINUTE = 160
_MINUTES_AN_EXHIBIT = 0.7
_FORMULA_CHARACTERS_A_WORD = 4

_KEY_CAPTION = {
    "figure": re.compile(r"(?i)\b(?:overview|overall|main|compar|framework|architecture|schemat)"),
    "table": re.compile(r"(?i)\b(?:overall|main|results|compar|performance|accuracy|best.fit)"),
}
_ROUTINE_CAPTION = re.compile(
    r"(?i)\b(?:(?:hyper-?)?parameters|settings|notations?|symbols|statistics|log of|examples?)\b"
)
# What a mention counts for, by the role of its paragraph. Any other role counts 1.
_EXHIBIT_MENTIONS: dict[Role, float] = {
    "introduction": 1.5, "conclusion": 2, "results": 1.2, "setup": 0.3, "appendix": 0.1,
}  # fmt: skip
_MOST_ROWS, _MOST_COLUMNS = 14, 9

_CODE_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?((?:github\.com|gitlab\.com|bitbucket\.org|huggingface\.co"
    r"|zenodo\.org|[\w-]+\.github\.io)/[\w./-]*\w)"
)
_CODE_OFFER = re.compile(
    r"\b(?:our (?:\w+ )?(?:code|data|implementation)|we (?:\w+ )?(?:release|publish|open-source)"
    r"|project page|(?:^|(?<=\. ))(?:the |all )?(?:source )?(?:code|data)\b[^.]*\bavailable)",
    re.IGNORECASE,
)


# Whether to read it.


@dataclass(frozen=True, slots=True)
class Fit:
    """How a paper fits one of the reader's directions."""

    direction: Direction
    share: float
    phrases: tuple[str, ...]
    """The direction's own, where the title or abstract has them."""
    pick: Paper | None
    """The reader's paper that is most like it, if any is."""

    @property
    def recommendation(self) -> Literal["read_closely", "skim", "skip"]:
        if self.share >= _CLOSE or (self.share >= _NEAR and self.pick):
            return "read_closely"
        is_named = self.pick or any(" " in phrase for phrase in self.phrases)
        return "skim" if self.share >= (_NEAR_BY_NAME if is_named else _NEAR) else "skip"

    @property
    def interest(self) -> str:
        """The direction in words, to find sentences by. Empty if the paper is far from it."""
        if self.recommendation == "skip":
            return ""
        statement = self.direction.statement or self.direction.name
        return ", ".join([statement, *self.direction.phrases[:_MOST_PHRASES]])

    def describe(self, fits: str = "fits") -> str:
        name = f"“{self.direction.name}”"
        if self.recommendation == "skip":
            return f"This paper is far from your interests; the nearest of them is {name}."
        verb = fits if self.recommendation == "read_closely" else "borders on"
        if self.phrases:
            return f"It {verb} {name}: it mentions {', '.join(self.phrases)}."
        return f"It {verb} {name}, by its subject rather than its words."


def fits(
    paper: Paper, profile: Profile, papers: Mapping[str, Paper], embeddings: Embeddings
) -> list[Fit]:
    """One for each direction, best first. Having picked this very paper says nothing of its fit."""
    affinity = Affinity({**papers, paper.id: paper}, embeddings)
    profile = profile.without_picks({paper.id})
    found = [_fit(paper, direction, affinity) for direction in profile.subjects]
    # A direction that was made of this paper alone has nothing left to compare with.
    found = [fit for fit in found if fit.direction.statement or fit.direction.picks]
    return sorted(found, key=lambda fit: -fit.share)


def relevance_remarks(
    paper: Paper, profile: Profile, fitting: Sequence[Fit], besides: Paper | None
) -> Iterator[tuple[str, str]]:
    """Each remark, with the topic on which a sentence should be quoted for it, if any.

    `besides` is a paper that another remark names.
    """
    if fitting:
        best = fitting[0]
        yield best.describe(), best.interest
        if best.pick and best.pick != besides and best.recommendation != "skip":
            yield f"Of your papers, it is most like “{short_title(best.pick.title)}”.", ""
        for second in fitting[1:2]:
            is_same_subject = second.direction.same_family(best.direction)
            if second.recommendation == "read_closely" and not is_same_subject:
                yield second.describe("also fits"), second.interest
    for rule in profile.must_read:
        if rule.kind == "author" and (name := author_named(paper, rule.value)):
            yield f"You follow its author {name}.", ""
        elif rule.kind not in ("author", "institution") and mentions(paper.text, rule.value):
            yield f"You asked to see every paper on “{rule.value}”.", rule.value
    for topic in profile.muted:
        if mentions(paper.text, topic):
            yield f"It mentions “{topic}”, which you muted.", topic


def _fit(paper: Paper, direction: Direction, affinity: Affinity) -> Fit:
    picks = tuple(pick for pick in direction.picks if not pick.loose)[-_LATEST_PICKS:]
    direction = direction.replace(picks=picks)
    [closeness], cohesion = affinity.to(direction, [paper.id])

    statement = direction.statement or direction.name
    stated = (topic.name for topic in subjects_of(Paper("", statement)).values())
    known = [direction.name, *direction.phrases, *stated]
    phrases = unlike((phrase for phrase in known if mentions(paper.text, phrase)), _MOST_PHRASES)

    likeness = affinity.between([paper.id], [pick.paper for pick in picks])[0]
    most_alike = None
    if picks and likeness.max() >= _LIKE_A_PICK:
        most_alike = affinity.papers[picks[int(likeness.argmax())].paper]
    return Fit(direction, float(closeness) / max(cohesion, 0.01), tuple(phrases), most_alike)


# Where to start, and how long it takes.


def starting_points(
    document: Document, claims: Mapping[str, Sequence[Claim]], focus: str
) -> Iterator[Claim]:
    """The parts of the paper that bear out two sections: the focus, the results or the method."""
    by_focus = {section.focus: section for section in EXTRACTED}
    wanted = dict.fromkeys([focus, "results", "method"])
    sections = [by_focus[name] for name in wanted if name in by_focus]
    parts = _part_names(document)
    unnamed: dict[str, Role] = {}  # Each part has the role of its first paragraph.
    for part, role in zip(parts, paragraph_roles(document), strict=True):
        unnamed.setdefault(part, role)
    for section in sections[:2]:
        quotes = [quote for claim in claims.get(section.name, ()) for quote in claim.evidence]
        quoted = Counter(parts[quote.paragraph] for quote in quotes if quote.paragraph is not None)
        votes = {part: float(quoted[part]) for part in unnamed}
        for part, role in unnamed.items():
            if role == section.home_role:
                votes[part] += 2.5
            elif role == "body":
                votes[part] += 0.6 * quoted[part]
        if any(votes.values()):
            best = max(votes, key=votes.__getitem__)
            del unnamed[best]
            paragraphs = [place for place, part in enumerate(parts) if part == best]
            time = counted(max(round(_minutes(document, paragraphs)), 1), "minute")
            inside = tuple(quote for quote in quotes if quote.paragraph in paragraphs)[:1]
            yield Claim(text=f"{best}, for the {section.focus} ({time}).", evidence=inside)


def minutes(document: Document) -> int:
    """The time that it takes to read the abstract and the main text, without the appendices."""
    roles = paragraph_roles(document)
    main = [place for place, role in enumerate(roles) if role not in ("appendix", "aside")]
    sections = {document.paragraphs[place].section for place in main}
    exhibits: list[Figure | Table] = [*document.figures, *document.tables]
    looking = _MINUTES_AN_EXHIBIT * sum(exhibit.section in sections for exhibit in exhibits)
    abstract = _words(document.abstract) / _WORDS_A_MINUTE
    return max(round(_minutes(document, main) + abstract + looking), 1)


def _part_names(document: Document) -> list[str]:
    """For each paragraph, its outermost section or, under no heading, the paragraph itself."""
    outermost: list[str] = []
    for place, section in enumerate(document.sections):
        own = f"Section “{section_name(document, place)}”" if section.title else ""
        outermost.append(own if section.parent is None else outermost[section.parent] or own)
    sections = (paragraph.section for paragraph in document.paragraphs)
    names = ("" if section is None else outermost[section] for section in sections)
    return [name or f"Paragraph {number}" for number, name in enumerate(names, 1)]


def _minutes(document: Document, paragraphs: Sequence[int]) -> float:
    return sum(_words(document.paragraphs[place].text) for place in paragraphs) / _WORDS_A_MINUTE


def _words(text: str) -> float:
    prose = FORMULA.sub("", text)
    return len(prose.split()) + (len(text) - len(prose)) / _FORMULA_CHARACTERS_A_WORD


# The figure and the table that it rests on most.


def key_figure(document: Document) -> Exhibit | None:
    return _key_exhibit(document, "figure", document.figures)


def key_table(document: Document) -> Exhibit | None:
    exhibit = _key_exhibit(document, "table", document.tables)
    if exhibit is None:
        return None
    cells = document.tables[exhibit.position].cells
    # Part of a table would mislead: the paper's own row is often the last.
    is_small = len(cells) <= _MOST_ROWS and all(len(row) <= _MOST_COLUMNS for row in cells)
    return exhibit.replace(cells=cells) if is_small else exhibit


def _key_exhibit(
    document: Document, kind: str, exhibits: Sequence[Figure | Table]
) -> Exhibit | None:
    weights = {place: 0.0 for place, exhibit in enumerate(exhibits) if exhibit.caption}
    for _, role, targets in mentions_by_paragraph(document, kind):
        for target in targets & weights.keys():
            weights[target] += _EXHIBIT_MENTIONS.get(role, 1)

    def merit(place: int) -> float:
        exhibit = exhibits[place]
        role = "body" if exhibit.section is None else section_role(document, exhibit.section)
        placing = {"results": 1.5 if kind == "table" else 0.5, "appendix": -3}.get(role, 0)
        opening = exhibit.caption[:80]
        wording = 1.0 if _KEY_CAPTION[kind].search(opening) else 0.0
        if _ROUTINE_CAPTION.search(opening):
            wording -= 1.5
        return float(weights[place] ** 0.7 + placing + wording)

    best = max(weights, key=merit, default=None)
    if best is None:
        return None
    name = f"{kind.capitalize()} {exhibits[best].number or best + 1}"
    return Exhibit(position=best, name=name, caption=exhibits[best].caption)


# What to do next.


def next_actions(report: Report, document: Document) -> Iterator[str]:
    paper = report.paper
    if report.basis == "abstract":
        where = f" at {paper.link}" if paper.link else ""
        yield f"For its method and limitations, get the full text{where}, and `papertide read` it."
    if names := [exhibit.name for exhibit in (report.figure, report.table) if exhibit]:
        yield f"Look at {' and '.join(names)}."
    if code := _code_link(paper.comment, document):
        yield f"Try its code or data: https://{code}"
    for work in report.leans_on[:1]:
        name = work.paper or arxiv_id(work.link)
        command = f": `papertide read {name}`" if name else ""
        yield f"For what it builds on, read “{work.title.rstrip('.')}”{command}."
    yield f"List related papers: `papertide similar {paper.id}`."


def _code_link(comment: str, document: Document) -> str:
    """Only the paper's own: the body also links to the tools that it used."""
    texts = [comment, document.abstract]
    for paragraph, role in zip(document.paragraphs, paragraph_roles(document), strict=True):
        if role in ("introduction", "conclusion", "aside") and (
            offer := _CODE_OFFER.search(paragraph.text)
        ):
            texts.append(paragraph.text[offer.start() :])
    return next((link[1] for link in map(_CODE_LINK.search, texts) if link), "")
