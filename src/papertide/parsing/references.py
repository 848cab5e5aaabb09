"""Read printed references: a bibliography's entries, and where the text cites and refers."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from papertide.core.records.document import Figure, Mention, MentionKind, Reference, Section, Table
from papertide.core.records.paper import arxiv_id, doi
from papertide.core.text import fold

_UPPER = "[" + "".join(filter(str.isupper, map(chr, range(0x41, 0x430)))) + "]"
_PARTICLE = r"(?:(?:[vV][ao]n|[dD](?:e[lnr]?|ella|[aiu]|os?)|l[ae]|te[nr]|[ae]l|['’]t)\s|d['’])"
_WORD = rf"{_UPPER}[\w'’-]+"
_FAMILY = rf"{_PARTICLE}{{0,2}}{_WORD}(?:\s{_PARTICLE}{{0,2}}(?![A-Z]{{3}}){_WORD}){{0,2}}"
_SUFFIX = r"(?:,?\s(?:Jr\.?|III?\b))?"
# "Yu." is an initial in "Yu. I. Manin" and a family name in "J. Yu. A title".
_DIGRAPH = rf"{_UPPER}[hu]\.(?=\s?(?:{_UPPER}\.|{_WORD}(?:,| and {_UPPER}\.)))"
_INITIAL = rf"(?:{_DIGRAPH}|{_UPPER}(?:-{_UPPER})?\.|-\s?\w\.)"
_INITIALS = rf"{_INITIAL}(?:\s?{_INITIAL}){{0,4}}"
_INITIALS_FIRST = re.compile(rf"{_INITIALS}\s?{_FAMILY}{_SUFFIX}")
_INITIALS_LAST = re.compile(
    rf"(?P<family>{_FAMILY}){_SUFFIX},?\s"
    rf"(?P<given>{_INITIALS}(?:\s?{_UPPER}(?=[,:]))?|{_UPPER}(?:[ -]?{_UPPER}){{0,2}}(?![\w'’-]))"
)
_FULL_NAME = re.compile(
    rf"(?:(?:{_INITIALS}\s?|{_WORD}\s|{_UPPER}\s|{_PARTICLE})){{1,5}}{_WORD}{_SUFFIX}"
)
_FULL_NAME_INVERTED = re.compile(
    rf"(?P<family>{_FAMILY}),\s(?P<given>{_WORD}(?:\s{_INITIALS})?)(?=[,.]| and | \(?\d{{4}})"
)
_NAME_BREAK = re.compile(r"\s?[,;]*\s(?P<last>and|&)\s|\s?[,;]\s?")
_ODD_NAME = re.compile(r"[^\s\d,:;“\"()]+(?: [^\s\d,:;“\"()]+){0,4}(?=[,;]| and )")
_ODD_NAME_INVERTED = re.compile(
    r"(?P<family>[^\d,.:;“\"()]{2,30}),\s(?P<given>(?:\w{1,3}\.[ -]?){1,5})(?=[,;]| and )"
)
_ENDS_NAME = re.compile(r"[,;:]|\.\s|\.?$| and | et al| [(&]")
_LEADING_TEAM = re.compile(r"(?:\w+, )?[^,.:]{1,60}\b[Cc]ollaborations?[,:]?\s(?:et al\.,?\s)?")
_AFTER_AUTHORS = re.compile(
    r"(?:[\s,.:;]|(?:and |& )?et\.? al\b|and (?:\d+ )?others|\(?\b[Ee]d(?:itor)?s?[.,]\)?"
    r"|\([A-Z][^()\d]{0,60}\)(?=,)|[(\[][^()\[\]]{0,60}[Cc]ollaborations?[)\]]"
    r"|\(?(?:1[6-9]|20)\d\d[a-z]?(?:\)|(?=[.,:]| Journal| [A-Z]\w*\.)))*"
)
_QUOTED = re.compile(
    r'[“"]\s*(.{4,}?)(?:[,.]\s*[”"]|\s*[”"](?!\s?(?!arXiv)[a-hj-z]))|‘(.{12,}?)[,.]?’(?!\w)'
)
_PUBLISHER = r"Springer|Wiley|Elsevier|Birkh|World Scientific|[\w ]{1,30} Press\b"
_TITLE_END = re.compile(
    rf"(?<!\b{_UPPER})(?<!\bvs)\.(?:\s|$)|(?<=[?!])\s(?=In\b|arXiv|{_UPPER}[^.?]*\d)"
    rf"|,\s(?=in[\s:]+(?:“?{_UPPER}|\d|prep|press)|pages?\b|volume \d|to appear|arXiv"
    rf"|preprint|vol\.|{_PUBLISHER}"
    rf"|(?:\d\d? )?\(?\d{{4}}|(?:{_WORD} )?{_UPPER}\w{{0,9}}\.(?: ?{_UPPER}\w{{0,9}}\.|,? \d)"
    rf"|{_UPPER}\w{{0,5}}\. (?!In\b)|{_UPPER}[^,.:]{{1,70}}(?:[\s,]\(?\d|, \d{{1,3}}\b))"
)
_NO_TITLE = re.compile(
    r"(?i)in[ :](?:prep|press|proc|[“\"])|private comm|these proc|unpublished|to appear|arxiv e-?p"
)
_BEFORE_VENUE = re.compile(
    r"^[\s,.;:(]*(?:[Ii]n:?\s)?(?:.{0,300}?(?:editors?,|\(?\b[Ee]ds?\.\),?)\s)?"
)
_VENUE_END = re.compile(
    r"[,.:;]?\s*(?:\(?\b\d+(?!\d|st|nd|rd|th| [A-Z])|\b(?:pp?|[Vv]ol|no)\.|\b(?:pages|[Vv]olume)\b"
    r"|\b(?:URL|doi|DOI|https?)\b|\[|\(?arXiv:|abs/)"
)
_IDENTIFIERS = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+|\d{4}\.\d{4,5}|/\d{7}")
_YEAR = r"(1[6-9]\d\d|20\d\d)"
_YEARS = (
    re.compile(rf"\((?:\w+\.? )?{_YEAR}[a-z]?\)"),
    re.compile(rf"(?<![\w:–-]){_YEAR}[a-z]?(?![\w:–-])"),
    re.compile(rf"[;,.] {_YEAR}:\d"),
)
# A printed link breaks after a full stop, and a DOI that is cut there names a whole series.
_BROKEN_ID = re.compile(
    rf"(\b10\.\d{{4,9}}/\S*\.|[:/] ?10\.|(?i:arxiv: ?|abs/)\d{{4}}\.) "
    rf"(?!{_YEAR}\w?\W?(?:\s|$))(?=\d+\.|\d{{4}}|[a-z]+[\d/.-]\w)"
)
_BROKEN_CHAPTER = re.compile(r"(\b10\.\d{4,9}/978[\d-]{10,}\d) (?=\d{1,3}\b)")
"""TeX draws an underscore as a line, which a PDF's text lacks."""
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_FINAL_DATE = re.compile(rf"(?:, (?:(?:{_MONTH}|\d\d?) )?{_YEAR}[a-z]?| \({_YEAR}[a-z]?\))$")
_FINAL_PLACE = re.compile(r", (?:volume|vol\.|pages?|chapter) \d.*")
_VOLUME = re.compile(rf"\s?(?!10\.\d{{4}}|\d{{4}}\.\d|{_YEAR}\b|\d\d? {_YEAR}\w?\.)\d+\b")
"""A number that is no id, year or month."""
_UNMARKED_ARXIV = re.compile(
    r"(?:\[|abs/|(?i:arxiv|preprint|e-?prints?)\W{1,3})(\d{4}\.\d{4,5})"
    r"|\b((?:astro-ph|cond-mat|gr-qc|hep-\w+|math(?:-ph)?|nlin|nucl-\w+|physics|quant-ph|q-alg"
    r"|alg-geom|dg-ga|chao-dyn|q-bio|cs)(?:\.[A-Z]{2})?/\d{7})"
    r"|,\s(\d{4}\.\d{4,5})\.?$"
)

_BRACKETS = re.compile(r"\[([^\[\]]{1,200})\]")
_CITED_LABEL = re.compile(r"(?P<first>[\w+]+)(?:\s?[–-]\s?(?P<last>\d+))?")
_CITED_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHOR_YEAR = re.compile(
    rf"(?P<name>{_WORD})(?:,? et al\.?|(?:, {_WORD})?,? (?:and|&) (?:[a-z]+ )?{_WORD})?,? "
    rf"(?P<open>[(\[])?(?P<years>{_CITED_YEAR}(?:[,;] ?(?:{_CITED_YEAR}|[a-z]\b))*)(?(open)[)\]]?)"
)
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*|[IVX]+\b|[A-Z]\b"
_CROSS_REFERENCE = re.compile(
    r"\b(?i:(?P<figure>fig(?:ure)?s?)|(?P<table>tab(?:le)?s?)|(?P<section>sect?(?:ion)?s?|appendix))"
    rf"\.?\s(?P<numbers>(?:{_NUMBER})(?:(?:,? and |, |[–-])(?:{_NUMBER}))*)"
)
_KINDS: tuple[MentionKind, ...] = ("figure", "table", "section")
_LONGEST_RANGE = 100


@dataclass
class ListedWork:
    label: str
    """What the text cites it by: "12" or "ABC98"; empty in author-year styles."""
    reference: Reference


def read_entry(key: str, text: str, blocks: Sequence[str] = (), emphasis: str = "") -> Reference:
    """Split a typeset bibliography entry into its fields, in any of the common styles.

    BibTeX's `blocks` and the first words in italics say more than punctuation, where known.
    """
    authors, end = _split_authors(blocks[0] if len(blocks) > 1 else text)
    if len(blocks) > 1 and _is_byline(blocks[0], end, emphasis):
        authors = _whole_byline(blocks[0], authors, end)
        title, venue = _title_in_blocks(blocks[1:])
        end = len(blocks[0])
    else:
        title, venue = _title_and_rest(text[end:], emphasis)
    links = _BROKEN_CHAPTER.sub(r"\1_", _BROKEN_ID.sub(r"\1", text))
    preprint = find_arxiv_id(links)
    return Reference(
        key=key,
        title=title,
        authors=tuple(filter(None, authors)),
        venue=_venue(venue),
        year=find_year(text[:end]) or find_year(links) or _year_in(preprint),
        arxiv_id=preprint,
        doi=(doi(links) or "").rstrip("]"),
        text=text,
    )


def find_arxiv_id(text: str) -> str:
    if marked := arxiv_id(text):
        return marked
    match = _UNMARKED_ARXIV.search(text)
    return (arxiv_id(match[match.lastindex or 0]) or "") if match else ""


def find_year(text: str) -> int | None:
    text = _IDENTIFIERS.sub("", text)
    years = next(filter(None, (pattern.findall(text) for pattern in _YEARS)), None)
    return int(years[-1]) if years else None


def cited_by_name(text: str) -> Iterator[Reference]:
    """The first author and the year of each citation such as "Lee et al. (1995)"."""
    for match in _AUTHOR_YEAR.finditer(text):
        for year in re.findall(r"\d{4}", match["years"]):
            yield Reference(match[0], authors=(match["name"],), year=int(year))


class MentionFinder:
    """Finds citations and cross-references in printed text."""

    def __init__(
        self,
        entries: Sequence[ListedWork],
        figures: Sequence[Figure] = (),
        tables: Sequence[Table] = (),
        sections: Sequence[Section] = (),
    ) -> None:
        self._entries = entries
        self._labels = {entry.label: i for i, entry in enumerate(entries) if entry.label}
        self._works: dict[tuple[str, str], list[int]] = {}
        for index, entry in enumerate(entries):
            work = entry.reference
            if work.authors and work.year and not entry.label:
                family = fold(work.authors[0].split()[-1])
                self._works.setdefault((family, str(work.year)), []).append(index)
        self._parts: dict[tuple[MentionKind, str], tuple[str, int]] = {}
        groups: tuple[Sequence[Figure | Table | Section], ...] = (figures, tables, sections)
        for kind, parts in zip(_KINDS, groups, strict=True):
            for index, part in enumerate(parts):
                self._parts.setdefault((kind, part.number), (part.label, index))

    def find(self, text: str, known: Sequence[Mention] = ()) -> tuple[Mention, ...]:
        found = [*self._labelled(text), *self._author_year(text), *self._cross_references(text)]
        return tuple(sorted([*known, *found], key=lambda mention: mention.start))

    def _citation(self, index: int, span: tuple[int, int]) -> Mention:
        return Mention("citation", self._entries[index].reference.key, *span, index)

    def _labelled(self, text: str) -> Iterator[Mention]:
        for brackets in _BRACKETS.finditer(text):
            for item in _CITED_LABEL.finditer(text, *brackets.span(1)):
                first, last = item["first"], item["last"]
                if first not in self._labels:  # An interval such as [0, 1], or a page note.
                    break
                labels = [first]
                if last and first.isdecimal():
                    labels = list(map(str, range(int(first), int(last) + 1)[:_LONGEST_RANGE]))
                for label in filter(self._labels.__contains__, labels):
                    yield self._citation(self._labels[label], item.span())

    def _author_year(self, text: str) -> Iterator[Mention]:
        for match in _AUTHOR_YEAR.finditer(text):
            year = ""
            for printed in re.findall(r"\w+", match["years"]):
                year = printed[:4] if printed[0].isdecimal() else year
                works = self._works.get((fold(match["name"]), year), [])
                letter = ord(printed[-1]) - ord("a") if printed[-1].isalpha() else 0
                fitting = [i for i in works if _has_byline(self._entries[i].reference, match[0])]
                for index in fitting[letter : letter + 1] or works[letter : letter + 1]:
                    yield self._citation(index, match.span())

    def _cross_references(self, text: str) -> Iterator[Mention]:
        for match in _CROSS_REFERENCE.finditer(text):
            kind = next(kind for kind in _KINDS if match[kind])
            for number in re.compile(_NUMBER).finditer(text, *match.span("numbers")):
                if part := self._parts.get((kind, number[0])):
                    yield Mention(kind, part[0], *number.span(), part[1])


def _year_in(preprint: str) -> int | None:
    return dt.datetime.strptime(preprint.rpartition("/")[2][:2], "%y").year if preprint else None


def _split_authors(text: str) -> tuple[list[str], int]:
    """The names that an entry starts with, as "Given Family", and where the rest begins."""
    team = _LEADING_TEAM.match(text)
    start = team.end() if team else 0
    names, end = max(
        _name_list(text, start, _INITIALS_FIRST, _INITIALS_FIRST),
        _name_list(text, start, _INITIALS_LAST, _INITIALS_LAST),
        _name_list(text, start, _INITIALS_LAST, _INITIALS_FIRST),
        key=lambda found: found[1],
    )
    # Full names look like a title's words, so they win only where the list clearly ends.
    for first in (_FULL_NAME, _FULL_NAME_INVERTED):
        full_names, full_end = _name_list(text, start, first, _FULL_NAME)
        closed = re.match(r"\.$|\.\s(?![^\W\d]+\.)|,? et al| \(\d|, [“\"]", text[full_end:])
        # "Ana B" is a name only if no "Lee," follows.
        is_cut_short = len(names) == 1 < len(full_names) and re.match(r"\w \w", text[end - 1 :])
        if full_end > end and (closed or is_cut_short or not names):
            names, end = full_names, full_end
    if team:
        names.insert(0, re.sub(r"[,:]?\s(?:et al\.,?\s)?$", "", team[0]))
    elif not names and (body := re.match(rf"([^.,“]{{2,40}})(?=\.\s|,? \(?{_YEAR})", text)):
        names, end = [body[1]], body.end()
    after = _AFTER_AUTHORS.match(text, end)
    return names, after.end() if after else end


def _is_byline(block: str, end: int, emphasis: str) -> bool:
    """Whether an entry's first block goes on with names, and not with a title, after those read."""
    rest = block[end:]
    if emphasis and rest.startswith(emphasis):
        return False
    parts = _NAME_BREAK.sub(",", rest).split(",")
    is_list = len(parts) > 1 and 3 * len(parts) >= len(rest.split())
    return len(rest) < 40 or (is_list and not find_year(block[:end]))


def _whole_byline(block: str, names: list[str], end: int) -> list[str]:
    """The names as they were read, or else as they stand between the commas."""
    if names and (find_year(block[:end]) or not _NAME_BREAK.search(block, end)):
        return names
    listed = re.sub(rf"(?:,? et al)?[\s.,(]*(?:{_YEAR}\w?)?[.):]*$", "", block)
    parts: list[str] = []
    for part in _NAME_BREAK.sub(",", listed).split(","):
        if parts and re.fullmatch(r"(?:\w\b[\s.-]*)+", part):
            parts[-1] = f"{part} {parts[-1]}"
        else:
            parts.append(part)
    return parts


def _name_list(
    text: str, start: int, first: re.Pattern[str], others: re.Pattern[str]
) -> tuple[list[str], int]:
    names: list[str] = []
    end, last = start, False
    match = first.match(text, start)
    while match:
        parts = match.groupdict()
        names.append(f"{parts['given']} {parts['family']}" if parts else match[0])
        end = match.end()
        gap = _NAME_BREAK.match(text, end)
        if gap is None or (last and not gap["last"]):
            break
        last = bool(gap["last"])
        match = others.match(text, gap.end())
        if not (last or (match and _ENDS_NAME.match(text, match.end()))):
            match = _odd_name(text, gap.end(), others) or match
    return names, end


def _odd_name(text: str, start: int, usual: re.Pattern[str]) -> re.Match[str] | None:
    """A few words that fit no pattern are a name if the list plainly goes on after them."""
    odd = (_ODD_NAME_INVERTED if usual.groupindex else _ODD_NAME).match(text, start)
    gap = odd and _NAME_BREAK.match(text, odd.end())
    following = gap and usual.match(text, gap.end())
    if not (gap and following):
        return None
    if gap["last"]:
        return odd if gap[0].startswith(",") or usual is not _FULL_NAME else None
    gap = _NAME_BREAK.match(text, following.end())
    return odd if gap and usual.match(text, gap.end()) else None


def _title_in_blocks(blocks: Sequence[str]) -> tuple[str, str]:
    """The block after the authors is the title, if it is not all that tells where the work is."""
    first = blocks[0].strip(" ,.")
    is_dated = _FINAL_DATE.search(first) and len(first.split()) > 4
    return _title_and_rest(" ".join(blocks), first if len(blocks) > 1 or is_dated else "")


def _title_and_rest(text: str, marked: str) -> tuple[str, str]:
    if quoted := _QUOTED.match(text):
        return quoted[1] or quoted[2], text[quoted.end() :]
    marked = marked.strip(" ,.")
    if marked and text.startswith(marked):
        title, rest = marked, text[len(marked) :]
        # Physics styles italicise the journal, which a volume follows.
        has_volume = _VOLUME.match(rest.lstrip(".,"))
        is_title = not has_volume and not _is_journal(title)
    else:
        end = _TITLE_END.search(text)
        title, rest = (text[: end.start()], text[end.end() :]) if end else (text, "")
        is_title = _is_title(title, rest)
    if not is_title:
        return "", text
    return _FINAL_PLACE.sub("", _FINAL_DATE.sub("", title.strip(" ,."))), rest


def _is_journal(text: str) -> bool:
    parts = text.split()
    return sum(part.endswith(".") for part in parts) * 3 >= len(parts) or len(parts) < 2


def _is_title(text: str, rest: str) -> bool:
    located = re.search(
        r"\d(?:, |\s?[:(]\s?)[A-Z]?\d|\(\d{4}\) \d|, \d+$|https?:|arXiv|/\d{7}", text
    )
    aside = _NO_TITLE.match(text)
    if located or aside or _is_journal(text) or _VOLUME.match(rest):
        return False
    # A journal's name is short and in capitals, and where a full stop ends it, abbreviated.
    parts = text.split()
    return len(parts) > 3 or any(map(str.islower, parts)) or (len(parts[-1]) > 5 and bool(rest))


def _venue(text: str) -> str:
    text = _BEFORE_VENUE.sub("", text)
    year_first = re.match(r"\d{4} (?=[A-Z])", text)
    end = _VENUE_END.search(text, year_first.end() if year_first else 0)
    venue = (text[: end.start()] if end else text).strip(" ,;:(.")
    abbreviated = ". " in venue and text[len(venue) :].startswith(".")
    return f"{venue}." if abbreviated else venue


def _has_byline(work: Reference, citation: str) -> bool:
    """Tells "Lee 1995" from "Lee & Li 1995" and "Lee et al. 1995"."""
    if " et al" in citation:
        return len(work.authors) > 2 or " et al" in work.text
    cited = [fold(name) for name in re.findall(_WORD, citation)]
    return cited == [fold(family) for name in work.authors for family in name.split()[-1:]]
