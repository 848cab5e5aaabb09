"""Writing to Zotero: never a duplicate, never an overwritten edit, never a deletion."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from loopback import Reply
from world import date, on, papers_of
from zotero_server import as_item

from papertide import InputError, Paper, ServiceError
from papertide.app.reader import log_of
from papertide.app.zotero import writing
from papertide.core.http.client import HttpClient
from papertide.sources.zotero.items import new_item


@pytest.fixture(autouse=True)
def _no_full_texts(monkeypatch):
    monkeypatch.setattr("papertide.app.full_text.ingest_paper", lambda *_: None)


def select(reader, papers):
    for paper in papers:
        reader.judge(paper.id, "selected")


def titled(server, paper):
    return [one for one in server.works().values() if one["title"] == paper.title]


@pytest.mark.parametrize("server", ["web", "local 10"], indirect=True)
def test_selected_papers_go_there_once_with_their_reports(server, zotero, reader):
    reader.digest(date(0))
    new, had, trashed = on("codes", 0)[:3]
    shelf = server.add_collection("Shelf")
    own = server.add(as_item(had) | {"tags": [{"tag": "mine"}]}, shelf)
    server.add(as_item(trashed) | {"deleted": 1})
    select(reader, [new, had, trashed])
    assert zotero.sync().writes == ()
    assert zotero.choose(send_to="From Papertide").unsent == 2
    planned = zotero.sync(dry_run=True).writes
    assert server.written == []

    assert zotero.sync().writes == planned
    [target] = (key for key, one in server.collections.items() if one["name"] == "From Papertide")
    [item] = titled(server, new)
    assert (item["archiveID"], item["abstractNote"]) == (f"arXiv:{new.id}", new.abstract)
    assert (item["collections"], server.items[own]["collections"]) == ([target], [shelf, target])
    assert server.items[own]["tags"] == [{"tag": "mine"}]
    assert {note["parentItem"] for note in server.notes()} == {item["key"], own}
    assert {pick.kind for pick in reader.profile().picks() if pick.paper == new.id} == {"selected"}

    # What the reader then does there stands.
    server.edit(own, collections=[shelf])
    server.delete(server.notes()[1]["key"])
    server.edit(item["key"], deleted=1)
    server.edit(target, name="Inbox")
    written = len(server.written)
    assert (zotero.sync().withdrawn, zotero.status().send_to) == (1, "Inbox")
    assert len(server.written) == written
    assert new not in reader.reading_list()


def test_either_store_keeps_the_link(store_url, server, zotero, reader, library):
    server.add({"itemType": "manuscript", "title": "A draft on eels"})
    select(reader, on("codes", 0)[:1])
    zotero.choose(send_to="Inbox")
    assert (len(zotero.sync().writes), zotero.status().papers) == (1, 8)
    library.upkeep.delete_reader("default")
    assert library.search('"draft on eels"') == []


def test_many_papers_go_in_batches_and_a_refused_one_sinks_none(
    server, zotero, reader, monkeypatch
):
    monkeypatch.setattr(writing, "_MOST_REPORTS", 1)
    [long] = log_of(reader).home.keep([Paper("10.1234/long", "Tides " * 300, doi="10.1234/long")])
    select(reader, [long, *papers_of(0), *papers_of(1)[:20]])
    zotero.choose(send_to="Inbox")
    done = zotero.sync()
    assert (len(done.writes), len(server.works())) == (56, 62)
    assert ["Title too long" in problem for problem in done.problems] == [True]
    assert zotero.status().problems == done.problems


def test_a_collection_that_the_reader_deleted_is_not_made_again(server, zotero, reader):
    inbox = server.add_collection("Inbox")
    zotero.choose(send_to="inbox")
    server.delete(inbox)
    select(reader, on("codes", 0)[:1])
    assert "is gone from Zotero" in zotero.sync().problems[0]
    shelf = server.add_collection("Shelf")
    zotero.choose(send_to="Shelf/Inbox")
    assert len(zotero.sync().writes) == 1
    made = [(one["name"], one["parentCollection"]) for one in server.collections.values()]
    assert made == [("Shelf", False), ("Inbox", shelf)]


def test_a_key_that_may_not_write_loses_nothing(server, zotero, reader):
    select(reader, on("codes", 0)[:1])
    zotero.choose(send_to="Inbox")
    server.may_write = False
    assert "lacks the right to write" in zotero.sync().problems[0]
    server.may_write = True
    assert (len(zotero.sync().writes), zotero.status().problems) == (1, ())


@pytest.mark.parametrize("server", ["local 7"], indirect=True)
def test_a_version_that_cannot_write_is_told_how(zotero):
    with pytest.raises(InputError, match=r"version 10, or connect with a key"):
        zotero.choose(send_to="Inbox")


@pytest.mark.parametrize("server", ["local 10"], indirect=True)
def test_only_a_sync_by_hand_shows_zoteros_dialog(server, zotero, reader, library):
    first, second, third = on("codes", 0)[:3]
    server.add_collection("Inbox")
    zotero.choose(send_to="Inbox")
    select(reader, [first])
    server.consent = "deny"
    assert "did not allow" in zotero.sync().problems[0]
    server.consent = "once"
    assert [write.notes for write in zotero.sync().writes] == [True]
    select(reader, [second])
    assert "Always Allow" in library.delivery.daily()[0].problems[-1]
    assert server.dialogs == 2
    server.consent = "always"
    zotero.sync()
    select(reader, [third])
    library.delivery.daily()
    assert (server.dialogs, len(titled(server, third))) == (3, 1)


def test_names_and_journals_are_written_as_zotero_has_them():
    authors = ("Jan van der Meer", "Ada B. Quill Jr.", "The Tide Collaboration", "Plato")
    item = new_item(Paper("10.1/x", "On tides", "", authors, doi="10.1/x", venue="Eos"), "K", "C")
    assert (item["itemType"], item["publicationTitle"]) == ("journalArticle", "Eos")
    assert [one.get("lastName") for one in item["creators"]] == [
        *("van der Meer", "Quill Jr.", None, None)
    ]


def test_a_process_that_is_killed_before_the_reply_makes_no_duplicate(server, zotero, reader):
    server.add_collection("Inbox")
    zotero.choose(send_to="Inbox")
    reader.report((paper := on("codes", 0)[0]).id)

    def kill(request, answer):
        reply = answer()
        if request.method == "POST":
            process.kill()
        return reply

    server.around = kill
    process = subprocess.Popen([sys.executable, "-m", "papertide", "zotero", "sync"])
    assert process.wait() != 0
    assert zotero.sync().writes == ()
    assert (len(titled(server, paper)), len(server.notes())) == (1, 1)


class Killed(BaseException):
    """Nothing in Papertide catches it."""


class Turmoil:
    """A reader who works in Zotero between any two requests, and a network that fails."""

    def __init__(self, server, papers, seed):
        self.server, self.papers, self.chance = server, papers, random.Random(seed)
        self.shelf, self.inbox = server.add_collection("Shelf"), server.add_collection("Inbox")
        self.edited, self.discarded, self.late = {}, set(), []
        self.is_killed, self.happened = False, Counter()

    def work(self):
        server, chance = self.server, self.chance
        paper = chance.choice(self.papers)
        if not (found := titled(server, paper)):
            if paper.id not in self.discarded:
                server.add(as_item(paper), self.shelf)
            return
        key = found[0]["key"]
        notes = [note["key"] for note in server.notes() if note["parentItem"] == key]
        choices = [
            (key, {"tags": [{"tag": f"tag {server.version}"}]}),
            (key, {"abstractNote": f"In my words, {server.version}"}),
            (key, {"collections": sorted({*found[0]["collections"]} ^ {self.shelf})}),
            *((note, {"note": f"<p>Rewritten, {server.version}</p>"}) for note in notes),
        ]
        if self.inbox in found[0]["collections"]:
            choices += [(key, {"collections": [self.shelf]})] * 2
        if chance.random() < 0.1:
            self.discarded.add(paper.id)
            choices = [(key, {"deleted": 1})]
        key, fields = chance.choice(choices)
        if self.inbox in set(server.items[key]["collections"]) - set(
            fields.get("collections", [self.inbox])
        ):
            self.edited.setdefault(key, {})["was taken out"] = True
        server.edit(key, **fields)
        self.edited.setdefault(key, {}).update(fields)

    def around(self, request, answer):
        if self.chance.random() < 0.15:
            self.work()
        if self.late and self.chance.random() < 0.3:
            self.late.pop()()
        if self.chance.random() > (0.7 if request.method == "POST" else 0.04):
            return answer()
        fault = self.chance.choice(["down", "locked", "late", "500", "cut", "kill", "kill before"])
        self.happened[request.method, fault] += 1
        self.is_killed = fault.startswith("kill")
        if fault == "late":  # It is held up on its way, and arrives after later requests.
            self.late.append(answer)
        reply = answer() if fault in ("500", "cut", "kill") else Reply()
        if fault == "cut":
            return replace(reply, headers={"Content-Length": "100000"})
        return Reply(status={"down": 503, "locked": 409}.get(fault, 500))

    def check(self):
        server = self.server
        assert max(Counter(one["title"] for one in server.works().values()).values()) == 1
        assert max(Counter(note["parentItem"] for note in server.notes()).values(), default=1) == 1
        assert (len(server.collections), server.deleted) == (2, {})
        for old, sent in server.written:
            if old:
                assert set(sent) == {"key", "version", "collections"}
                assert sent["collections"] == [*old["collections"], self.inbox]
        for key, fields in self.edited.items():
            item = server.items[key]
            assert not (fields.get("was taken out") and self.inbox in item["collections"])
            for name in fields.keys() - {"was taken out", "collections"}:
                assert item[name] == fields[name]


@pytest.mark.parametrize(("server", "seed"), [("web", 1), ("local 10", 3)], indirect=["server"])
def test_interleaved_edits_faults_and_kills(server, zotero, reader, monkeypatch, seed):
    papers = [*on("codes", 0), *on("codes", 1)]
    turmoil = Turmoil(server, papers, seed)
    zotero.choose(send_to="Inbox")
    exchange = HttpClient._exchange

    def mortal(*arguments):
        reply = exchange(*arguments)
        if turmoil.is_killed:
            turmoil.is_killed = False
            raise Killed
        return reply

    monkeypatch.setattr(HttpClient, "_exchange", mortal)
    server.around = turmoil.around
    for paper in papers:
        select(reader, [paper])
        turmoil.work()
        with suppress(ServiceError, Killed):
            zotero.sync()
        turmoil.check()
    assert sum(count for (method, _), count in turmoil.happened.items() if method == "POST") > 4

    server.around = lambda _, answer: answer()
    assert zotero.sync().problems == ()
    for request in turmoil.late:
        request()
    turmoil.check()
    for paper in (paper for paper in papers if paper.id not in turmoil.discarded):
        [item] = titled(server, paper)
        assert turmoil.inbox in item["collections"] or item["key"] in turmoil.edited
        assert item["key"] in {note["parentItem"] for note in server.notes()}
    kept = [one for one in server.works().values() if not one.get("deleted")]
    assert (zotero.status().papers, zotero.status().unsent) == (len(kept), 0)
    assert not set(reader.digest(date(0)).ids()) & {p.id for p in papers} - turmoil.discarded
