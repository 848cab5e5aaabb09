"""A Zotero library on loopback, as its web API, or the local API of version 7 or 10, serves it.

It keeps the documented contract: paging, versions, limits, conflicts and errors. What a test does
through `add`, `edit` and `delete` stands for the reader at work in Zotero.
"""

import json
import threading
from contextlib import contextmanager
from copy import deepcopy
from itertools import count

from loopback import Loopback, Reply

KEY, USER, GROUP = "P9sEcrEtKey0123456789abc", 475, 9001
_LETTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_COMMON = {"key", "version", "itemType", "tags", "collections", "relations"}
_WORK = {"title", "creators", "abstractNote", "date", "DOI", "url", "extra"}
_FIELDS = {
    "preprint": _WORK | {"repository", "archiveID"},
    "journalArticle": _WORK | {"publicationTitle"},
    "note": {"note", "parentItem"},
}


def as_item(paper, added="2026-01-15"):
    creators = (name.rpartition(" ") for name in paper.authors)
    return {
        "itemType": "preprint",
        "title": paper.title,
        "abstractNote": paper.abstract,
        "creators": [
            {"creatorType": "author", "firstName": given, "lastName": family}
            for given, _, family in creators
        ],
        "repository": "arXiv",
        "archiveID": f"arXiv:{paper.id}",
        "extra": f"arXiv:{paper.id} [{paper.categories[0]}]",
        "date": str(paper.date),
        "dateAdded": f"{added}T12:00:00Z",
    }


@contextmanager
def serving(kind="web"):
    with Loopback() as loopback:
        yield ZoteroServer(loopback, kind)


class ZoteroServer:
    def __init__(self, loopback, kind):
        """`kind` is "web", "local 7" or "local 10"."""
        self.loopback, self.kind = loopback, kind
        self.version, self.server_id = 0, "firstDatabase"
        self.items, self.collections, self.deleted, self.files = {}, {}, {}, {}
        self.library = f"users/{USER}" if kind == "web" else "users/0"
        self.may_write, self.is_enabled, self.consent = True, True, "always"
        self.dialogs, self.written = 0, []
        self.around = lambda request, answer: answer()
        """Where a test puts its faults."""
        self._keys, self._local_keys, self._lock = count(), {}, threading.RLock()
        self._listed = None, []
        self._prefix = "/zotero/" if kind == "web" else "/zotero-local/"
        loopback.on(f"{self._prefix}*", self._serve)

    @property
    def key(self):
        return KEY if self.kind == "web" else ""

    @property
    def requests(self):
        return [one for one in self.loopback.requests if one.path.startswith(self._prefix)]

    def works(self):
        return {key: one for key, one in self.items.items() if "creators" in one}

    def notes(self):
        return [one for one in self.items.values() if one["itemType"] == "note"]

    # The reader

    def add(self, data, *collections):
        data = {"tags": [], "relations": {}, "dateAdded": "2026-01-15T12:00:00Z"} | data
        return self._save(self.items, self._new_key(), data | {"collections": list(collections)})

    def attach(self, parent, pdf, folder):
        data = {"itemType": "attachment", "linkMode": "imported_file", "parentItem": parent}
        key = self.add(data | {"contentType": "application/pdf", "title": "Full Text PDF"})
        self.files[key] = folder / f"{key} full text.pdf"
        self.files[key].write_bytes(pdf)
        return key

    def add_collection(self, name, parent=False):
        data = {"name": name, "parentCollection": parent}
        return self._save(self.collections, self._new_key(), data)

    def edit(self, key, **fields):
        self._save(self.items if key in self.items else self.collections, key, fields)

    def delete(self, key):
        for child in [each for each, one in self.items.items() if one.get("parentItem") == key]:
            self.delete(child)
        self.version += 1
        self.deleted[key] = self.version
        (self.items if key in self.items else self.collections).pop(key)

    def _new_key(self):
        number = next(self._keys)
        return "".join(_LETTERS[number // 33**place % 33] for place in range(8))

    def _save(self, objects, key, fields, version=None):
        self.version = version or self.version + 1
        self.deleted.pop(key, None)
        own = {"key": key, "version": 0 if self.kind == "local 7" else self.version}
        objects[key] = objects.get(key, {}) | deepcopy(fields) | own
        return key

    # The API

    def _serve(self, request):
        with self._lock:
            return self.around(request, lambda: self._answer(request))

    def _answer(self, request):
        path = request.path.removeprefix(self._prefix)
        if request.method not in ("GET", "POST") or request.headers["zotero-api-version"] != "3":
            return self._reply("Not supported", 400)
        if not self.is_enabled:
            return self._reply("Local API is not enabled", 403)
        if self.kind == "web" and request.headers.get("zotero-api-key") != KEY:
            return self._reply("Invalid key", 403)
        if path == "keys/current" and self.kind == "web":
            return self._reply({"key": KEY, "userID": USER, "username": "ada"})
        if path.startswith("users/") and path.endswith("/groups"):
            return self._page(request, [{"id": GROUP, "name": "Tide Lab"}])
        if request.method == "POST":
            return self._post(request, path)
        if not path.startswith(f"{self.library}/"):
            return self._reply("Forbidden", 403 if self.kind == "web" else 404)
        return self._get(request, path.split("/")[2:])

    def _get(self, request, parts):
        since = int(request.query.get("since", -1))
        match parts:
            case ["collections"]:
                return self._page(request, list(self.collections.values()))
            case ["items"]:
                return self._items(request, since)
            case ["deleted"] if self.kind == "web":
                return self._reply({"items": [k for k, at in self.deleted.items() if at > since]})
            case ["items", key, "file"] if key in self.files and self.kind == "web":
                self.loopback.on(f"/storage/{key}", self.files[key].read_bytes())
                return Reply(status=302, headers={"Location": f"/storage/{key}"})
            case ["items", key, "file", "view", "url"] if key in self.files and self.kind != "web":
                return self._reply(self.files[key].as_uri())
        return self._reply("Not found", 404)

    def _items(self, request, since):
        query, known = request.query, request.headers.get("if-modified-since-version")
        if known and int(known) >= self._shown_version():
            return self._reply("", 304)
        if self._listed[0] != self.version:
            newest = sorted(self.items.values(), key=lambda one: one["dateAdded"], reverse=True)
            self._listed = self.version, newest
        found = self._listed[1]
        if keys := query.get("itemKey"):
            if len(wanted := keys.split(",")) > 50:
                return self._reply("Too many keys", 400)
            found = [self.items[key] for key in wanted if key in self.items]
        # A local Zotero runs each filter as a search of its own, which knows nothing of the trash.
        hides_trash = self.kind != "web" and query.keys() & {"itemType", "itemKey"}
        with_trash = query.get("includeTrashed") == "1" and not hides_trash
        found = [
            one
            for one in found
            if one["version"] > since
            and (with_trash or not one.get("deleted"))
            and f"-{one['itemType']}" != query.get("itemType")
        ]
        if query.get("format") == "keys":
            keys = "\n".join(one["key"] for one in found)
            return self._reply(keys, headers={"Total-Results": str(len(found))})
        return self._page(request, found)

    def _page(self, request, found):
        start = int(request.query.get("start", 0))
        size = int(request.query.get("limit", 25 if self.kind == "web" else len(found)))
        shown = found[start : start + (min(size, 100) if self.kind == "web" else size)]
        names = ("id", "key", "version")
        page = [{name: one[name] for name in names if name in one} | {"data": one} for one in shown]
        return self._reply(page, headers={"Total-Results": str(len(found))})

    def _post(self, request, path):
        if self.kind == "local 7":
            return self._reply("Endpoint does not support method", 400)
        if self.kind != "web" and request.headers.get("zotero-server-id") != self.server_id:
            return self._reply("", 412 if "zotero-server-id" in request.headers else 428)
        if path == "local/authorize":
            return self._dialog()
        if self.kind != "web":
            key = request.headers.get("zotero-api-key")
            if key not in self._local_keys:
                return self._reply("Unauthorized", 401)
            if not self._local_keys[key]:
                del self._local_keys[key]
        if not self.may_write:
            return self._reply("Write access denied", 403)
        return self._write(request, self.items if path.endswith("/items") else self.collections)

    def _dialog(self):
        self.dialogs += 1
        if self.consent == "deny":
            return self._reply({"denied": True}, 403)
        key, remember = f"{KEY}{self.dialogs}", self.consent == "always"
        self._local_keys[key] = remember
        return self._reply({"key": key, "remember": remember})

    def _write(self, request, objects):
        sent, version = json.loads(request.body), self.version + 1
        if len(sent) > 50:
            return self._reply("Too many", 413)
        if int(request.headers.get("if-unmodified-since-version", self.version)) < self.version:
            return self._reply("Library has been modified", 412)
        result = {"successful": {}, "unchanged": {}, "failed": {}}
        for place, one in enumerate(sent):
            key = one.get("key") or self._new_key()
            if fault := self._fault(one, objects.get(key), objects is self.items):
                result["failed"][str(place)] = {"key": key, "code": fault[0], "message": fault[1]}
                continue
            self.written.append((deepcopy(objects.get(key)), one))
            added = {} if key in objects else {"dateAdded": "2026-03-05T09:00:00Z"}
            self._save(objects, key, one | added, version)
            result["successful"][str(place)] = {"key": key}
        return self._reply(result)

    def _fault(self, one, old, is_item):
        if "version" in one and one["version"] != (old["version"] if old else 0):
            return (412, "Item has been modified") if old else (404, "Item does not exist")
        if not is_item:
            return None
        if unknown := set(one) - _COMMON - _FIELDS.get((old or one).get("itemType"), set()):
            return 400, f"'{min(unknown)}' is not a valid field"
        if not (old or _COMMON - {"key", "version"} <= set(one)):
            return 400, "A required property is missing"
        if "parentItem" in one and one["parentItem"] not in self.items:
            return 409, "Parent item not found"
        if not set(one.get("collections", ())) <= set(self.collections):
            return 409, "Collection not found"
        return (413, "Title too long") if len(one.get("title", "")) > 1_000 else None

    def _shown_version(self):
        return 0 if self.kind == "local 7" else self.version

    def _reply(self, body, status=200, headers=()):
        own = {"Last-Modified-Version": str(self._shown_version()), **dict(headers)}
        if self.kind == "local 10":
            own["Zotero-Server-ID"] = self.server_id
        return Reply(body if isinstance(body, str) else json.dumps(body), status, own)
