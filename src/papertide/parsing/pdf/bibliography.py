"""Where a list of references begins, and how its lines make entries."""

import re
from itertools import chain, product

from papertide.parsing.pdf.blocks import SENTENCE_END, TextLayout
from papertide.parsing.pdf.lines import TextLine
from papertide.parsing.references import ListedWork, read_entry

_BRACKETED = re.compile(r"\[([\w+ ]{1,12})\]\s*")
_COUNTED = re.compile(r"\(?(\d{1,4})[.)]?\s*(?=\D)")
_YEAR = re.compile(r"(?<![\d/-])(?:1[6-9]|20)\d\d(?!\d)|(?i:in press|forthcoming|n\.d\.)")
_SURNAME = re.compile(r"[^\W\d_][\w’' -]{1,30},? [A-Z][A-Z.,\s]")
_LARGEST_SKIP = 30
"""Entries that may be lost, as under a figure, before the numbers are taken up again."""
_RUN = 6


def has_year(lines: list[TextLine]) -> bool:
    return any(_YEAR.search(line.text) for line in lines)


def begins_list(lines: list[TextLine], listed: list[TextLine], layout: TextLayout) -> bool:
    """Whether references begin here, or those `listed` go on, under no heading.

    Unlike the steps of a method, they have brackets, or else years and small type.
    """
    is_small = layout.is_smaller(lines[0])
    for pattern in (_BRACKETED, _COUNTED):
        if _number(lines[0], pattern):
            groups = _by_label(lines, pattern)[:3]
            last = _number(_by_label(listed, pattern)[-1][0], pattern) if listed else 0
            counts = [_number(group[0], pattern) - last for group in groups] == [1, 2, 3]
            is_dated = is_small and sum(map(has_year, groups)) > 1
            return counts and (pattern is _BRACKETED or is_dated)
    if listed or not is_small or not _SURNAME.match(lines[0].text):
        return False
    groups = _by_layout(lines, layout)[:_RUN]
    return sum(has_year(group) and bool(_SURNAME.match(group[0].text)) for group in groups) > 3


def read_references(lists: list[list[TextLine]], layout: TextLayout) -> list[ListedWork]:
    """The entries of all lists, without any that only seemed one, having next to no years."""
    found = [_entries(lines, layout) for lines in lists if lines]
    dated = [one for one in found if 3 * sum(has_year(group) for _, group in one) >= len(one)]
    entries = []
    for number, (pattern, group) in enumerate(chain.from_iterable(dated or found), 1):
        text = layout.text(group)
        label = pattern.match(text) if pattern else None
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(ListedWork(label[1].replace(" ", "") if label else "", reference))
    return entries


def _entries(
    lines: list[TextLine], layout: TextLayout
) -> list[tuple[re.Pattern[str] | None, list[TextLine]]]:
    """The lines of each, with the pattern of its label."""
    # A sentence may stand between the heading and the first number.
    for (place, line), pattern in product(enumerate(lines[:4]), (_BRACKETED, _COUNTED)):
        if pattern.match(line.text) and (not place or _number(line, pattern) == 1):
            groups = _by_label(lines[place:], pattern)
            if not place or len(groups) > 2:
                return [(pattern, group) for group in groups]
    return [(None, group) for group in _without_sequel(_by_layout(lines, layout))]


def _number(line: TextLine, pattern: re.Pattern[str]) -> int:
    match = pattern.match(line.text)
    return int(match[1]) if match and match[1].isdecimal() else 0


def _by_label(lines: list[TextLine], pattern: re.Pattern[str]) -> list[list[TextLine]]:
    groups: list[list[TextLine]] = []
    count = 0
    for line in lines:
        number, match = _number(line, pattern), pattern.match(line.text)
        # A line inside an entry may start with a volume, a year or a bracketed id.
        is_wordy = bool(match and line.text[match.end() :][:1].isalpha())
        is_outer = bool(groups) and line.indent < groups[-1][0].indent + 0.7 * line.size
        is_next = number == count + 1 or (is_wordy and number == count + 2)
        resumes = is_outer and is_wordy and (number == 1 or count < number < count + _LARGEST_SKIP)
        if not groups or is_next or resumes or (match and not count and line.indent < line.size):
            groups.append([])
            count = number or count
        groups[-1].append(line)
    return groups


def _by_layout(lines: list[TextLine], layout: TextLayout) -> list[list[TextLine]]:
    """Entries hang from the margin, or else are parted by space or by a short last line."""
    margin = sorted(line.indent for line in lines)[len(lines) // 10]
    hanging = sum(line.indent > margin + 4 for line in lines) * 10 > len(lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        before = groups[-1][-1]
        if hanging:
            starts = line.indent < margin + 4
        else:
            spaced = line.y - before.y > (layout.leading + 0.3) * line.size
            new_column = line.y < before.y and bool(SENTENCE_END.search(before.text))
            starts = spaced or new_column or not before.is_full
        if starts:
            groups.append([])
        groups[-1].append(line)
    return groups


def _without_sequel(groups: list[list[TextLine]]) -> list[list[TextLine]]:
    """Notes and biographies may follow in the same type, but few of their lines have a year."""
    dated = list(map(has_year, groups))
    if sum(dated[:_RUN]) < _RUN - 1:
        return groups
    ends = (
        place
        for place in range(len(groups))
        if not dated[place] and 3 * sum(dated[place:]) < len(dated) - place
        if sum(dated[place : place + _RUN]) <= 2
    )
    return groups[: next(ends, None)]
