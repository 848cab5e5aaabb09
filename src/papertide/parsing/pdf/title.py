"""The lines of a page that are its title."""

import re

from papertide.core.text import title_key, words
from papertide.parsing.pdf.abstract import is_label
from papertide.parsing.pdf.authors import first_name_line
from papertide.parsing.pdf.blocks import TextLayout
from papertide.parsing.pdf.lines import SIZE_TOLERANCE, TextLine

_BANNER = re.compile(r"(?i)arxiv:|journal of|proceedings of|preprint|published (?:as|in)|vol\. ?\d")
_LONGEST_MASTHEAD = 6
"""Words of a journal's name."""
_FEWEST_STATED_WORDS = 4


def title_lines(page: list[TextLine], stated: str, layout: TextLayout) -> list[TextLine]:
    """The run of lines in the largest type. `stated` is the title in the file's properties."""
    if not page:
        return []
    top, bottom = min(line.y for line in page), max(line.y for line in page)
    lowest = next((line.y for line in page[1:] if is_label(line)), (top + 2 * bottom) / 3)
    runs = [run for run in _runs(page) if run[0].y <= lowest and _word_count(run)]
    large = [run for run in runs if layout.is_larger(run[0])]
    if len(words(stated)) >= _FEWEST_STATED_WORDS:
        same = [run for run in large if _key(run) == title_key(stated)]
        if same:
            return max(same, key=lambda run: run[0].size)
    runs = [run for run in runs if not _BANNER.search(run[0].text)]
    # A single large word is more often a journal's name or a logo than a title.
    largest = max(
        runs,
        key=lambda run: (_word_count(run) > 1, round(run[0].size), run[0].style.bold),
        default=[],
    )
    lower = (run for run in runs if _stands_under_masthead(run, largest, page))
    return next((run for run in lower if not first_name_line(run, layout)), largest)


def _runs(page: list[TextLine]) -> list[list[TextLine]]:
    runs: list[list[TextLine]] = []
    for line in page:
        # A line of the margin may be read between two of the title's.
        if run := next((run for run in runs[:-3:-1] if _continues(run[-1], line)), None):
            run.append(line)
        else:
            runs.append([line])
    return runs


def _continues(before: TextLine, line: TextLine) -> bool:
    alike = abs(line.size - before.size) < SIZE_TOLERANCE and line.style.bold == before.style.bold
    return alike and 0 < line.y - before.y < 2.3 * line.size and not _BANNER.search(before.text)


def _stands_under_masthead(
    run: list[TextLine], largest: list[TextLine], page: list[TextLine]
) -> bool:
    """A journal's name may be larger: by a little, or else it is repeated with the issue."""
    if run[0].y <= largest[-1].y or _word_count(largest) > _LONGEST_MASTHEAD:
        return False
    others = [line for line in page if line.y < run[0].y and line not in largest]
    is_apart = any(line.y > largest[-1].y for line in others)
    is_rival = is_apart and run[0].size > 0.9 * largest[0].size and _word_count(run) > 4
    is_repeated = any(_key(largest) in title_key(line.text) for line in others)
    later = (line.size for line in page if line.y > run[0].y and line.plain_words > 1)
    return (
        (is_repeated or is_rival) and _word_count(run) > 1 and run[0].size >= max(later, default=0)
    )


def _word_count(run: list[TextLine]) -> int:
    return sum(line.plain_words for line in run)


def _key(run: list[TextLine]) -> str:
    return title_key(" ".join(line.text for line in run))
