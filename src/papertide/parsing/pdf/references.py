"""Part the lines of a bibliography into entries."""

import re

from papertide.parsing.entries import read_entry
from papertide.parsing.mentions import Entry
from papertide.parsing.pdf.blocks import SENTENCE_END, Typesetting
from papertide.parsing.pdf.lines import Line

_BRACKETED = re.compile(r"\[([\w+ ]{1,12})\]\s*")
_COUNTED = re.compile(r"\(?(\d{1,4})[.)]?\s*(?=\D)")


def starts_numbered_list(lines: list[Line]) -> bool:
    """Physics journals print "[1] ...", "[2] ..." under no heading at all."""
    labels = [match[1] for line in lines if (match := _BRACKETED.match(line.text))]
    return lines[0].text.startswith("[1] ") and labels[:3] == ["1", "2", "3"]


def read_references(lines: list[Line], setting: Typesetting) -> list[Entry]:
    if not lines:
        return []
    pattern = next((p for p in (_BRACKETED, _COUNTED) if p.match(lines[0].text)), None)
    groups = _by_label(lines, pattern) if pattern else _by_layout(lines, setting)
    entries = []
    for number, group in enumerate(groups, 1):
        text = setting.text(group)
        label = pattern.match(text) if pattern else None
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(Entry(label[1].replace(" ", "") if label else "", reference))
    return entries


def _by_label(lines: list[Line], pattern: re.Pattern[str]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    count = 0
    for line in lines:
        label = match[1] if (match := pattern.match(line.text)) else ""
        # A line inside an entry may start with a volume, a year or a bracketed id.
        next_number = label.isdecimal() and int(label) in (count + 1, count + 2, 1)
        if not groups or next_number or (label and not count and line.indent < line.size):
            groups.append([])
            count = int(label) if label.isdecimal() else count
        groups[-1].append(line)
    return groups


def _by_layout(lines: list[Line], setting: Typesetting) -> list[list[Line]]:
    """Entries hang from the margin, or else are parted by space or by a short last line."""
    margin = sorted(line.indent for line in lines)[len(lines) // 10]
    hanging = sum(line.indent > margin + 4 for line in lines) * 10 > len(lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        before = groups[-1][-1]
        if hanging:
            starts = line.indent < margin + 4
        else:
            spaced = line.y - before.y > (setting.leading + 0.3) * line.size
            starts = (
                spaced
                or not before.is_full
                or bool(SENTENCE_END.search(before.text) and line.y < before.y)
            )
        if starts:
            groups.append([])
        groups[-1].append(line)
    return groups
