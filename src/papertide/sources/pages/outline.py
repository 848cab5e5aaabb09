"""A page, in HTML or Markdown or plain text, as paragraphs that know their section."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import NavigableString

from papertide.core.errors import InputError
from papertide.core.markup import BLOCK_TAGS, HEADING_TAGS
from papertide.core.text import tidy

MOST_TAGS = 300_000
_LONGEST_BLOCK = 5000
_LONGEST_HEADING = 50
_LABEL_LEVEL = 7
_HTML = re.compile(r"<(?:html|body|div|p|h[1-6]|li|table)[\s>]", re.IGNORECASE)
_UNREAD = {"head", "script", "style", "template", "noscript", "nav", "footer", "button", "select"}
_FURNITURE = re.compile(r"(?:site-|top-?|main-)?(?:nav(?:bar|igation)?|menu|footer|cookies?)")
_EMPHASIS = {"a", "b", "strong", "i", "em", "cite"}
_MARKDOWN_SPAN = re.compile(r"\[([^\[\]]*)\]\(([^\s()]+)\)|(\*\*?|\b__?)([^*_]+)\3")
_LINE_MARK = re.compile(r"\s*(#{1,6}(?= )|[-*+•](?= )|\d{1,3}[.)](?= )|\[\d{1,3}\]|)\s*")
_UNDERLINE = re.compile(r"\s*[-=_*~]{3,}\s*")


class Section(Enum):
    ABOUT = auto()
    INTERESTS = auto()
    PUBLICATIONS = auto()
    OTHER = auto()


_HEADINGS = {
    Section.PUBLICATIONS: r"(?:\w+ ){0,2}(?:publications?|papers|preprints|articles|bibliography)"
    r"(?: (?:and|&|by) .*| ?\(.*)?|(?:selected|recent) works?",
    Section.INTERESTS: r"(?:(?:my|our|current|main) )?(?:research(?: (?:interests?|areas?|topics|"
    r"focus|themes|overview|statement|summary|directions))?|interests|keywords|expertise|"
    r"(?:areas?|fields?) of (?:research )?(?:interests?|expertise|research))",
    Section.OTHER: r"(?:\w+ )?(?:teaching|courses|news|education|awards|honou?rs|service|students|"
    r"people|members|alumni|talks|experience|employment|funding|grants|hobbies|personal|misc\w*|"
    r"openings|positions|join us|links|co-?authors|press|updates)(?: (?:and|&) .*| interests)?",
    Section.ABOUT: r"about(?: me| us)?|(?:short )?bio(?:graphy)?|home|welcome|contact(?: \w+)?",
}


@dataclass(slots=True)
class Block:
    text: str = ""
    """With a line break wherever the page forces one."""
    level: int = 0
    """Of a heading; 0 for other text."""
    is_item: bool = False
    links: list[str] = field(default_factory=list)
    emphasised: list[str] = field(default_factory=list)
    section: Section = Section.ABOUT


@dataclass(frozen=True, slots=True)
class Outline:
    blocks: tuple[Block, ...]
    """Without the headings that name a section."""
    soup: BeautifulSoup
    """For what the page marks explicitly. Empty unless the page is HTML."""


def read_outline(text: str, label: str) -> Outline:
    if text.count("<") > MOST_TAGS or text.count("\n") > MOST_TAGS:
        raise InputError(f"{label} has more than the limit of {MOST_TAGS:,} tags or lines.")
    is_html = bool(_HTML.search(text)) and not re.search(r"^#{1,3} \w", text, re.MULTILINE)
    is_html = is_html or "<html" in text[:2000].lower()
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            soup = BeautifulSoup(text if is_html else "", "html.parser")
    except ParserRejectedMarkup as error:
        raise InputError(f"{label} is HTML that cannot be read.") from error
    blocks = _html_blocks(soup) if is_html else _text_blocks(text)
    return Outline(tuple(_in_sections(blocks)), soup)


def _html_blocks(soup: BeautifulSoup) -> list[Block]:
    blocks = [Block()]
    # A stack, not recursion: unclosed tags nest as deep as the page is long. None ends a block.
    pending: list[object] = [soup]
    while pending:
        node = pending.pop()
        if node is None:
            blocks.append(Block())
        elif type(node) is NavigableString and len(blocks[-1].text) < _LONGEST_BLOCK:
            blocks[-1].text += node.replace("\n", " ")
        elif isinstance(node, Tag) and not _is_furniture(node):
            if node.name in BLOCK_TAGS:
                level = int(node.name[1]) if node.name in HEADING_TAGS else 0
                blocks.append(Block(level=level, is_item=node.name == "li"))
                pending.append(None)
            _note_inline(node, blocks[-1])
            pending += reversed(node.contents)
    return blocks


def _is_furniture(tag: Tag) -> bool:
    marks = [str(tag.get("id", "")), str(tag.get("role", "")), *tag.get_attribute_list("class")]
    return tag.name in _UNREAD or (
        tag.name != "body" and any(_FURNITURE.fullmatch(mark.lower()) for mark in marks)
    )


def _note_inline(tag: Tag, block: Block) -> None:
    if tag.name == "br":
        block.text += "\n"
    elif tag.name in _EMPHASIS:
        block.emphasised.append(short_text(tag))
        if link := tag.get("href"):
            block.links.append(str(link))


def short_text(tag: Tag) -> str:
    """The text of a tag that should hold a phrase, even if it was never closed."""
    nodes = (node for _, node in zip(range(100), tag.descendants, strict=False))
    return tidy("".join(node for node in nodes if type(node) is NavigableString))


def _text_blocks(text: str) -> list[Block]:
    blocks = [Block()]
    for line in text.split("\n"):
        line = "" if _UNDERLINE.fullmatch(line) else line[:_LONGEST_BLOCK]
        start = _LINE_MARK.match(line)
        mark, line = (start[1], line[start.end() :]) if start else ("", line)
        level = mark.count("#")
        stands_alone = level or _section_named(line.strip("*_ "))
        if mark or stands_alone or not line or len(blocks[-1].text) > _LONGEST_BLOCK:
            blocks.append(Block(level=level, is_item=bool(mark) and not level))
        block = blocks[-1]
        for span in _MARKDOWN_SPAN.finditer(line):
            block.emphasised.append(tidy(span[1] or span[4] or "").strip("*_"))
            block.links += filter(None, [span[2]])
        plain = _MARKDOWN_SPAN.sub(lambda span: (span[1] or span[4] or "").strip("*_"), line)
        # A short line was ended on purpose; a long one was only wrapped.
        block.text += plain + ("\n" if len(line) < _LONGEST_HEADING else " ")
        if stands_alone:
            blocks.append(Block())
    return blocks


def _section_named(text: str) -> Section | None:
    name = text.lower().strip(" :.")
    if len(name) > _LONGEST_HEADING:
        return None
    return next((kind for kind, names in _HEADINGS.items() if re.fullmatch(names, name)), None)


def _in_sections(blocks: Iterable[Block]) -> Iterator[Block]:
    section, section_level = Section.ABOUT, 0
    for block in blocks:
        lines = [line for line in map(tidy, block.text.split("\n")) if line]
        named = _section_named(lines[0].lstrip("0123456789. ")) if lines else None
        is_menu_entry = not block.level and (block.is_item or block.links) and len(lines) == 1
        if named:
            lines.pop(0)
            if not is_menu_entry:
                section, section_level = named, block.level or _LABEL_LEVEL
        elif lines and 0 < block.level <= section_level and not lines[0].isdigit():
            section, section_level = Section.ABOUT, 0
        if lines or (block.links and not named):
            block.text, block.section = "\n".join(lines), section
            yield block
