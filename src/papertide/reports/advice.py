"""How to spend time on a paper: where to start, how long it takes, and what to do next."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from papertide.core.records.document import Document
from papertide.core.records.ids import arxiv_id
from papertide.core.records.report import Claim, Field, Report
from papertide.core.text import FORMULA, counted
from papertide.reports.sections import Role, paragraph_roles, section_name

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
