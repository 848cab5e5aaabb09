"""A paper's text as whole sentences, each of which knows where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from papertide.core.records.document import Document, Mention
from papertide.core.records.report import Evidence
from papertide.core.text import FORMULA
from papertide.reports.sections import Role, paragraph_roles, section_name

THEOREM = re.compile(
    r"(?:Main )?(?:Theorem|Corollary|Proposition)\b[ \w.]{0,8}(?:\(.{0,80}?\))?[.:] "
)

# Physics journals set a citation after the full stop.
_AFTER_STOP = r"""["”’)]*(?: ?\[[\d, –-]+\])?"""
_END = re.compile(rf"""[.?!]{_AFTER_STOP}(?= ["“‘(]?(?:[A-Z∑•]|\d+\)|[ivx]+\)|\d+ [a-z]))""")
_NO_END = re.compile(
    r"(?:\b(?:al|e\.g|i\.e|cf|vs|viz|resp|approx|ca|w\.r\.t|i\.i\.d|nos?|vol|pp?|dr|prof|st|mr"
    r"|eqn?s?|figs?|refs?|sect?s?|tabs?|thm|prop|def|lem|cor|app|alg|ch|chap)|(?:^"
    r"|[ .(-])(?-i:[A-Z]))"
    r"\.$",
    re.IGNORECASE,
)
_FORMULA_THAT_ENDS = re.compile(r"(?<![.\\])(?<!\\right)\.(?:\s|\\[,;! ]|\\end\{\w+\*?\})*\$$")
_FULL_STOP = re.compile(rf"[.!]{_AFTER_STOP}$")
_BULLET = re.compile(r"(?:[•∙·*–—-]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]) +")
_LONGEST_THEOREM = 700


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    paragraph: int | None
    """None in the abstract."""
    start: int
    place: int
    """Among the sentences of its paragraph."""
    role: Role
    mentions: tuple[Mention, ...] = ()
    is_footnote: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def prose(self) -> str:
        """With a letter in place of each formula."""
        return FORMULA.sub("x", self.text)


def sentences_of(document: Document) -> list[Sentence]:
    found = [
        Sentence(document.abstract[start:end], None, start, place, "abstract")
        for place, (start, end) in enumerate(spans(document.abstract))
    ]
    roles = paragraph_roles(document)
    for position, paragraph in enumerate(document.paragraphs):
        if paragraph.kind == "listing" or roles[position] == "aside":
            continue
        for place, (start, end) in enumerate(spans(paragraph.text)):
            inside = tuple(each for each in paragraph.mentions if start <= each.start < end)
            text, is_footnote = paragraph.text[start:end], paragraph.kind == "footnote"
            found.append(
                Sentence(text, position, start, place, roles[position], inside, is_footnote)
            )
    return found


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends. A theorem's statement counts as one."""
    if THEOREM.match(text) and len(text) <= _LONGEST_THEOREM:
        yield 0, len(text)
        return
    masked = FORMULA.sub(_masked, text)
    ends = (
        end.end()
        for end in _END.finditer(masked)
        if not _NO_END.search(masked[max(end.start() - 8, 0) : end.start() + 1])
    )
    start = 0
    for end in (*ends, len(text)):
        if bullet := _BULLET.match(text, start):
            start = bullet.end()
        if start < end:
            yield start, end
        start = max(start, end + 1)


def passage(document: Document, paragraph: int | None) -> str:
    return document.abstract if paragraph is None else document.paragraphs[paragraph].text


def evidence(document: Document, first: Sentence, last: Sentence | None = None) -> Evidence:
    """The text from one sentence through another of the same paragraph."""
    quote = passage(document, first.paragraph)[first.start : (last or first).end]
    section = None if first.paragraph is None else document.paragraphs[first.paragraph].section
    return Evidence(quote=quote, paragraph=first.paragraph, section=section_name(document, section))


def is_finished(text: str) -> bool:
    return bool(_FULL_STOP.search(text) or _FORMULA_THAT_ENDS.search(text))


def _masked(formula: re.Match[str]) -> str:
    """Of the same length, and with a full stop only where the formula ends its sentence."""
    return "∑" * (len(formula[0]) - 1) + ("." if _FORMULA_THAT_ENDS.search(formula[0]) else "∑")
