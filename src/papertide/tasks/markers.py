"""Hiding what a paragraph's citation, figure and table markers point to."""

import re
from collections.abc import Iterator

from papertide.core.records.graph import Citation, Figure, Paragraph, Table
from papertide.tasks.example import MASK

Marked = Citation | Figure | Table

REFERENCE = "[REF]"
_OTHER, _MASKED = "\ue000", "\ue001"
_MARK = f"[{_OTHER}{_MASKED}]"
_RUN = rf"{_MARK}(?:[\s,;–-]*{_MARK})*"
_GROUP = re.compile(rf"\[\s*{_RUN}\s*\]|\(\s*{_RUN}\s*\)|{_RUN}")
# Imported paragraphs have no mentions, and keep their LaTeX.
_COMMANDS = {
    "citation": re.compile(r"\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\])*\{([^}]*)\}"),
    "figure": (_REF := re.compile(r"\\[a-zA-Z]*ref\*?\{([^}]*)\}")),
    "table": _REF,
}
_NAME = r"[A-ZÀ-Þ][\w'’-]+"
_YEAR = r",? ?\(?(?:19|20)\d\d[a-z]?\b\)?"
_PRINTED = {
    "citation": re.compile(
        rf"\[\d+(?:[,–-] ?\d+)*\](?![^$]*\$(?:[^$]*\$[^$]*\$)*[^$]*$)"
        rf"|{_NAME} et\.?[ ~]al\.?(?:{_YEAR})?|{_NAME}(?: (?:and|&) {_NAME})?(?:, ?| \()"
        rf"(?:19|20)\d\d[a-z]?\b\)?"
    ),
    "figure": re.compile(r"(?<=\bFigure )\d+|(?<=\bFig\. )\d+"),
    "table": re.compile(r"(?<=\bTable )\d+"),
}


def masked(paragraph: Paragraph, record: type[Marked], answer: Marked | None = None) -> str:
    """Every marker of that kind becomes `[REF]`, and those of the answer `[MASK]`.

    All must go: numbers that neighbour the answer's, or recur elsewhere, would name it.
    """
    kind, text = record.__name__.lower(), paragraph.text
    parts, reached = [], 0
    for start, end, is_answer in sorted(_spans(paragraph, kind, answer)):
        parts += [text[reached:start], _MASKED if is_answer else _OTHER]
        reached = max(reached, end)
    text = _PRINTED[kind].sub(_OTHER, "".join(parts) + text[reached:])
    text = _GROUP.sub(lambda run: MASK if _MASKED in run[0] else REFERENCE, text)
    return f"{text} {MASK}" if answer and MASK not in text else text


def _spans(
    paragraph: Paragraph, kind: str, answer: Marked | None
) -> Iterator[tuple[int, int, bool]]:
    key = (answer.key if isinstance(answer, Citation) else answer.label) if answer else ""
    for mention in paragraph.mentions:
        if mention.kind == kind:
            is_placed = answer and mention.target is not None and mention.target == answer.position
            yield mention.start, mention.end, bool(is_placed or (key and mention.key == key))
    for command in _COMMANDS[kind].finditer(paragraph.text):
        yield *command.span(), bool(key) and key in map(str.strip, command[1].split(","))
