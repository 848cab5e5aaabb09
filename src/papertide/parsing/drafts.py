"""A draft as a `Document`: LaTeX, PDF, Markdown or plain text, with all that it cites."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text
from papertide.core.records.document import Document, Paragraph, Reference, Section
from papertide.core.records.paper import doi
from papertide.core.text import tidy, words
from papertide.parsing import parse_bytes, parse_file
from papertide.parsing.latex.bibliography import read_typed_list
from papertide.parsing.references import cited_by_name, find_arxiv_id

LONGEST_TEXT = 2 * MEGABYTE
TEXT_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".txt", ".text")

_LATEX = re.compile(r"\\(?:cite[a-z]*\*?[\[{]|(?:sub)*section\*?\{|begin\{document\})")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_REFERENCES = re.compile(r"(?im)^[\W\d]{0,9}(?:references|bibliography|works cited)\W{0,9}$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKDOWN_HEADING = re.compile(r"(?m)^(?:#+ |===|---)")
_TYPED_HEADING = re.compile(r"(?:[\dIVX][\d.IVX]* +)?[A-Z].{0,70}\w")
_SENTENCE_END = re.compile(r"[.?!][\"”’)\]\d]*\s*$")
_UNWRAPPED = 200
"""A longer line is a whole paragraph, as word processors save them."""
_PANDOC_KEY = re.compile(r"(?<![\w.])@(\w[\w:.-]*\w)")
_NAME_IN_KEY = re.compile(r"[A-Za-z][a-z]+")
_YEAR_IN_KEY = re.compile(r"(?:19|20)\d\d")
_POSSIBLE_ID = re.compile(r"(?i:arxiv:? )?[^\s<>\[\]{}\"]*\d{4}[^\s<>\[\]{}\"]*")


def read_draft(source: Path | str) -> Document:
    """A file, or the text itself. Nothing is written anywhere."""
    if isinstance(source, Path) and source.suffix.lower() not in TEXT_SUFFIXES:
        return _with_all_citations(parse_file(source), "")
    text = read_text(source, LONGEST_TEXT) if isinstance(source, Path) else source
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A draft in text can have {LONGEST_TEXT // MEGABYTE} MB.")
    if _LATEX.search(text):
        return _with_all_citations(parse_bytes(text.encode(errors="replace"), "the draft"), "")
    lines = text.replace("\N{NO-BREAK SPACE}", " ").splitlines()
    text = _COMMENT.sub("", "\n".join(line.rstrip() for line in lines))
    return _with_all_citations(_markdown(text), text)


def _markdown(text: str) -> Document:
    """Plain text is Markdown too. Its reference list has an entry on each line."""
    body, *lists = _REFERENCES.split(_FRONT_MATTER.sub("", text))
    if not _MARKDOWN_HEADING.search(body):
        body = "\n".join(_marked_up(body.strip().splitlines()))
    sections: list[Section] = []
    paragraphs = []
    # An indented paragraph of plain text is no code.
    for opening, token in pairwise(MarkdownIt("js-default").disable("code").parse(body)):
        if opening.type == "heading_open":
            sections.append(Section(_plain(token)))
        elif opening.type == "paragraph_open":
            paragraphs.append(Paragraph(_plain(token), len(sections) - 1 if sections else None))
    references, _ = read_typed_list(list(_entries("\n".join(lists))), [])
    title = sections[0].title if body.lstrip().startswith("# ") else ""
    # `format` has no value for Markdown, and a draft's is never looked at.
    document = Document("pdf", title, sections=tuple(sections), paragraphs=tuple(paragraphs))
    return replace(document, references=tuple(references))


def _marked_up(lines: list[str]) -> Iterator[str]:
    """Plain text need not leave a line empty after a heading or a paragraph."""
    for before, line, after in zip(["", *lines], lines, [*lines[1:], None], strict=False):
        may_open = not before.strip() or _SENTENCE_END.search(before)
        stands_apart = after is not None and (line.isupper() or not 0 < len(after) <= _UNWRAPPED)
        if may_open and stands_apart and _TYPED_HEADING.fullmatch(line.strip()):
            yield f"# {line.strip()}"
        elif may_open and (line[:1].isspace() or max(len(before), len(line)) > _UNWRAPPED):
            yield f"\n{line.strip()}"
        else:
            yield line


def _plain(inline: Token) -> str:
    parts = (" " if "break" in part.type else part.content for part in inline.children or ())
    return tidy("".join(parts))


def _entries(text: str) -> Iterator[str]:
    """An entry starts after an empty line, a bullet or a number; failing those, on each line."""
    entries = re.split(r"\n\s*\n|\n\s*[-*•]\s|\n(?=\s*(?:\[\w+\]|\d{1,3}[.)])\s)", text.strip())
    return (tidy(entry).strip("-*• ") for entry in (entries[1:] and entries) or text.splitlines())


def _with_all_citations(document: Document, markdown: str) -> Document:
    """A draft's list of references is seldom complete. Its text cites by id, key and name too."""
    texts = [markdown, *(one.latex or one.text for one in document.paragraphs)]
    found = [
        Reference(word, arxiv_id=find_arxiv_id(word), doi=doi(word) or "")
        for text in texts
        for word in _POSSIBLE_ID.findall(text)
    ]
    found = [one for one in found if one.arxiv_id or one.doi]
    keys = {key for paragraph in document.paragraphs for key in paragraph.cites}
    keys = keys.union(_PANDOC_KEY.findall(markdown)) - {one.key for one in document.references}
    found += map(_of_key, sorted(keys))
    listed = {word for one in document.references for word in words(one.text)}
    named = (one for paragraph in document.paragraphs for one in cited_by_name(paragraph.text))
    # Where the list has the name, its entry tells better which paper is meant.
    found += (one for one in named if listed.isdisjoint(words(one.authors[0])))
    return replace(document, references=(*document.references, *found))


def _of_key(key: str) -> Reference:
    """Most people's keys hold the first author and the year, as in `vaswani2017attention`."""
    name, year = _NAME_IN_KEY.match(key), _YEAR_IN_KEY.search(key)
    return Reference(
        key,
        authors=(name[0],) if name else (),
        year=int(year[0]) if year else None,
        arxiv_id=find_arxiv_id(key),
    )
