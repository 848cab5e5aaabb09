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
    early = [block for block in blocks if block.first.page < blocks[0].first.page + _FRONT_PAGES]
    label = _labelled(early)
    opening = label or _unlabelled(early, layout)
    if opening is None:
        return AbstractPlace(next((at for at, one in enumerate(early) if _opens_body(one)), 0))
    start = early.index(opening)
    rest = early[start + 1 :]
    taken = [opening, *_under_label(opening, rest)]
    text = next(filter(_is_prose, [*taken, *rest]), taken[-1])
    beside = [block for block in early if block not in taken and _is_beside(block, text, layout)]
    rest = [block for block in rest if block not in taken and block not in beside]
    whole = _up_to_heading(taken[-1], rest, layout) if label else []
    taken += whole or _following(taken[-1], rest, layout)
    is_all_there_is = not label and taken[-1] is blocks[-1]
    return AbstractPlace(start) if is_all_there_is else AbstractPlace(start, taken, beside)


def _labelled(blocks: list[TextBlock]) -> TextBlock | None:
    for place, block in enumerate(blocks):
        # After some prose, "Summary" is a section's name.
        is_early = block.first.text[0] in "Aa" or sum(map(_is_prose, blocks[:place])) < 3
        if is_label(block.first) and is_early:
            return block
    return None


def _unlabelled(blocks: list[TextBlock], layout: TextLayout) -> TextBlock | None:
    """The first prose before the body that is neither small print nor a legal notice."""
    for place, block in enumerate(takewhile(lambda one: not _opens_body(one), blocks)):
        is_readable = block.first.size > 0.7 * layout.body.size
        if _is_prose(block) and is_readable and not (_is_legal(block) or is_caption(block.first)):
            return blocks[place - 1] if place and _runs_into(blocks[place - 1], block) else block
    return None


def _under_label(label: TextBlock, rest: list[TextBlock]) -> list[TextBlock]:
    """The first block of the text, if the label stands on a line of its own."""
    cells = label.first.cells
    if len(label.lines) > 1 or not _LABEL.fullmatch(join_words(cells[-1])):
        return []
    for block in rest:
        is_below = (block.first.page, block.first.y) > (label.first.page, label.first.y)
        is_text = len(cells) == 1 and (_is_prose(block) or _is_subheading(block))
        if is_below and (block.right > cells[-1][0].left or is_text):
            return [block]
    return []


def _up_to_heading(first: TextBlock, rest: list[TextBlock], layout: TextLayout) -> list[TextBlock]:
    """All in the abstract's type before the keywords or the introduction, if these come soon.

    An abstract that begins with a subheading goes on under each later one of the same type.
    """
    subheading = first.first.style if _is_subheading(first) else None
    size = (rest[0] if subheading and rest else first).first.size
    found = [first]
    has_met_notes = False
    for block in rest:
        line, last = block.first, found[-1].last
        if _has_keywords(found[-1]) or _has_keywords(TextBlock([line])) or _opens_body(block):
            return found[1:]
        if line.size < size - 0.3 and not (layout.is_body_size(line) or is_caption(line)):
            has_met_notes = True  # It may go on after footnotes, in the next column or page.
            continue
        if has_met_notes and line.page == last.page and line.y > last.y:
            return found[1:]
        is_part = line.style == subheading and _is_subheading(block)
        if not is_part and (abs(line.size - size) > 0.3 or _ends_abstract(block)):
            return found[1:] if subheading or _is_legal(block) else []
        found.append(block)
        has_met_notes = False
        if sum(one.plain_words for one in found) > _MOST_WORDS:
            break
    return []


def _has_keywords(block: TextBlock) -> bool:
    """A copyright sign does not count, since footers have it too."""
    return any(KEYWORDS.match(line.text.lstrip("©")) for line in block.lines)


def _following(before: TextBlock, rest: list[TextBlock], layout: TextLayout) -> Iterator[TextBlock]:
    """The blocks that go on with its last sentence, its run of paragraphs or its named parts."""
    has_parts = _begins_part(before, layout)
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
