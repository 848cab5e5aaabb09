"""Masking the marks by which a text points to a reference, a figure or a table."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from papertide.core.records.graph import Citation, Figure, Paragraph, Table
from papertide.tasks.example import MASK

Mentioned = Citation | Figure | Table

REFERENCE = "[REF]"
# Private-use characters stand for the markers until adjacent ones have been joined.
_OTHER, _MASKED = "\ue000", "\ue001"
_MARK = f"[{_OTHER}{_MASKED}]"
_RUN = rf"{_MARK}(?:[\s,;–-]*{_MARK})*"
_GROUP = re.compile(rf"\[\s*{_RUN}\s*\]|\(\s*{_RUN}\s*\)|{_RUN}")
# A paragraph that was inserted, or whose imported LaTeX could not be read, has no mentions.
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


def mask_markers(
    paragraph: Paragraph, records: Collection[type[Any]], answers: Collection[Mentioned] = ()
) -> str:
    """Replace the markers of these classes by `[REF]`, and those of the answers by `[MASK]`.

    All must go: numbers that neighbour an answer's, or recur elsewhere, would name it.
    """
    text, parts, reached = paragraph.text, [], 0
    spans = (span for record in records for span in _marker_spans(paragraph, record, answers))
    for start, end, is_answer in sorted(spans):
        parts += [text[reached:start], _MASKED if is_answer else _OTHER]
        reached = max(reached, end)
    text = "".join(parts) + text[reached:]
    for kind in sorted(record.__name__.lower() for record in records):
        text = _PRINTED[kind].sub(_OTHER, text)
    text = _GROUP.sub(lambda run: MASK if _MASKED in run[0] else REFERENCE, text)
    return f"{text} {MASK}" if answers and MASK not in text else text


def _marker_spans(
    paragraph: Paragraph, record: type[Any], answers: Collection[Mentioned]
) -> Iterator[tuple[int, int, bool]]:
    """The start and the end of each marker, and whether it points to an answer."""
    kind, answers = record.__name__.lower(), [row for row in answers if isinstance(row, record)]
    keys = {row.key if isinstance(row, Citation) else row.label for row in answers} - {""}
    places = {row.position for row in answers} - {None}
    for mention in paragraph.mentions:
        if mention.kind == kind:
            yield mention.start, mention.end, mention.target in places or mention.key in keys
    for command in _COMMANDS[kind].finditer(paragraph.text):
        yield *command.span(), not keys.isdisjoint(map(str.strip, command[1].split(",")))
