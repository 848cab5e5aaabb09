"""The blocks of the first pages that are the abstract, and the margin notes beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from papertide.parsing.byline import is_sentence, names_institution
from papertide.parsing.pdf.blocks import SENTENCE_END, TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.lines import TextLine, join_words

KEYWORDS = re.compile(
    r"(?i)k ?e ?y ?w ?o ?r ?d ?s|index terms|pacs\b|ccs concepts|acm reference|additional key"
    r"|doi:|msc\b|(?:\d{4} )?mathematics subject|jel\b|subject headings|©"
)
LEGAL = re.compile(
    r"©|\b(?:[Cc]opyright|[Ll]icen[cs]e[ds]?|[Oo]pen[ -][Aa]ccess|rights reserved)\b"
)
_LABEL = re.compile(
    r"(?:A(?i: ?b ?s ?t ?r ?a ?c ?t)\b|(?i:a b s t r a c t|abstract$|summary(?=[.:—]|$))|SUMMARY\b)"
    r"[\s.:|—–-]*"
)
_OPENING = re.compile(r"(?i)(?:[1I]\.?\s+)?(?:introduction\b|contents$)|1\.?\s+[A-Z][^.,@]+$")
_PART = re.compile(r"[A-Z][\w&/,-]*(?: [\w&/,-]+){0,4}:\s|[A-Z]{4,}\b")
_NOTICE_AT_END = re.compile(r"(?<=[.?!)])\s+(?:Crown )?(?:Copyright )?(?:©|\(c\)|[Vv]C) ?\d{4}.*")
_FEWEST_WORDS, _MOST_WORDS = 18, 650
_FRONT_PAGES = 3


@dataclass
class AbstractPlace:
    start: int
    """Where it begins among the blocks; if there is none, where the body does."""
    blocks: list[TextBlock] = field(default_factory=list)
    """With its label."""
    beside: list[TextBlock] = field(default_factory=list)
    """The notes in a narrow column of the same page."""

    def text(self, layout: TextLayout) -> str:
        lines = [line for block in self.blocks for line in block.lines]
        if lines and is_label(lines[0]) and not _LABEL.match(lines[0].text):
            lines = lines[1:]
        kept = [*lines[:1], *takewhile(lambda line: not KEYWORDS.match(line.text), lines[1:])]
        text = layout.text(kept)
        label = _LABEL.match(text)
        return _NOTICE_AT_END.sub("", text[label.end() if label else 0 :])


def is_label(line: TextLine) -> bool:
    """It may share its row with the heading of the column beside it."""
    return bool(_LABEL.match(line.text) or _LABEL.fullmatch(join_words(line.cells[-1])))


def find_abstract(blocks: list[TextBlock], layout: TextLayout) -> AbstractPlace:
    """`blocks` are those after the title."""
    early = list(
        takewhile(lambda one: one.first.page < blocks[0].first.page + _FRONT_PAGES, blocks)
    )
    front = list(takewhile(lambda one: not _opens_body(one), early))
    # Later on, "Summary" is a section's name.
    labels = (
        block
        for place, block in enumerate(early)
        if is_label(block.first)
        and (block.first.text[0] in "Aa" or sum(map(_is_prose, early[:place])) < 3)
    )
    opening = next(labels, None)
    if opening is None:
        opening = next((block for block in front if _may_begin(block, layout)), None)
        if opening is None or opening is blocks[-1]:
            return AbstractPlace(
                early.index(opening) if opening else len(front) % (len(early) or 1)
            )
        while (start := early.index(opening)) and _runs_into(early[start - 1], opening):
            opening = early[start - 1]
    start = early.index(opening)
    taken, rest = [opening], early[start + 1 :]
    if is_label(opening.first) and len(layout.text(opening.lines).split()) < _FEWEST_WORDS:
        taken, rest = _under_label(opening, rest)
    body = next((block for block in [*taken, *rest] if _is_prose(block)), taken[-1])
    beside = [block for block in early if block not in taken and _is_beside(block, body, layout)]
    rest = [block for block in rest if block not in beside]
    is_labelled = is_label(opening.first)
    more = (is_labelled and _up_to_heading(taken, rest, layout)) or _following(taken, rest, layout)
    blocks_taken = [*taken, *more]
    if not is_labelled and blocks_taken[-1] is blocks[-1]:  # Then it is the body.
        return AbstractPlace(start)
    return AbstractPlace(start, blocks_taken, beside)


def _under_label(
    label: TextBlock, rest: list[TextBlock]
) -> tuple[list[TextBlock], list[TextBlock]]:
    """The label with the first block of its text, and the blocks after that."""
    if len(label.lines) > 1 or not _LABEL.fullmatch(join_words(label.first.cells[-1])):
        return [label], rest
    left = label.first.cells[-1][0].left
    for place, block in enumerate(rest):
        is_aside = len(label.first.cells) > 1 and block.right < left
        if block.first.page > label.first.page or (block.first.y > label.first.y and not is_aside):
            if block.right > left or _is_prose(block) or _is_subheading(block):
                return [label, block], rest[:place] + rest[place + 1 :]
    return [label], rest


def _up_to_heading(
    taken: list[TextBlock], rest: list[TextBlock], layout: TextLayout
) -> list[TextBlock]:
    """All in the abstract's type before the keywords or the introduction, if these come soon."""
    subheading = taken[-1].first.style if _is_subheading(taken[-1]) else None
    size = (rest[0] if subheading and rest else taken[-1]).first.size
    if any(KEYWORDS.match(line.text) for line in taken[-1].lines[1:]):
        return []
    found: list[TextBlock] = []
    skipped = False
    for block in rest:
        first, last = block.first, (found or taken)[-1].last
        if first.size < size - 0.3 and (skipped or not KEYWORDS.match(first.text[:9].strip("©"))):
            if layout.is_body_size(first) or is_caption(first):
                return found if subheading else []
            skipped = True  # Footnotes, after which it may go on.
            continue
        if skipped and first.page == last.page and first.y > last.y:
            return found
        skipped = False
        is_part = first.style == subheading and _is_subheading(block) and not _opens_body(block)
        if is_part or (abs(first.size - size) <= 0.3 and not _ends_abstract(block)):
            found.append(block)
        else:
            is_end = subheading or KEYWORDS.match(first.text) or _opens_body(block)
            return found if is_end else []
        if sum(one.plain_words for one in found) > _MOST_WORDS:
            break
        if any(KEYWORDS.match(line.text) for line in block.lines):
            return found
    return []


def _following(
    taken: list[TextBlock], rest: list[TextBlock], layout: TextLayout
) -> Iterator[TextBlock]:
    """The blocks that go on with its last sentence, its run of paragraphs or its named parts."""
    before, has_parts = taken[-1], _begins_part(taken[-1], layout)
    for block in rest:
        last, first = before.last, block.first
        if abs(first.size - last.size) > 0.3 or _ends_abstract(block):
            return
        if SENTENCE_END.search(last.text):
            aligned = abs(block.last.left - last.left) < 3 and first.margin == last.margin
            near = first.page == last.page and 0 < first.y - last.y < 2.2 * first.size
            is_next = aligned and near and _is_prose(block) and first.style.bold == last.style.bold
            goes_on = is_next or (has_parts and _begins_part(block, layout))
        else:
            goes_on = first.text[0].islower() or (has_parts and _begins_part(block, layout))
        if not goes_on:
            return
        yield (before := block)


def _begins_part(block: TextBlock, layout: TextLayout) -> bool:
    """As "Methods: We ..." does, or the same word in other type."""
    text, words = layout.text(block.lines), block.first.words
    if label := _LABEL.match(text):
        return bool(_PART.match(text, label.end()))
    return bool(_PART.match(text)) or (words[0].style.bold and not words[-1].style.bold)


def _ends_abstract(block: TextBlock) -> bool:
    first = block.first
    is_apart = KEYWORDS.match(first.text) or is_caption(first) or _is_legal(block)
    return bool(is_apart) or _opens_body(block) or _is_subheading(block)


def _is_subheading(block: TextBlock) -> bool:
    line = block.first
    is_short = len(block.lines) == 1 and len(line.text.split()) <= 5 and line.text[0].isupper()
    stands_out = all(word.style.bold for word in line.words) or line.text.isupper()
    return is_short and (stands_out or not SENTENCE_END.search(line.text))


def _is_beside(block: TextBlock, abstract: TextBlock, layout: TextLayout) -> bool:
    """Unlike a second column of text, it is much narrower than the abstract and in smaller type."""
    width, first = abstract.right - abstract.left, block.first
    is_aside = block.right < abstract.left or (
        block.left > abstract.right and abstract.first.edge > abstract.right + 20
    )
    is_small = first.size < max(abstract.first.size, layout.body.size) - 0.3
    is_narrow = block.right - block.left < 0.6 * width
    is_level = block.right < abstract.left and abstract.first.y <= first.y <= abstract.last.y
    return first.page == abstract.first.page and is_aside and is_narrow and (is_small or is_level)


def _runs_into(before: TextBlock, block: TextBlock) -> bool:
    is_alike = abs(before.last.size - block.first.size) < 0.3
    return is_alike and block.first.text[0].islower() and is_sentence(before.last.text, 5)


def _may_begin(block: TextBlock, layout: TextLayout) -> bool:
    is_readable = block.first.size > 0.7 * layout.body.size
    return _is_prose(block) and is_readable and not (_is_legal(block) or is_caption(block.first))


def _is_legal(block: TextBlock) -> bool:
    """One such word may be a paper's subject, but not at the very start nor several in a row."""
    text = " ".join(line.text for line in block.lines)
    found = set(LEGAL.findall(text))
    is_short = block.plain_words < 90
    return is_short and (text.startswith(("©", "Copyright ©")) or len(found) > 1)


def _is_prose(block: TextBlock) -> bool:
    text = " ".join(line.text for line in block.lines)
    return block.plain_words >= _FEWEST_WORDS and is_sentence(text)


def _opens_body(block: TextBlock) -> bool:
    text = block.first.marked_text.replace(";", "").replace("|", "")
    return bool(_OPENING.match(text)) and not names_institution(text)
