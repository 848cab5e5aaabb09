"""What a researcher's home page or saved profile page says about their work."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import NavigableString

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode, read_bytes
from papertide.core.formats import BLOCK_TAGS, HEADING_TAGS
from papertide.core.http.client import Http
from papertide.core.http.service import Service, is_address, public_address
from papertide.core.records.paper import Paper, title_id
from papertide.core.sentences import sentences
from papertide.core.text import tidy, title_key
from papertide.sources.metadata import public_ids
from papertide.sources.names import is_byline

_PAGE_LIMIT = 10 * MEGABYTE
_ACCEPT = "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.5"


@dataclass(frozen=True, slots=True)
class HomePage:
    """What the page does not say is empty."""

    name: str
    interests: str
    """The page's own sentences and keyword lists about research."""
    institutions: tuple[str, ...]
    papers: tuple[Paper, ...]


def read_page(http: Http, location: str) -> HomePage:
    location = location.strip()
    if is_address(location):
        label = f"The page at {public_address(location)}"
        data = http.get(Service(label, location, _ACCEPT, reply_limit=_PAGE_LIMIT))
    elif "://" in location:
        raise InputError("A page must be a file, or have an http or https address.")
    else:
        label, data = location, read_bytes(Path(location).expanduser(), _PAGE_LIMIT)
    if data.startswith(b"%PDF"):
        raise InputError(f"{label} is a PDF, not a web page or a text file.")
    blocks, soup = _read_blocks(unicodedata.normalize("NFC", decode(data, label)), label)
    if not blocks:
        raise InputError(f"{label} has no text. If scripts draw it, save it from a browser.")
    return HomePage(
        name=_name(blocks, soup),
        interests=_interests(blocks, soup),
        institutions=_institutions(blocks, soup),
        papers=_listed_papers(blocks, soup),
    )


# The page, in HTML or Markdown or plain text, as paragraphs that know their section

_MOST_TAGS = 300_000
_LONGEST_BLOCK = 5000
_LONGEST_HEADING = 50
_LABEL_LEVEL = 7
"""The level of a line that names a section without being a heading: below all headings."""
_HTML = re.compile(r"<(?:html|body|div|p|h[1-6]|li|table)[\s>]", re.IGNORECASE)
_UNREAD = {"head", "script", "style", "template", "noscript", "nav", "footer", "button", "select"}
_NAVIGATION = re.compile(r"(?:site-|top-?|main-)?(?:nav(?:bar|igation)?|menu|footer|cookies?)")
_EMPHASIS = {"a", "b", "strong", "i", "em", "cite"}
_MARKDOWN_SPAN = re.compile(r"\[([^\[\]]*)\]\(([^\s()]+)\)|(\*\*?|\b__?)([^*_]+)\3")
_LINE_MARK = re.compile(r"\s*(#{1,6}(?= )|[-*+•](?= )|\d{1,3}[.)](?= )|\[\d{1,3}\]|)\s*")
_UNDERLINE = re.compile(r"\s*[-=_*~]{3,}\s*")


class _Section(Enum):
    ABOUT = auto()
    INTERESTS = auto()
    PUBLICATIONS = auto()
    OTHER = auto()


_HEADINGS = {
    _Section.PUBLICATIONS: r"(?:\w+ ){0,2}(?:publications?|papers|preprints|articles|bibliography)"
    r"(?: (?:and|&|by) .*| ?\(.*)?|(?:selected|recent) works?",
    _Section.INTERESTS: r"(?:(?:my|our|current|main) )?(?:research(?: (?:interests?|areas?|topics|"
    r"focus|themes|overview|statement|summary|directions))?|interests|keywords|expertise|"
    r"(?:areas?|fields?) of (?:research )?(?:interests?|expertise|research))",
    _Section.OTHER: r"(?:\w+ )?(?:teaching|courses|news|education|awards|honou?rs|service|students|"
    r"people|members|alumni|talks|experience|employment|funding|grants|hobbies|personal|misc\w*|"
    r"openings|positions|join us|links|co-?authors|press|updates)(?: (?:and|&) .*| interests)?",
    _Section.ABOUT: r"about(?: me| us)?|(?:short )?bio(?:graphy)?|home|welcome|contact(?: \w+)?",
}


@dataclass(slots=True)
class _Block:
    text: str = ""
    """With a line break wherever the page forces one."""
    level: int = 0
    """Of a heading; 0 for other text."""
    is_item: bool = False
    links: list[str] = field(default_factory=list)
    emphasised: list[str] = field(default_factory=list)
    section: _Section = _Section.ABOUT


def _read_blocks(text: str, label: str) -> tuple[list[_Block], BeautifulSoup]:
    """The blocks, without headings that name a section; and the markup, which only HTML has."""
    if text.count("<") > _MOST_TAGS or text.count("\n") > _MOST_TAGS:
        raise InputError(f"{label} has more than the limit of {_MOST_TAGS:,} tags or lines.")
    is_html = bool(_HTML.search(text)) and not re.search(r"^#{1,3} \w", text, re.MULTILINE)
    is_html = is_html or "<html" in text[:2000].lower()
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            soup = BeautifulSoup(text if is_html else "", "html.parser")
    except ParserRejectedMarkup as error:
        raise InputError(f"{label} is HTML that cannot be read.") from error
    blocks = _html_blocks(soup) if is_html else _text_blocks(text)
    return list(_in_sections(blocks)), soup


def _html_blocks(soup: BeautifulSoup) -> list[_Block]:
    blocks = [_Block()]
    # A stack, not recursion: unclosed tags nest as deep as the page is long. None ends a block.
    pending: list[object] = [soup]
    while pending:
        node = pending.pop()
        if node is None:
            blocks.append(_Block())
        elif type(node) is NavigableString and len(blocks[-1].text) < _LONGEST_BLOCK:
            blocks[-1].text += node.replace("\n", " ")
        elif isinstance(node, Tag) and not _is_navigation(node):
            if node.name in BLOCK_TAGS:
                level = int(node.name[1]) if node.name in HEADING_TAGS else 0
                blocks.append(_Block(level=level, is_item=node.name == "li"))
                pending.append(None)
            elif node.name == "br":
                blocks[-1].text += "\n"
            elif node.name in _EMPHASIS:
                blocks[-1].emphasised.append(_short_text(node))
                if link := node.get("href"):
                    blocks[-1].links.append(str(link))
            pending += reversed(node.contents)
    return blocks


def _is_navigation(tag: Tag) -> bool:
    marks = [str(tag.get("id", "")), str(tag.get("role", "")), *tag.get_attribute_list("class")]
    return tag.name in _UNREAD or (
        tag.name != "body" and any(_NAVIGATION.fullmatch(mark.lower()) for mark in marks)
    )


def _short_text(tag: Tag) -> str:
    """The text of a tag that should hold a phrase, even if it was never closed."""
    nodes = islice(tag.descendants, 100)
    return tidy("".join(node for node in nodes if type(node) is NavigableString))


def _text_blocks(text: str) -> list[_Block]:
    blocks = [_Block()]
    for line in text.split("\n"):
        line = "" if _UNDERLINE.fullmatch(line) else line[:_LONGEST_BLOCK]
        start = _LINE_MARK.match(line)
        mark, line = (start[1], line[start.end() :]) if start else ("", line)
        level = mark.count("#")
        stands_alone = level or _section_named(line.strip("*_ "))
        if mark or stands_alone or not line or len(blocks[-1].text) > _LONGEST_BLOCK:
            blocks.append(_Block(level=level, is_item=bool(mark) and not level))
        block = blocks[-1]
        for span in _MARKDOWN_SPAN.finditer(line):
            block.emphasised.append(tidy(span[1] or span[4] or "").strip("*_"))
            block.links += filter(None, [span[2]])
        plain = _MARKDOWN_SPAN.sub(lambda span: (span[1] or span[4] or "").strip("*_"), line)
        # A short line was ended on purpose; a long one was only wrapped.
        block.text += plain + ("\n" if len(line) < _LONGEST_HEADING else " ")
        if stands_alone:
            blocks.append(_Block())
    return blocks


def _section_named(text: str) -> _Section | None:
    name = text.lower().strip(" :.")
    if len(name) > _LONGEST_HEADING:
        return None
    return next((kind for kind, names in _HEADINGS.items() if re.fullmatch(names, name)), None)


def _in_sections(blocks: Iterable[_Block]) -> Iterator[_Block]:
    section, section_level = _Section.ABOUT, 0
    for block in blocks:
        lines = [line for line in map(tidy, block.text.split("\n")) if line]
        named = _section_named(lines[0].lstrip("0123456789. ")) if lines else None
        is_menu_entry = not block.level and (block.is_item or block.links) and len(lines) == 1
        if named:
            lines.pop(0)
            if not is_menu_entry:
                section, section_level = named, block.level or _LABEL_LEVEL
        elif lines and 0 < block.level <= section_level and not lines[0].isdigit():
            section, section_level = _Section.ABOUT, 0
        if lines or (block.links and not named):
            block.text, block.section = "\n".join(lines), section
            yield block


# Who the page is about, where they work, and what they say they work on

_LONGEST_INTERESTS = 4000
_LONGEST_KEYWORD = 100
# Google Scholar's own marks, then those of schema.org and of common site templates.
_MARKED_NAME = "#gsc_prf_in, meta[name=author], h1, title"
_MARKED_INTERESTS = "#gsc_prf_int a, [itemprop=knowsAbout]"
_MARKED_INSTITUTIONS = ".gsc_prf_il, [itemprop=affiliation], [itemprop=worksFor], .affiliation"

_AROUND_NAME = re.compile(
    r"^(?:(?:welcome to )?(?:the )?home ?page of|(?:hi|hello)\W+I(?:'m|’m| am)|prof(?:essor|\.)?"
    r"|dr\.?) |['’]s .*| \d{4}$| home ?page$",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"\b(?:home|page|about|research|universit\w+|scholar|department|welcome|lab|group)\b", re.I
)
_STATEMENT = re.compile(
    r"\b(?:(?:my|our|his|her|their|whose) (?:\w+ ){0,2}(?:research|work|interests?|focus|goal|lab"
    r"|group)(?: \w+){0,2} (?:is|are|lies?|includes?|focus\w*|cent\w+|spans?|concerns?|aims?|"
    r"stud\w+|explores?|investigates?|develops?|works?|combines?|uses?|addresses|examines?)"
    r"|(?:I|we|he|she)(?: \w+ly| also)? (?:works? (?:on|in|at the int\w+)|stud(?:y|ies)|research"
    r"(?:es)?|focus(?:es)? on|investigates?|develops?|builds?|designs?|speciali[sz]es? in)"
    r"|(?:(?:I am|I['’]m|we are|s?he is) (?:\w+ )?)?interested in"
    r"|(?:working|focusing|focused) on|speciali[sz]ing in)\b"
    r"|^(?:research )?(?:interests|areas|keywords|topics)\s*:\s*(?P<label>)",
    re.IGNORECASE,
)
_NOT_RESEARCH = re.compile(
    r"\b(?:if you|please|e-?mail|contact me|office hours|prospective|hiring|recruiting|to apply"
    r"|(?:spare|free) time|outside (?:of )?(?:work|research)|hobb\w+|I teach|(?:funded|supported) "
    r"by|copyright|last updated|click|see (?:my|our|the)|my CV)\b|©|@",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:received|obtained|earned|completed|graduated|previously|formerly|before (?:that|joining)"
    r"|prior to|(?:I|s?he) (?:was|did|spent|holds?)|Ph\.?D\.? from)\b",
    re.IGNORECASE,
)
# Up to six capitalised words.
_NAMED = r"\b[A-ZÀ-Þ][\w’'&-]*(?: (?:(?:de|di|der|du) )?[A-ZÀ-Þ][\w’'&-]*){0,5}"
_INSTITUTION = re.compile(
    rf"(?:{_NAMED} )?(?:Universi[td]\w+|Institut\w*|College|Laborator(?:y|ies)|Observatory|Academy"
    rf"|Hospital)(?: (?:(?:of|for|de|di|für) (?:the )?)?{_NAMED})?"
)
_JOB_AT = re.compile(
    r"(?i:professor|lecturer|scientist|researcher|student|candidate|fellow|postdoc|engineer)"
    rf"\b[^.]{{0,80}}? at (?:the )?(?!Department|School|Faculty)({_NAMED})"
)


def _name(blocks: list[_Block], soup: BeautifulSoup) -> str:
    marked = soup.select(_MARKED_NAME, limit=10)
    marked.sort(key=lambda tag: tag.name in ("title", "meta"))
    texts = [str(tag.get("content") or _short_text(tag)) for tag in marked]
    texts += [block.text.partition("\n")[0] for block in blocks[:2]]
    for text in texts:
        for part in re.split(r" [-–—·] |[|:,(]", tidy(text)):
            candidate = _AROUND_NAME.sub("", _AROUND_NAME.sub("", part.strip()))
            if _looks_like_name(candidate):
                return candidate
    return ""


def _looks_like_name(text: str) -> bool:
    parts = text.split()
    has_form = 2 <= len(parts) <= 4 and parts[0][0].isupper() and parts[-1][0].isupper()
    return has_form and not _NOT_A_NAME.search(text)


def _interests(blocks: list[_Block], soup: BeautifulSoup) -> str:
    statements: list[str] = []
    keywords = [_short_text(tag) for tag in soup.select(_MARKED_INTERESTS, limit=50)]
    for block in blocks:
        if block.section is _Section.INTERESTS and _is_keyword(block):
            keywords += block.text.split("\n")
        elif block.section in (_Section.INTERESTS, _Section.ABOUT):
            statements += _statements(block)
    keywords = [word.rstrip(".,;") for word in keywords if not _NOT_RESEARCH.search(word)]
    if keywords:
        statements.append("; ".join(dict.fromkeys(keywords)))
    text = " ".join(f"{statement.rstrip('.:')}." for statement in dict.fromkeys(statements))
    return text if len(text) <= _LONGEST_INTERESTS else text[:_LONGEST_INTERESTS].rpartition(" ")[0]


def _is_keyword(block: _Block) -> bool:
    lines = block.text.split("\n")
    return all(
        0 < len(line) <= _LONGEST_KEYWORD and not _STATEMENT.search(line) for line in lines
    ) and (block.is_item or not block.text.endswith((".", ":")))


def _statements(block: _Block) -> Iterator[str]:
    for sentence in sentences(block.text):
        if _NOT_RESEARCH.search(sentence) or _PAST.search(sentence):
            continue
        if cue := _STATEMENT.search(sentence):
            # What precedes the cue is a title or a post: "I am a professor at X, where I study".
            statement = sentence[cue.start() if cue["label"] is None else cue.end() :]
            if statement:
                yield statement[0].upper() + statement[1:]
        elif block.section is _Section.INTERESTS:
            yield sentence


def _institutions(blocks: list[_Block], soup: BeautifulSoup) -> tuple[str, ...]:
    """Where the person works now. Places of study and earlier posts are left out."""
    marked = [_short_text(tag) for tag in soup.select(_MARKED_INSTITUTIONS, limit=1)]
    about = (block for block in blocks[:60] if block.section is _Section.ABOUT)
    found: list[str] = []
    for text in marked or [sentence for block in about for sentence in sentences(block.text)]:
        if not _PAST.search(text):
            named = [place.removeprefix("The ") for place in _INSTITUTION.findall(text)]
            found += [place for place in named if " " in place] or _JOB_AT.findall(text)
    if marked and not found:
        found = [marked[0].rpartition(",")[2].strip()]
    return tuple(dict.fromkeys(filter(None, found)))


# The publications that the page lists

_MOST_PAPERS = 2000
_FEWEST_TITLE_WORDS = 3
_LONGEST_TITLE = 300
_ITEM_DEPTH = 5
# Google Scholar, arXiv, dblp, and the common templates of academic sites.
_MARKED_TITLES = (
    ".gsc_a_at, .list-title, cite .title, li .title, .papertitle, papertitle, .paper-title, "
    ".pub-title, .publication-title"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_QUOTED = re.compile(r"[“\"]([^“”\"]{10,300})[”\"]")
_PART_END = re.compile(
    r"\n|(?<!\b[A-Z])(?<!\bvs)\.\s+|(?<=[?!])\s+|\(\d{4}[a-z]?\)[.:,]?|\[[^\[\]]*\]|\s[|·]\s"
    r"|\((?:with|joint)\b[^()]*\)|, with (?=[A-Z])"
)
_INITIALLED_AUTHORS = re.compile(r"^(?:(?:and )?(?:[A-Z]\.[ -]?)+[^\s,.:]+(?:[,.:] | (?=and )))+")
_NOT_A_TITLE = re.compile(
    r"^(?:in|with|joint)\b.*(?:\d|[A-Z]{3})|\b(?:proceedings|proc|conference on|journal|"
    r"transactions|workshop|symposium|arxiv|doi|et al|to appear|under review|google scholar|"
    r"equal contribution|(?:full|complete) list|best paper|pp|vol)\b|https?:|\b(?:19|20)\d\d\W*$",
    re.IGNORECASE,
)

_Listed = tuple[str, list[str]]
"""A title, and the links and text that may hold its ids."""


def _listed_papers(blocks: list[_Block], soup: BeautifulSoup) -> tuple[Paper, ...]:
    papers: dict[str, Paper] = {}
    for title, clues in list(_marked_titles(soup)) or _cited_titles(blocks):
        title = title.removeprefix("Title:").strip(" .,;")
        found = public_ids(clues)
        paper = Paper(found.paper_id(title), title, source="library", doi=found.doi, url=found.url)
        if title_key(title):
            papers.setdefault(paper.id, paper)
    # An entry without a public id adds nothing to one of the same title that has one.
    repeats = {title_id(paper.title) for paper in papers.values() if paper.url}
    return tuple(islice((papers[id] for id in papers if id not in repeats), _MOST_PAPERS))


def _marked_titles(soup: BeautifulSoup) -> Iterator[_Listed]:
    """Titles that the page marks as such. An entry is the largest element with just one."""
    titles = soup.select(_MARKED_TITLES, limit=_MOST_PAPERS)
    ancestries = [list(islice(title.parents, _ITEM_DEPTH)) for title in titles]
    titles_within = Counter(id(parent) for parents in ancestries for parent in parents)
    for title, parents in zip(titles, ancestries, strict=True):
        entry = title
        for parent in parents:
            if titles_within[id(parent)] > 1 or entry.name in ("li", "tr", "dd"):
                break
            entry = parent
        term = entry.find_previous_sibling("dt") if entry.name == "dd" else None
        clues = [clue for part in (term, entry) if isinstance(part, Tag) for clue in _clues(part)]
        if any(map(_YEAR.search, clues)) or public_ids(clues).url:
            yield _short_text(title), clues


def _clues(entry: Tag) -> list[str]:
    links = [str(link["href"]) for link in entry.select("a[href]", limit=200)]
    return [*links, *islice(entry.stripped_strings, 200)]


def _cited_titles(blocks: Iterable[_Block]) -> list[_Listed]:
    """Citations in running text: under a heading such as "Papers", or in a list with an id."""
    listed: list[_Listed] = []
    for block in blocks:
        clues = [*block.links, block.text]
        has_id = bool(public_ids(clues).url)
        in_list = block.section is _Section.PUBLICATIONS
        if not (in_list or (has_id and block.is_item and block.section is not _Section.OTHER)):
            continue
        if title := _title(block):
            listed.append((title, clues))
        elif listed and in_list:  # A line of links under the title.
            listed[-1][1].extend(clues)
    return listed


def _title(block: _Block) -> str:
    quoted = _QUOTED.findall(block.text)
    parts = [_INITIALLED_AUTHORS.sub("", part.strip()) for part in _PART_END.split(block.text)]
    # A part that is emphasised as a whole is surer than one that is not; a venue may be either.
    candidates = [*quoted, *(span for span in block.emphasised if span in parts[0]), *parts]
    return next(filter(_is_title, (tidy(text).strip(" .,;:") for text in candidates)), "")


def _is_title(text: str) -> bool:
    return (
        len(text.split()) >= _FEWEST_TITLE_WORDS
        and len(text) <= _LONGEST_TITLE
        and not _NOT_A_TITLE.search(text)
        and not (is_byline(text, most_words=3) and re.search(r"[,;&.]|\band\b", text))
    )
