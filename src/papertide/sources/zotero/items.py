"""Zotero's objects as records, and a paper as the item that Zotero itself would make of it."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from papertide.core.categories import CATEGORIES
from papertide.core.formats import json_list, json_text
from papertide.core.records.paper import Paper, arxiv_id, known_date
from papertide.core.records.zotero import ZoteroCollection, ZoteroItem
from papertide.core.text import stable_hash
from papertide.sources.libraries.entries import entry
from papertide.sources.names import full_name, is_group
from papertide.sources.zotero.client import Json

_KEY = re.compile("[0-9A-Z]{8}")
_KEY_LETTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_NO_WORKS = ("note", "attachment", "annotation")
_VENUES = (
    *("publicationTitle", "proceedingsTitle", "conferenceName", "bookTitle"),
    *("repository", "publisher"),
)
"""A venue shows an item to other readers, so a draft's university or web site is none."""
_REPOSITORIES = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv"}
# A family name begins with its particles, as in "van der Waals".
_NAME = re.compile(r"(?P<given>.+?) (?P<family>(?:[a-z]\S* )*\S+(?: (?:Jr|Sr|II|III|IV)\.?)?)")


def read_item(found: Json, now: dt.datetime) -> tuple[ZoteroItem, Paper | None] | None:
    """With its paper, if it is a work with a title. None if it has no usable key."""
    data, key = _part(found, "data"), json_text(found.get("key"))
    if not _KEY.fullmatch(key):
        return None
    version, kind = found.get("version"), data.get("itemType")
    is_pdf = data.get("contentType") == "application/pdf" and data.get("linkMode") != "linked_url"
    item = ZoteroItem(
        key,
        version if isinstance(version, int) and 0 <= version < 1 << 62 else 0,
        f"{stable_hash(ascii(data)):x}",
        pdf_of=json_text(data.get("parentItem")) if is_pdf else "",
        added=_day_added(json_text(data.get("dateAdded")), now),
        collections=" ".join(filter(None, map(json_text, json_list(data.get("collections"))))),
        is_trashed=bool(data.get("deleted")),
    )
    return item, None if kind in _NO_WORKS else _paper(data, _part(found, "meta"))


def read_collections(found: Iterable[Json]) -> tuple[ZoteroCollection, ...]:
    """Those that are not in the trash, by their paths."""
    data = {json_text(one.get("key")): _part(one, "data") for one in found}

    def lineage(key: str) -> list[str]:
        keys: list[str] = []
        while key in data and key not in keys:
            keys.insert(0, key)
            key = json_text(data[key].get("parentCollection"))
        return keys

    collections = [
        ZoteroCollection(
            key=key,
            path="/".join(json_text(data[each].get("name")) for each in keys),
            name=json_text(data[key].get("name")) or key,
            parent=keys[-2] if keys[1:] else "",
        )
        for key, keys in zip(data, map(lineage, data), strict=True)
        if _KEY.fullmatch(key) and not any(data[each].get("deleted") for each in keys)
    ]
    return tuple(sorted(collections, key=lambda one: one.path.casefold()))


def key_for(*names: object) -> str:
    """The same for the same names, so that a second try cannot make a second object."""
    number, base = stable_hash("papertide", *names), len(_KEY_LETTERS)
    return "".join(_KEY_LETTERS[number // base**place % base] for place in range(8))


def new_item(paper: Paper, key: str, collection: str) -> Json:
    """With version 0, Zotero refuses it if the key is taken."""
    extra = [paper.comment]
    if arxiv_id(paper.id) == paper.id:
        fields = {"itemType": "preprint", "repository": "arXiv", "archiveID": f"arXiv:{paper.id}"}
        fields["DOI"] = paper.doi or f"10.48550/arXiv.{paper.id}"
        extra = [f"arXiv:{paper.id}", paper.venue and f"Published in: {paper.venue}", *extra]
    elif paper.source in _REPOSITORIES or not paper.venue:
        repository = _REPOSITORIES.get(paper.source, "")
        fields = {"itemType": "preprint", "repository": repository, "DOI": paper.doi}
    else:
        fields = {"itemType": "journalArticle", "publicationTitle": paper.venue, "DOI": paper.doi}
    subjects = (CATEGORIES[code].name for code in paper.categories if code in CATEGORIES)
    return {
        "key": key,
        "version": 0,
        **fields,
        "title": paper.title,
        "creators": list(map(_creator, paper.authors)),
        "abstractNote": paper.abstract,
        "date": known_date(paper),
        "url": paper.link,
        "extra": "\n".join(filter(None, extra)),
        "tags": [{"tag": name, "type": 1} for name in dict.fromkeys(subjects)],
        "collections": [collection],
        "relations": {},
    }


def new_note(html: str, key: str, parent: str) -> Json:
    return {
        "key": key,
        "version": 0,
        "itemType": "note",
        "parentItem": parent,
        "note": html,
        "tags": [],
        "collections": [],
        "relations": {},
    }


def _paper(data: Json, meta: Json) -> Paper | None:
    def text(name: str) -> str:
        return json_text(data.get(name))

    people = [one for one in json_list(data.get("creators")) if isinstance(one, dict)]
    authors = [one for one in people if one.get("creatorType") == "author"] or people
    tags = (tag.get("tag") for tag in json_list(data.get("tags")) if isinstance(tag, dict))
    paper = entry(
        title=text("title"),
        abstract=[text("abstractNote")],
        authors=tuple(filter(None, map(_name, authors))),
        dates=[json_text(meta.get("parsedDate")), text("date")],
        venue=next(filter(None, map(text, _VENUES)), ""),
        url=text("url"),
        clues=[text("archiveID"), text("DOI")],
        notes=[data["extra"]] if isinstance(data.get("extra"), str) else [],
        keywords=map(json_text, tags),
    )
    return paper if isinstance(paper, Paper) else None


def _name(person: Json) -> str:
    given, family, whole = (
        json_text(person.get(part)) for part in ("firstName", "lastName", "name")
    )
    return whole or full_name(given, family)


def _creator(name: str) -> Json:
    if is_group(name) or not (parts := _NAME.fullmatch(name)):
        return {"creatorType": "author", "name": name}
    return {"creatorType": "author", "firstName": parts["given"], "lastName": parts["family"]}


def _day_added(text: str, now: dt.datetime) -> dt.date | None:
    """In the reader's own zone. A wrong clock must not put a pick into the future."""
    with suppress(ValueError, OverflowError):
        moment = dt.datetime.fromisoformat(text)
        moment = moment.replace(tzinfo=moment.tzinfo or dt.UTC)
        return min(moment, now).astimezone(now.tzinfo).date()
    return None


def _part(found: Json, name: str) -> dict[str, Any]:
    part = found.get(name)
    return part if isinstance(part, dict) else {}
