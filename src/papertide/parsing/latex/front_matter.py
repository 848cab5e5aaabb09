"""The title, abstract and byline, whether given to a class's commands or set by hand."""

import re
from dataclasses import replace

from papertide.core.records.document import Document, Paragraph
from papertide.parsing.byline import AuthorList, is_sentence
from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.prose import Renderer
from papertide.parsing.latex.syntax import COMMAND, find_commands, key_values, split_outside_groups
from papertide.parsing.latex.vocabulary import COMMANDS, symbol

FrontMatter = list[tuple[str, list[str]]]
"""Commands such as `\\title` and `\\author`, each with its arguments."""

_REPORT_NUMBER = re.compile(r"[A-Z]{2,}[A-Za-z/-]*[\s/-]+\d{2,4}[/-]+[\d/-]+")
_SMALL_PRINT = re.compile(r"[\s{]*\\(?:small|normalsize|footnotesize)\b")
_KEYWORDS = re.compile(r"(?<=[.)]) (?:Key ?[Ww]ords|KEYWORDS|Index Terms|PACS)[\w ]{0,15}[:.—]")
_NEXT_AUTHOR = re.compile(
    r"\\(?:and|And|AND|alignauthor|authorcr|IEEEauthorblockN|name)(?![a-zA-Z])"
)
_NEXT_LINE = re.compile(
    r"\\\\\*?(?:\s*\[[^\]]*\])?|\\(?:newline|par|newauthor|IEEEauthorblockA|addr|affaddr)\b|\n\s*\n"
)
_WIDE_SPACE = re.compile(
    r"\\(?:q?quad|hfill|enspace|hspace\*?\{[^{}]*\})|(?:~|\\[ ,;]){2,}|(?<!\\)&"
)
_SUPERSCRIPT = re.compile(r"\$([^$]*)\$")
_MARKS = re.compile(r"[\w*†‡:-]{1,12}(?:\s*,\s*[\w*†‡:-]{1,12})*")
_NOTES = "thanks|footnote|footnotetext|IEEEcompsocitemizethanks"
_NESTED = f"{_NOTES}|affiliation|affil|address|institute"

_ABSTRACT_LABEL = re.compile(r"(?i)abstract\b[\s.:—–-]*")
_LARGE = re.compile(r"\\(?:LARGE|[Ll]arge|[Hh]uge)\b")
_NOT_TITLE = re.compile(r"(?i)\W*(?:arxiv|preprint|draft|submitted|to appear)")
_LONGEST_TITLE = 40
_SHORTEST_ABSTRACT = 25
_LONGEST_ABSTRACT = 3
"""In paragraphs. More than that before the first heading means that the body has begun."""


def read_title(front: FrontMatter, renderer: Renderer) -> str:
    """The first title with its subtitle. A later title is a supplement's."""
    titles = (_title(args[-1], renderer) for name, args in front if name in vocabulary.TITLES)
    title = next(filter(None, titles), "")
    subtitle = next((renderer.text(args[2]) for name, args in front if name == "subtitle"), "")
    if title and subtitle:
        return f"{title}{'' if title[-1] in '.:?!' else ':'} {subtitle}"
    return title


def read_abstract(front: FrontMatter, renderer: Renderer) -> str:
    given = (" ".join(args) for command, args in front if command.lower().startswith("abst"))
    return _without_keywords(next(filter(None, map(renderer.text, given)), ""))


class BylineReader:
    def __init__(self, renderer: Renderer) -> None:
        self.byline = AuthorList()
        self._renderer = renderer

    def read(self, front: FrontMatter) -> None:
        for command, arguments in front:
            if command in vocabulary.AUTHORS:
                _, marks, names, *more = arguments
                self.add_authors(names, marks)
                self.byline.ensure_author(next(iter(self._lines(names)), ""))
                self._add_affiliations(more[0] if more else "")  # LIPIcs
            elif command in vocabulary.AFFILIATIONS:
                _, marks, places, *more = arguments
                self._add_affiliations(*((more[0], places) if more else (places, marks)))  # AGU
            elif command in vocabulary.NOTES:
                self._add_note(arguments[2])
            elif command.endswith("author"):
                self.add_authors(*arguments[:2])
            elif command.endswith(("affiliation", "affiltext")):
                self._add_affiliations(*reversed(arguments[:2]))
            elif command == "twoauthors":
                for names, places in (arguments[:2], arguments[2:4]):
                    self.add_authors(names)
                    self._add_affiliations(places)

    def add_authors(self, latex: str, marks: str = "") -> None:
        # The optional argument is an ORCID or a short name in some classes.
        is_mark = _MARKS.fullmatch(marks.strip()) and len(marks) < 40
        notes = []
        for block in _NEXT_AUTHOR.split(latex):
            block, nested = _split_off_nested(re.sub(r"\\affil(?=\{[\d, ]+\})", r"\\inst", block))
            lines = self._lines(_WIDE_SPACE.sub(", ", block))
            if lines and is_mark:
                lines[0] = re.sub(r",|$", lambda end: f"^{{{marks}}}{end[0]}", lines[0])
            self.byline.add_lines(lines)
            for command, text in nested:
                if re.fullmatch(_NOTES, command):
                    notes.append(text)
                else:
                    self._add_affiliations(text)
            # A note about one author must be read before the next one's name.
            while notes and " with " not in notes[0]:
                self._add_note(notes.pop(0))
        for note in notes:
            self._add_note(note)

    def _add_note(self, latex: str) -> None:
        for part in re.split(r"\\IEEEcompsocthanksitem", latex):
            self.byline.add_note(", ".join(self._lines(part)))

    def _add_affiliations(self, latex: str, marks: str = "") -> None:
        fields = key_values(latex) if re.match(r"\s*(?:organization|o|op)\s*=", latex) else []
        places = re.split(r"\\(?:and|And|AND)\b", ", ".join(value for _, value in fields) or latex)
        for number, place in enumerate(places, 1):
            label = next((cursor.argument() for _, cursor in find_commands(place, "label")), "")
            own = marks or (f"{number},{label}" if len(places) > 1 else "")
            # Springer's classes write "names \at place".
            text = ", ".join(self._lines(re.split(r"\\at\b", place)[-1]))
            self.byline.add_affiliation(f"^{{{own}}}{text}" if own and "^{" not in text else text)

    def _lines(self, latex: str) -> list[str]:
        # A mark made with `\ref` keeps its label, by which its institution is found.
        latex = re.sub(r"\\ref(?=\{)", "", re.sub(r"\\thanksref(?=\{\\ref)", r"\\inst", latex))
        texts = map(self._renderer.text, _NEXT_LINE.split(_split_off_nested(latex)[0]))
        return [_SUPERSCRIPT.sub(_as_mark, text) for text in texts if text]


def complete_from_title_page(document: Document, authors: BylineReader) -> Document:
    """Fill what is missing from the paragraphs before the text, and take those out of the body."""
    opening = [paragraph for paragraph in document.paragraphs if paragraph.section is None]
    end = next((i for i, paragraph in enumerate(opening) if _ends_page(paragraph)), len(opening))
    if end == len(document.paragraphs):  # Nothing else is there, so this is the body.
        end = 0
    page, rest = opening[:end], list(document.paragraphs[end:])
    title = document.title
    if not title and (found := _title_paragraph(page)):
        title, page = _unnumbered(found.text), page[page.index(found) + 1 :]
    if not document.authors or not document.affiliations:
        authors.add_authors("\n\n".join(paragraph.latex for paragraph in page))
    named = {author.name for author in document.authors}
    found_authors = authors.byline.authors()
    abstract = document.abstract
    if not abstract:
        abstract, rest = _take_abstract(rest, len(opening) - end)
    return replace(
        document,
        title=title,
        abstract=abstract,
        paragraphs=tuple(rest),
        authors=tuple(author for author in found_authors if not named or author.name in named),
        affiliations=authors.byline.affiliations(),
    )


def _title(latex: str, renderer: Renderer) -> str:
    """The title without a report number above it, small print below it, or a footnote mark."""
    lines = split_outside_groups(latex, r"\\\\(?:\[[^\]]*\])?")
    end = next((i for i, line in enumerate(lines) if i and _SMALL_PRINT.match(line)), len(lines))
    texts = [text for line in lines[:end] if (text := renderer.text(line))]
    if len(texts) > 1 and _REPORT_NUMBER.fullmatch(texts[0]):
        del texts[0]
    return re.sub(r"\s*\$\^\{?(?:\\(?:d?dag\w*|star|ast)|\*)\}?\$$|\s\*$", "", " ".join(texts))


def _without_keywords(abstract: str) -> str:
    return _KEYWORDS.split(abstract)[0].strip()


def _as_mark(formula: re.Match[str]) -> str:
    """`$^{1,\\dagger}$` as `^{1,†}`. Other mathematics in a byline is decoration."""
    text = COMMAND.sub(lambda command: _sign(command[1]), formula[1])
    plain = re.sub(r"[{}^~\s]+", " ", text).strip()
    return f"^{{{plain}}}" if "^" in text or not plain.isalnum() else plain


def _sign(command: str) -> str:
    """A sign that is not known still tells one mark from another by its name."""
    return symbol(command) or ("" if command in COMMANDS else f" {command} ")


def _split_off_nested(latex: str) -> tuple[str, list[tuple[str, str]]]:
    """The text without its notes and nested affiliations, and each of those with its command."""
    parts, nested, start = [], [], 0
    for command, cursor in find_commands(latex, _NESTED):
        parts.append(latex[start : command.start()])
        nested.append((command[1], cursor.arguments("om")[1]))
        start = cursor.pos
    return "".join([*parts, latex[start:]]), nested


def _ends_page(paragraph: Paragraph) -> bool:
    text = paragraph.text
    long = len(text.split()) >= _SHORTEST_ABSTRACT
    is_prose = paragraph.mentions or ((long or text[-1] in ".:") and is_sentence(text, shortest=1))
    return paragraph.kind != "footnote" and bool(is_prose or _ABSTRACT_LABEL.match(text))


def _title_paragraph(page: list[Paragraph]) -> Paragraph | None:
    fitting = [paragraph for paragraph in page if _could_be_title(_unnumbered(paragraph.text))]
    large = [paragraph for paragraph in fitting if _LARGE.search(paragraph.latex)]
    return next(iter(large or fitting), None)


def _could_be_title(text: str) -> bool:
    parts = text.split()
    mostly_words = sum(part[0].isdecimal() for part in parts) * 3 < len(parts)
    return 1 < len(parts) <= _LONGEST_TITLE and mostly_words and not _NOT_TITLE.match(text)


def _unnumbered(text: str) -> str:
    number = _REPORT_NUMBER.match(text)
    return text[number.end() :].strip() if number else text


def _take_abstract(paragraphs: list[Paragraph], opening: int) -> tuple[str, list[Paragraph]]:
    """What the word "Abstract" starts or stands above, among the first `opening` paragraphs."""
    for start, paragraph in enumerate(paragraphs[:opening]):
        if label := _ABSTRACT_LABEL.match(paragraph.text):
            end = start + (1 if paragraph.text[label.end() :] else 2)
            if opening < len(paragraphs) and opening - end < _LONGEST_ABSTRACT:
                end = max(end, opening)
            text = " ".join(part.text for part in paragraphs[start:end] if part.kind == "prose")
            return _without_keywords(text[label.end() :]), paragraphs[:start] + paragraphs[end:]
    return "", paragraphs
