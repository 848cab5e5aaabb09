"""The people and the references of a JATS article."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from papertide.core.records.document import Author, Reference
from papertide.core.records.paper import doi
from papertide.core.text import tidy
from papertide.parsing.jats.prose import plain
from papertide.parsing.references import find_arxiv_id, find_year, read_entry

_NAMES = ("name", "string-name", "collab")
_NOT_IN_AN_ADDRESS = {"label", "sup", "email", "institution-id"}


def read_authors(front: Element) -> tuple[tuple[Author, ...], tuple[str, ...]]:
    """The authors, and every institution. Those of editors are left out."""
    places = {place.get("id"): _address(place) for place in front.iter("aff")}
    authors = []
    for person in front.iterfind(".//article-meta/contrib-group/contrib"):
        if person.get("contrib-type", "author") == "author" and (name := next(_names(person), "")):
            links = person.iterfind("xref[@ref-type='aff']")
            linked = (places.get(key, "") for link in links for key in link.get("rid", "").split())
            own = [*linked, *map(_address, person.iterfind("aff"))]
            authors.append(Author(name, tuple(dict.fromkeys(filter(None, own)))))
    named = [place for author in authors for place in author.affiliations] or places.values()
    return tuple(authors), tuple(dict.fromkeys(filter(None, named)))


def read_references(article: Element) -> tuple[Reference, ...]:
    entries = (
        entry
        for part in article
        if part.tag in ("body", "back")
        for entry in part.iterfind(".//ref-list/ref")
    )
    found = [_reference(entry, f"ref{number}") for number, entry in enumerate(entries, 1)]
    return tuple({reference.key: reference for reference in found}.values())


def _reference(entry: Element, default_key: str) -> Reference:
    """What its markup does not say is read from its text."""
    cited = next((one for one in entry.iter() if one.tag.endswith("-citation")), None)
    cited = cited if cited is not None else next(entry.iter("citation"), entry)
    text = _spaced(cited)
    read = read_entry(entry.get("id", default_key), text)
    title = plain(cited.find("article-title")) or plain(cited.find("chapter-title"))
    source = plain(cited.find("source"))
    teams = [cited, *cited.iterfind("person-group")]
    names = (
        name for one in teams if one.get("person-group-type") != "editor" for name in _names(one)
    )
    links = " ".join(value for one in entry.iter("ext-link") for value in one.attrib.values())
    if not (title or source):
        return replace(read, doi=read.doi or doi(links) or "")
    own_doi = plain(cited.find("pub-id[@pub-id-type='doi']"))
    return Reference(
        key=read.key,
        title=title or ("" if cited.get("publication-type") == "journal" else source),
        authors=tuple(names),
        venue=source,
        year=find_year(plain(cited.find("year"))) or read.year,
        arxiv_id=find_arxiv_id(f"{text} {links}"),
        doi=doi(f"{own_doi} {text} {links}") or "",
        text=text,
    )


def _names(holder: Element) -> Iterator[str]:
    for name in (*holder, *holder.iterfind("name-alternatives/name[1]")):
        if name.tag in _NAMES:
            parts = (plain(name.find(part)) for part in ("given-names", "surname", "suffix"))
            yield tidy(" ".join(parts)) or plain(name, without="contrib-group")


def _spaced(element: Element) -> str:
    """Markup that a style sheet would punctuate has nothing between its parts."""
    pieces = [element.text or ""]
    for child in element:
        is_id = child.tag == "pub-id" and child.get("pub-id-type") != "doi"
        is_group = child.tag in ("person-group", *_NAMES)
        pieces += ["" if is_id else _spaced(child) if is_group else plain(child), child.tail or " "]
    return tidy("".join(pieces))


def _address(place: Element) -> str:
    def pieces(element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            yield from () if child.tag in _NOT_IN_AN_ADDRESS else pieces(child)
            yield child.tail or " "

    return tidy("".join(pieces(place))).replace(" ,", ",").strip(" ,;")
