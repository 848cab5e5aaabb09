"""The publications that a page lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from bs4 import BeautifulSoup, Tag

from papertide.core.records.paper import Paper
from papertide.core.text import tidy, title_key
from papertide.sources.identity import public_ids
from papertide.sources.pages.outline import Block, Outline, Section, short_text

MOST_PAPERS = 2000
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
_NAME_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le"}

_Listed = tuple[str, list[str]]
"""A title, and the links and text that may hold its ids."""


def listed_papers(outline: Outline) -> tuple[Paper, ...]:
    papers: dict[str, Paper] = {}
    for title, clues in list(_marked(outline.soup)) or _cited(outline.blocks):
        title = title.removeprefix("Title:").strip(" .,;")
        found = public_ids(clues)
        paper = Paper(found.paper_id(title), title, source="library", doi=found.doi, url=found.url)
        # Of two entries for one title, the one with a public id is worth more.
        if (key := title_key(title)) and (key not in papers or not papers[key].url):
            papers[key] = paper
    return tuple(islice({paper.id: paper for paper in papers.values()}.values(), MOST_PAPERS))


def _marked(soup: BeautifulSoup) -> Iterator[_Listed]:
    """Titles that the page marks as such. An entry is the largest element with just one."""
    titles = soup.select(_MARKED_TITLES, limit=MOST_PAPERS)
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
            yield short_text(title), clues


def _clues(entry: Tag) -> list[str]:
    links = [str(link["href"]) for link in entry.select("a[href]", limit=200)]
    return [*links, *islice(entry.stripped_strings, 200)]


def _cited(blocks: Iterable[Block]) -> list[_Listed]:
    """Citations in running text: under a heading such as "Papers", or in a list with an id."""
    listed: list[_Listed] = []
    for block in blocks:
        clues = [*block.links, block.text]
        has_id = bool(public_ids(clues).url)
        in_list = block.section is Section.PUBLICATIONS
        if not (in_list or (has_id and block.is_item and block.section is not Section.OTHER)):
            continue
        if title := _title(block):
            listed.append((title, clues))
        elif listed and in_list:  # A line of links under the title.
            listed[-1][1].extend(clues)
    return listed


def _title(block: Block) -> str:
    quoted = _QUOTED.findall(block.text)
    parts = [_INITIALLED_AUTHORS.sub("", part.strip()) for part in _PART_END.split(block.text)]
    # A part that is emphasised as a whole is surer than one that is not; a venue may be either.
    candidates = [*quoted, *(each for each in block.emphasised if each in parts[0]), *parts]
    return next(filter(_is_title, (tidy(each).strip(" .,;:") for each in candidates)), "")


def _is_title(text: str) -> bool:
    return (
        len(text.split()) >= _FEWEST_TITLE_WORDS
        and len(text) <= _LONGEST_TITLE
        and not _NOT_A_TITLE.search(text)
        and not _is_byline(text)
    )


def _is_byline(text: str) -> bool:
    people = [part.split() for part in re.split(r"[,;&]|\band\b", text) if part.strip()]
    all_names = all(
        len(parts) <= 3 and all(word[0].isupper() or word in _NAME_PARTICLES for word in parts)
        for parts in people
    )
    return all_names and (len(people) > 1 or "." in text)
