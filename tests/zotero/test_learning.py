"""Connecting a library, and what it teaches."""

import datetime as dt
import gzip
import json
from dataclasses import replace

import pytest
from loopback import Reply
from world import date, on, subject_of
from zotero_server import GROUP, KEY, as_item

from papertide import InputError, NotFoundError, ServiceError
from papertide.app.zotero import syncing
from papertide.sources.zotero import client
from papertide.sources.zotero.items import read_collections, read_item

every_kind = pytest.mark.parametrize("server", ["web", "local 7", "local 10"], indirect=True)


def picks(reader):
    return {pick.paper: pick for pick in reader.profile().picks()}


def by_direction(reader):
    return {one.name: {pick.paper for pick in one.picks} for one in reader.profile().directions}


def ids(papers):
    return {paper.id for paper in papers}


@every_kind
def test_the_library_keeps_teaching(server, zotero, reader):
    assert {(id, pick.day) for id, pick in picks(reader).items()} == {
        (paper.id, dt.date(2026, 1, 15)) for paper in on("codes", 10)
    }
    new, today = on("codes", 11)[0], on("codes", 0)[0]
    server.add(as_item(new, "2026-02-20"))
    # Under a DOI, as its journal has it.
    server.add({"itemType": "journalArticle", "title": today.title, "DOI": "10.1234/x"})
    server.edit(server.first[0], deleted=1)
    server.delete(server.first[1])
    done = zotero.sync()
    assert (done.added, done.withdrawn) == (2, 2)
    assert (picks(reader)[new.id].kind, picks(reader)[new.id].day) == ("read", dt.date(2026, 2, 20))
    assert not ids(on("codes", 10)[:2]) & set(picks(reader))
    assert set(reader.digest(date(0)).ids()) >= ids(on("codes", 0)[1:3])
    assert today.id not in reader.digest(date(0)).ids()

    server.edit(server.first[0], deleted=0)
    assert zotero.sync().added == 1
    assert on("codes", 10)[0].id in picks(reader)
    assert zotero.sync().words == "Nothing has changed"
    assert server.written == []


def test_a_sync_is_not_what_undo_takes_back(server, zotero, reader):
    reader.digest(date(0))
    reader.feedback("1")
    server.add(as_item(new := on("codes", 11)[0]))
    zotero.sync()
    assert reader.undo() == "“1”"
    assert new.id in picks(reader)


def test_collections_are_interests(server, library):
    thesis = server.add_collection("Thesis")
    sky, ice = server.add_collection("Sky", thesis), server.add_collection("Ice")
    bursts = [server.add(as_item(paper), sky) for paper in on("bursts", 10)]
    for paper in on("glaciers", 10):
        server.add(as_item(paper), ice)
    zotero = library.zotero()
    with pytest.raises(NotFoundError, match="It has “Ice”, “Thesis”, “Thesis/Sky”"):
        zotero.connect(KEY, interests=["Theses"])
    assert library.readers() == []
    zotero.connect(KEY, interests=["thesis"])
    reader = library.reader()
    assert by_direction(reader) == {"Thesis": ids(on("bursts", 10))}
    assert "astro-ph.HE" in reader.profile().categories
    assert subject_of(reader.digest(date(0)).entries[0].paper) == "bursts"

    # Where the reader files a paper outweighs what it seems to be about.
    server.add(as_item(odd := on("markets", 10)[0], "2026-03-02"), sky)
    server.edit(bursts[0], collections=[ice])
    zotero.choose(interests=["Thesis", "Ice"])
    assert by_direction(reader) == {
        "Thesis": ids([*on("bursts", 10)[1:], odd]),
        "Ice": ids([*on("glaciers", 10), on("bursts", 10)[0]]),
    }
    server.delete(ice)
    zotero.sync()
    assert list(by_direction(reader)) == ["Thesis"]
    reader.add("direction", "auction design")
    reader.remove("direction", "Thesis")
    zotero.sync()
    assert (list(by_direction(reader)), zotero.status().interests) == (["auction design"], ())


def test_a_collection_takes_the_place_of_the_subject_that_was_found_in_it(server, zotero, reader):
    mine = server.add_collection("Chapter 2")
    for key in server.first:
        server.edit(key, collections=[mine])
    zotero.choose(interests=["Chapter 2"])
    assert by_direction(reader) == {"Chapter 2": ids(on("codes", 10))}


def test_a_collection_is_followed_by_its_subject_and_not_by_its_name(server, library):
    mine = server.add_collection("Secret grant")
    for place in ("Flanders", "Tuscany", "Castile", "Saxony"):
        item = {"itemType": "journalArticle", "publicationTitle": "Past Times"}
        server.add(item | {"title": f"Medieval guilds and urban politics in {place}"}, mine)
    library.zotero().connect(KEY, interests=["Secret grant"])
    profile = library.reader().profile()
    assert [direction.name for direction in profile.directions] == ["Secret grant"]
    assert profile.subscriptions
    assert "secret" not in repr([profile.subscriptions, server.loopback.requests]).lower().replace(
        KEY.lower(), ""
    )


def test_an_unchanged_library_costs_one_request(server, zotero, reader, library):
    zotero.choose(send_to="Inbox")
    server.loopback.requests.clear()
    library.delivery.daily()
    assert len(server.requests) == 1


@pytest.mark.parametrize("server", ["web", "local 10"], indirect=True)
def test_a_first_reading_that_is_cut_short_goes_on(server, library, monkeypatch):
    monkeypatch.setattr(syncing, "PATIENCE", 0)
    for size in ("_WEB_PAGE", "_LOCAL_PAGE"):
        monkeypatch.setattr(client, size, 4)
    server.add(as_item(trashed := on("codes", 0)[0], "2020-01-01") | {"deleted": 1})
    zotero = library.zotero()
    assert "4 papers and 0 PDFs so far" in zotero.connect(server.key).papers_in_words
    server.delete(server.first[0])
    zotero.sync()
    assert {id: pick.kind for id, pick in picks(library.reader()).items()} == dict.fromkeys(
        ids(on("codes", 10)[1:]), "seed"
    )
    library.reader().judge(trashed.id, "selected")
    assert zotero.sync(dry_run=True).writes == ()


def test_no_item_is_missed_when_the_library_changes_between_pages(
    server, zotero, reader, monkeypatch
):
    monkeypatch.setattr(client, "_WEB_PAGE", 2)
    keys = [server.add(as_item(paper)) for paper in on("codes", 11)]

    def delete_once(request, answer):
        if request.query.get("start") == "2" and keys[0] in server.items:
            server.delete(keys[0])
        return answer()

    server.around = delete_once
    assert zotero.sync().added == 5
    assert ids(on("codes", 11)) & set(picks(reader)) == ids(on("codes", 11)[1:])


@pytest.mark.parametrize("server", ["local 10"], indirect=True)
def test_another_database_withdraws_nothing(server, zotero, reader):
    server.items.clear()
    server.server_id, server.version = "secondDatabase", 0
    server.add(as_item(on("codes", 11)[0]))
    assert zotero.sync().withdrawn == 0
    assert (zotero.status().papers, len(picks(reader))) == (1, 7)


def test_a_group_is_found_by_its_name(server, library):
    server.library = f"groups/{GROUP}"
    with pytest.raises(NotFoundError, match="Your groups: “Tide Lab”"):
        library.zotero().connect(KEY, group="Moon Lab")
    status = library.zotero().connect(KEY, group="tide lab")
    assert (status.library, status.papers) == ("the group Tide Lab, at zotero.org", 6)


@pytest.mark.parametrize("server", ["local 7"], indirect=True)
def test_a_refusal_to_connect_says_what_to_do(server, library):
    server.is_enabled = False
    with pytest.raises(ServiceError, match="Allow other applications"):
        library.zotero().connect()
    with pytest.raises(InputError, match="only letters and digits"):
        library.zotero().connect("my key")
    server.loopback.__exit__()
    with pytest.raises(ServiceError, match=r"not seem to be running\. Start it"):
        library.zotero().connect()
    assert library.readers() == []


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply("Invalid key", 403), "refused the key"),
        (Reply(status=429, headers={"Retry-After": "600"}), "wait of 600 s"),
        (Reply("<!doctype html><html>"), "web page"),
        (Reply('{"items": 1}'), "no use"),
    ],
)
def test_a_failure_sinks_no_digest_and_is_on_record(server, library, zotero, reply, said):
    server.around = lambda *_: reply
    [run] = library.delivery.daily()
    assert run.digest == date(1)
    assert any(said in problem for problem in run.problems)
    faults = [one for one in library.delivery.health("default") if one.area == "zotero"]
    assert [(one.state, said in one.text) for one in faults] == [("fault", True)]
    assert zotero.status().papers == 6


def test_a_backoff_is_kept_across_runs(server, zotero):
    server.around = lambda _, answer: replace(answer(), headers={"Backoff": "300"})
    zotero.sync()
    asked = len(server.requests)
    with pytest.raises(ServiceError, match="asks for a wait"):
        zotero.sync()
    assert len(server.requests) == asked


def test_odd_items_sink_no_others(server, zotero):
    server.add({"itemType": "book", "title": ["x"], "creators": 7, "tags": None, "extra": {}})
    server.add({"itemType": "note", "note": "<p>Mine</p>"})
    server.add({"itemType": "book", "title": "Tides \ud800\x00", "dateAdded": "9999-12-31T23:59Z"})
    assert zotero.sync().added == 1


@pytest.mark.parametrize("server", ["web", "local 7"], indirect=True)
def test_an_attached_pdf_is_read_for_its_reader_alone(
    server, library, make_pdf, tmp_path, monkeypatch
):
    monkeypatch.setattr("papertide.app.questions._FETCHED", 0)  # However low a search ranks it.
    title, said = "Mussel beds of the outer harbour", "We counted mussels on forty piers in May."
    item = {"itemType": "journalArticle", "title": title}
    item |= {"DOI": "10.1234/mussels"} if server.kind == "web" else {}
    parent = server.add(item)
    for heading, text in (("Supplementary tables", "Pier one."), (title, said)):
        page = [(72, 80, heading, 18, "bold"), (72, 160, "1 Method", 12, "bold")]
        page += [(72, 190 + 12 * line, f"{text} It rained on day {line}.") for line in range(9)]
        server.attach(parent, make_pdf(page), tmp_path)
    library.zotero("ada").connect(server.key)
    ada, bo = library.reader("ada"), library.start("glacier melt", name="bo")
    answer = library.ask("On how many piers were mussels counted?", reader=ada)
    assert said in answer.evidence[0].quote
    assert ada.report(answer.evidence[0].paper).basis == "pdf"
    with pytest.raises(NotFoundError):
        bo.report(answer.evidence[0].paper)


def test_a_file_that_zotero_org_lacks_is_explained(server, library, tmp_path):
    parent = server.add({"itemType": "book", "title": "Mussel beds", "DOI": "10.1234/mussels"})
    del server.files[server.attach(parent, b"", tmp_path)]
    library.zotero().connect(KEY)
    with pytest.raises(NotFoundError, match="kept on WebDAV"):
        library.reader().report("10.1234/mussels")


def test_other_readers_find_only_what_is_published(server, library):
    for number, fields in enumerate(
        [
            {"itemType": "webpage", "websiteTitle": "Our editor", "url": "https://example.org/k"},
            {"itemType": "report", "institution": "Tide Institute"},
            {"itemType": "thesis", "university": "Tide University"},
            {"itemType": "manuscript"},
            {"itemType": "book", "publisher": "Tide Press"},
        ]
    ):
        server.add(fields | {"title": f"The silver eel, part {number}"})
    library.zotero("ada").connect(KEY)
    library.start("glacier melt", name="bo")
    found = [library.seen_by(name).search('"silver eel"') for name in ("ada", "bo")]
    assert (len(found[0]), [hit.paper.venue for hit in found[1]]) == (5, ["Tide Press"])


def test_recorded_replies_are_read(real_data):
    with gzip.open(real_data / "streams/wire/more/zotero.jsonl.gz") as lines:
        replies = {row["path"].split("/")[-1]: row["body"] for row in map(json.loads, lines)}
    now = dt.datetime(2026, 12, 1, tzinfo=dt.UTC)
    found = [read_item(one, now) for one in json.loads(replies["items_doc.json"])]
    assert len(found) == 20
    assert all(item.added and not item.is_trashed for item, _ in found)
    _, book = read_item(json.loads(replies["item_doc.json"]), now)
    assert (book.authors, book.date.year) == (("Institute of Physics (Great Britain)",), 1993)
    paths = [one.path for one in read_collections(json.loads(replies["collections_doc.json"]))]
    assert len(paths) == 15
    assert any("/" in path for path in paths)
