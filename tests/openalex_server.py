"""OpenAlex on a loopback server: a catalogue with its filters, cursors, keys and daily budget.

catalogue = OpenAlexServer(loopback)
ada = catalogue.add("authors", "Ada Byron", orcid="https://orcid.org/0000-0002-1825-0097")
catalogue.add_work("Notes on an engine", "2026-03-02", authors=[ada], cites=[other_work])
"""

import json
import re
from itertools import count

from loopback import Reply

_SITE = "https://openalex.org/"
_LETTERS = {"works": "W", "authors": "A", "topics": "T", "institutions": "I", "sources": "S"}
_PARAMETERS = {"filter", "search", "sort", "select", "per_page", "page", "cursor", "corpus"}
_PAID = ("from_created_date", "from_updated_date")
_CONDITION = re.compile(r'([\w.]+):("[^"]*"|[^,]*)')
_PATHS = {
    "openalex": "id",
    "cites": "referenced_works",
    "author.id": "authorships.author.id",
    "institutions.id": "authorships.institutions.id",
    "authorships.institutions.lineage": "authorships.institutions.id",
}
_FILTERS = {
    *_PATHS,
    *_PATHS.values(),
    *("doi", "orcid", "type", "topics.id", "primary_topic.id", "primary_location.source.id"),
    *("authorships.author.orcid", "is_retracted", "is_paratext", "locations.landing_page_url"),
}


def short(entity):
    return entity["id"].removeprefix(_SITE)


class OpenAlexServer:
    def __init__(self, loopback, key="", budget=1000):
        self.key, self.budget, self.spent = key, budget, 0
        """A page of a list costs 1 and a search 10."""
        self.entities = {kind: [] for kind in _LETTERS}
        self.requests = []
        self._numbers = count(1001)
        loopback.on("/openalex/*", self._answer)

    def add(self, kind, name, **fields):
        entity = {"id": f"{_SITE}{_LETTERS[kind]}{next(self._numbers)}", "display_name": name}
        self.entities[kind].append(entity | fields)
        return self.entities[kind][-1]

    def add_work(
        self, title, date, *, abstract="", doi="", authors=(), topics=(), cites=(), **fields
    ):
        """Authors are entities or names, and bring their `last_known_institutions`.

        `journal` is an entity, and `copies` are the addresses of other versions.
        """
        people = [{"display_name": one} if isinstance(one, str) else one for one in authors]
        index = {}
        for place, word in enumerate(abstract.split()):
            index.setdefault(word, []).append(place)
        link = f"https://doi.org/{doi}" if doi else None
        main = {"landing_page_url": link, "pdf_url": None, "source": fields.pop("journal", None)}
        work = {
            "title": title,
            "doi": link,
            "type": "article",
            "publication_date": str(date),
            "abstract_inverted_index": index or None,
            "authorships": [
                {"author": one, "institutions": one.get("last_known_institutions", [])}
                for one in people
            ],
            "primary_location": main,
            "best_oa_location": None,
            "locations": [main, *({"landing_page_url": url} for url in fields.pop("copies", ()))],
            "primary_topic": topics[0] if topics else None,
            "topics": list(topics),
            "referenced_works": [cited["id"] for cited in cites],
            "cited_by_count": 0,
            "is_retracted": False,
            "is_paratext": False,
        }
        return self.add("works", title, **work | fields)

    def _answer(self, request):
        self.requests.append(request)
        sent = request.headers.get("authorization")
        if sent and sent != f"Bearer {self.key}":
            return _error(401, "Invalid API key")
        if unknown := request.query.keys() - _PARAMETERS:
            return _error(400, f"{unknown.pop()} is not a valid parameter")
        kind, _, name = request.path.removeprefix("/openalex/").partition("/")
        if name:
            return self._one(kind, name, request.query)
        cost = 10 if "search" in request.query else 1
        if self.spent + cost > self.budget:
            return _error(429, "Insufficient budget", {"Retry-After": "30000"})
        self.spent += cost
        return self._list(kind, request.query)

    def _one(self, kind, name, query):
        scheme, _, value = name.partition(":")
        field, value = (scheme, value) if value else ("id", name)
        for entity in self.entities.get(kind, ()):
            if _plain(value) in _values(entity, field):
                return json.dumps(_selected(entity, query))
        return Reply("<!doctype html><title>404 Not Found</title>", 404)

    def _list(self, kind, query):
        found, size = self.entities[kind], int(query.get("per_page", 25))
        if not 1 <= size <= 100:
            return _error(400, "per_page must be between 1 and 100")
        for field, value in _CONDITION.findall(query.get("filter", "")):
            if field in _PAID:
                return _error(403, "This filter needs a paid plan")
            if field not in _FILTERS and not field.endswith("_publication_date"):
                return _error(400, f"{field} is not a valid field")
            if value.count("|") >= 100:
                return _error(400, "Maximum number of values exceeded")
            found = [entity for entity in found if _matches(entity, field, value.strip('"'))]
        wanted = _stems(query.get("search", ""))
        found = [entity for entity in found if wanted <= _stems(_text(entity))]
        field, _, direction = query.get("sort", "").partition(":")
        if field and field != "relevance_score":
            found = sorted(found, key=lambda entity: entity[field], reverse=direction == "desc")
        start = int(query.get("cursor", "*").removeprefix("after=").replace("*", "0"))
        rows = [_selected(entity, query) for entity in found[start : start + size]]
        # Even the last page with results has a cursor, which leads to an empty one.
        following = f"after={start + size}" if rows and "cursor" in query else None
        meta = {"count": len(found), "per_page": size, "next_cursor": following}
        return json.dumps({"meta": meta, "results": rows, "group_by": []})


def _error(status, message, headers=None):
    return Reply(json.dumps({"error": message, "message": message}), status, headers or {})


def _matches(entity, field, value):
    if field == "from_publication_date":
        return entity["publication_date"] >= value
    if field == "to_publication_date":
        return entity["publication_date"] <= value
    wanted = {_plain(one) for one in value.removeprefix("!").split("|")}
    return bool(wanted & _values(entity, _PATHS.get(field, field))) != value.startswith("!")


def _values(entity, path):
    found = [entity]
    for step in path.split("."):
        inner = [one.get(step) for one in found]
        found = [item for one in inner for item in (one if isinstance(one, list) else [one])]
        found = [item for item in found if item is not None]
    return set(map(_plain, found))


def _plain(value):
    return re.sub(r"https://(?:openalex|doi|orcid|ror)\.org/", "", str(value)).lower()


def _text(entity):
    parts = (entity.get(field) or () for field in ("abstract_inverted_index", "keywords"))
    return " ".join([entity["display_name"] or "", *(word for part in parts for word in part)])


def _stems(text):
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}


def _selected(entity, query):
    fields = query["select"].split(",") if "select" in query else entity
    return {field: entity.get(field) for field in fields}
