"""A paper as a report sees it: what each section is for, and its sentences with their places."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from papertide.core.records.document import Document, Mention
from papertide.core.records.report import Evidence
from papertide.core.sentences import sentence_ends
from papertide.core.text import FORMULA

Role = Literal[
    "abstract",
    "introduction",
    "related",
    "setup",
    "method",
    "results",
    "conclusion",
    "limitations",
    "body",
    "appendix",
    "aside",
]
FRAME: tuple[Role, ...] = ("abstract", "introduction", "conclusion")
"""The parts in which authors sum up their own work."""

# The first that matches a heading wins.
_ROLE_HEADINGS: dict[Role, str] = {
    "aside": r"acknowledg|checklist|author contrib|funding|availab|competing|conflict|ethic"
    r"|(?:broader|societal) impact|impact statement|reproducib|declaration|^references|biograph"
    r"|^(?:paper )?(?:organi[sz]ation|outline)|^notations?\b|^proofs?\b|^contents",
    "limitations": r"^(?!.*\b(?:existing|prior|previous|current)\b)"
    r"(?:limitations?\b(?! of (?!(?:the|this|our) (?:study|work|approach|method)))"
    r"|.*(?:\band |& |, |study |key )(?:limitations?|weaknesses)\b|threats to validity|caveats)",
    "introduction": r"^(?:general )?introduction|^motivation|contributions?$",
    "related": r"(?:related|prior|previous) (?:work|literature|research|studies)|^background"
    r"|literature review|^preliminar|state of the art",
    "conclusion": r"conclu|^summary|^discussions?\b|outlook|future (?:work|direction)"
    r"|open (?:problem|question)|final remarks",
    "setup": r"(?:experiment\w*|evaluation|training|implementation) (?:set-?up|settings?|details)"
    r"|^problem (?:formulation|statement|definition|set-?up|setting)s?$"
    r"|^data ?sets?$|^baselines?$|^(?:evaluation )?metrics$|hyper-?parameter",
    "results": r"\bresults?\b|^experiments?\b|numerical|evaluation|findings|ablation|empirical"
    r"|main theorem|^performance|case stud",
    "method": r"method|approach|\bmodel\b|framework|algorithm|architecture|formalism|formulation"
    r"|\bset-?up\b|\btheory\b|^observations?\b|^data\b|design|technique|procedure|pipeline"
    r"|construction|strategy|proposed|^experimental",
}
_PATTERNS = {role: re.compile(words, re.IGNORECASE) for role, words in _ROLE_HEADINGS.items()}
_SUPPLEMENT = re.compile(r"^(?:appendi|supplement)", re.IGNORECASE)
_TYPED_NUMBER = re.compile(r"^(?:[IVX]+|\d+)\. ")
_SHARE_AT_ENDS = 0.2
THEOREM = re.compile(
    r"(?:Main )?(?:Theorem|Corollary|Proposition)\b[ \w.]{0,8}(?:\(.{0,80}?\))?[.:] "
)

_BULLET = re.compile(r"(?:[•∙·*–—-]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]) +")
_RUN_IN = re.compile(
    r"(?i:context|background|objective|aim|purpose|method|result|finding|conclusion)"
    r"[sS]?:? (?=[A-Z])"
)
_FEWEST_RUN_INS = 3
_LONGEST_THEOREM = 700
_CONTRIBUTIONS = re.compile(r"\bcontributions?\b.*(?::|(?:follows|following|below|fold)\.)$", re.I)
_LIMITATIONS = re.compile(
    r"(?i)\b(?:several|some|a few|a number of|two|three|certain|following|not without) (?:\w+ )?"
    r"(?:limitations|caveats)\b[^:]{0,90}[.:]$"
)
_SECTION = re.compile(
    r"(?:\b(?i:sections?|sect?s?\.|appendix|chapter) |§ ?)(?:\d|[A-Z]+\b)"
    r"|\b(?:organi[sz]|structur)ed as\b"
)
_BRACKETS = re.compile(r"\([^()]*\)")
_ORDINAL = re.compile(r"(?:Second|Third|Fourth|Final|Last)(?:ly)?,")
_MOST_ITEMS, _SHORTEST_ITEM = 4, 9


@dataclass(frozen=True, slots=True)
class PaperSentence:
    text: str
    paragraph: int | None
    """None in the abstract."""
    start: int
    place: int
    """Its position among the sentences of its paragraph."""
    role: Role
    heading: str = ""
    """Of the innermost section."""
    mentions: tuple[Mention, ...] = ()
    is_footnote: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def prose(self) -> str:
        """Its text with a letter in place of each formula."""
        return FORMULA.sub("x", self.text)


def paragraph_roles(document: Document) -> list[Role]:
    by_section = [section_role(document, place) for place in range(len(document.sections))]
    sections = [paragraph.section for paragraph in document.paragraphs]
    roles: list[Role] = ["body" if place is None else by_section[place] for place in sections]
    # A letter has no headings, but opens and closes as other papers do.
    body = [place for place, role in enumerate(roles) if role not in ("appendix", "aside")]
    reach = min(max(round(_SHARE_AT_ENDS * len(body)), 1), 6)
    ends: dict[Role, list[int]] = {"introduction": body[:reach], "conclusion": body[-2:]}
    for role, places in ends.items():
        if role not in roles:
            for place in places:
                if roles[place] == "body" and (role == "introduction" or sections[place] is None):
                    roles[place] = role
    return roles


def section_role(document: Document, section: int) -> Role:
    """The outermost heading with a role decides, except for parts that any section may have."""
    lineage = document.lineage(section)
    named = [role for outer in lineage if (role := _role_named(outer.title))]
    for role in ("aside", "limitations"):
        if role in named:
            return named[named.index(role)]
    if lineage[0].appendix or _SUPPLEMENT.match(lineage[0].title):
        return "appendix"
    if named[1:] and named[-1] in ("related", "setup"):
        return named[-1]
    return named[0] if named else "body"


def section_name(document: Document, section: int | None) -> str:
    """Its heading as printed, such as `3.1 Training`."""
    named = [outer for outer in document.lineage(section) if outer.title]
    if not named or _TYPED_NUMBER.match(named[-1].title):
        return named[-1].title if named else ""
    return f"{named[-1].number} {named[-1].title}".strip()


def mentions_by_paragraph(document: Document, kind: str) -> Iterator[tuple[int, Role, set[int]]]:
    """For each paragraph: its position, its role and what of this kind it mentions."""
    for place, role in enumerate(paragraph_roles(document)):
        found = (mention for mention in document.paragraphs[place].mentions if mention.kind == kind)
        yield place, role, {mention.target for mention in found if mention.target is not None}


def sentences_of(document: Document) -> list[PaperSentence]:
    found = [
        PaperSentence(document.abstract[start:end], None, start, place, "abstract")
        for place, (start, end) in enumerate(_abstract_spans(document.abstract))
    ]
    roles = paragraph_roles(document)
    for position, paragraph in enumerate(document.paragraphs):
        if paragraph.kind == "listing" or roles[position] == "aside":
            continue
        role, heading = roles[position], document.section_title(paragraph.section)
        for place, (start, end) in enumerate(spans(paragraph.text)):
            inside = tuple(one for one in paragraph.mentions if start <= one.start < end)
            text, is_footnote = paragraph.text[start:end], paragraph.kind == "footnote"
            found.append(
                PaperSentence(text, position, start, place, role, heading, inside, is_footnote)
            )
    return found


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without its bullet. A theorem counts as one."""
    if THEOREM.match(text) and len(text) <= _LONGEST_THEOREM:
        yield 0, len(text)
        return
    start = 0
    for end in sentence_ends(text):
        if bullet := _BULLET.match(text, start):
            start = bullet.end()
        if start < end:
            yield start, end
        start = max(start, end + 1)


def listed_contributions(sentences: Sequence[PaperSentence]) -> list[PaperSentence]:
    """The first sentence of each item that follows "Our contributions are:"."""
    introduction = [sentence for sentence in sentences if sentence.role == "introduction"]
    openers = (at for at, one in enumerate(introduction) if _CONTRIBUTIONS.search(one.text))
    if (opener := next(openers, None)) is None:
        return []
    items: list[PaperSentence] = []
    is_due = True
    for before, sentence in pairwise(introduction[opener:]):
        # A bullet leaves a gap between two sentences.
        is_due |= not sentence.place or sentence.start > before.end + 1
        is_due |= bool(_ORDINAL.match(sentence.text))
        if is_due and is_signpost(sentence.text):
            break
        if is_due and len(sentence.text.split()) >= _SHORTEST_ITEM:  # No run-in heading.
            items.append(sentence)
            is_due = False
    return items[:_MOST_ITEMS]


def conceded(sentences: Sequence[PaperSentence]) -> list[PaperSentence]:
    """What stands under a heading on limitations, or follows "There are some limitations"."""
    return [
        one
        for before, one in pairwise(sentences)
        if not _LIMITATIONS.search(one.text)
        and (
            one.role == "limitations"
            or (before.role in ("conclusion", "body") and _LIMITATIONS.search(before.text))
        )
    ]


def own_theorems(sentences: Sequence[PaperSentence]) -> list[PaperSentence]:
    """Those of the introduction whose headings credit nobody else."""
    stated = ((one, THEOREM.match(one.text)) for one in sentences if one.role == "introduction")
    return [
        theorem
        for theorem, heading in stated
        if heading
        and not any(cited.start - theorem.start <= heading.end() for cited in _cited(theorem))
    ]


def is_signpost(text: str) -> bool:
    """Whether it is about the paper's sections, and not only points to one in brackets."""
    return bool(_SECTION.search(_BRACKETS.sub("", text)))


def passage(document: Document, paragraph: int | None) -> str:
    return document.abstract if paragraph is None else document.paragraphs[paragraph].text


def evidence(
    document: Document, first: PaperSentence, last: PaperSentence | None = None
) -> Evidence:
    """The text from one sentence through another of the same paragraph."""
    quote = passage(document, first.paragraph)[first.start : (last or first).end]
    section = None if first.paragraph is None else document.paragraphs[first.paragraph].section
    return Evidence(quote=quote, paragraph=first.paragraph, section=section_name(document, section))


def _abstract_spans(text: str) -> list[tuple[int, int]]:
    """Without the run-in headings of a structured abstract."""
    found = list(spans(text))
    headings = {start: match.end() for start, _ in found if (match := _RUN_IN.match(text, start))}
    if len(headings) < _FEWEST_RUN_INS:
        return found
    return [(headings.get(start, start), end) for start, end in found]


def _cited(sentence: PaperSentence) -> list[Mention]:
    return [mention for mention in sentence.mentions if mention.kind == "citation"]


def _role_named(title: str) -> Role | None:
    words = _TYPED_NUMBER.sub("", title)
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), None)
