"""Every way in which one reader could meet another's manuscript."""

import datetime as dt
import gzip
import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from graph.samples import MOON, save_source, source
from release.homes import HOMES, opened, unpack
from world import date

from papertide import Library, NotFoundError, Paper
from papertide.app.search import INDEX_FILE
from papertide.core.records.events import Reading
from papertide.core.records.kinds import KINDS
from papertide.graph import Figure, Version

SECRET = "quokka"
TITLE = f"Surface codes that the {SECRET} can decode at night"
WORDING = f"The {SECRET} decoder corrects surface codes faster than any other method does"
PUBLIC = Paper(
    "2603.70001",
    "Predicting coastal tides from sparse gauges",
    "We predict tides.",
    ("Ada Quill", "Bo Reed"),
    source="arxiv",
)


@pytest.fixture
def library(store_url, library):
    return library


@pytest.fixture
def secrets(library, tmp_path, make_pdf):
    """Ann has two drafts of a manuscript, a PDF, and an unpublished revision of a public paper."""
    library.graph.insert(MOON, PUBLIC)
    ann = library.start("surface codes", name="ann")
    for opening in (f"{WORDING} today", WORDING):
        draft = ann.report(save_source(tmp_path / "draft.gz", title=TITLE, opening=opening))
    revision = tmp_path / "revision.gz"
    text = source(WORDING).replace("Bo Reed", rf"Bo Reed \and Cy {SECRET.title()}")
    revision.write_bytes(gzip.compress(text.encode()))
    assert ann.report(revision).paper.id == PUBLIC.id
    lines = [(72, 130 + 12 * row, f"{WORDING}.") for row in range(8)]
    caption = (72, 400, f"Figure 1: A {SECRET}.", 9)
    (tmp_path / "a.pdf").write_bytes(make_pdf([(72, 72, f"{TITLE} too", 18), *lines, caption]))
    scanned = ann.report(tmp_path / "a.pdf")
    assert library.search(SECRET, paragraphs=True)  # Indexed while she is the only reader.
    library.start("surface codes", name="bob", papers=[MOON.id, PUBLIC.id]).digest(date(1))
    [figure] = library.graph.find(Figure, version_id=scanned.version)
    versions = [version.id for version in library.graph.find(Version)]
    return SimpleNamespace(paper=draft.paper.id, figure=figure.id, versions=versions)


def test_no_page_and_no_route_shows_it_to_another_reader(library, secrets, connect):
    ann, bob = (
        connect("0.0.0.0", headers={"authorization": f"Bearer {library.secrets.renew(name)}"})
        for name in ("ann", "bob")
    )
    id = secrets.paper
    for path in (
        *(f"/{page}/{id}" for page in ("paper", "graph")),
        *(f"/api/{route}?paper={id}" for route in ("paper", "report", "graph")),
        *(f"/{route}?paper={id}&q=decoder" for route in ("ask", "api/ask")),
        f"/report.md?paper={id}",
        f"/figure?id={secrets.figure}",
    ):
        ann.page(path)
        assert SECRET not in bob.page(path, 404).text
    for path in (
        *(f"/{route}?q=surface+codes+decode+night" for route in ("search", "api/search", "ask")),
        "/api/search?author=Quill",
        *(f"/{route}?paper={PUBLIC.id}&q=decoder" for route in ("ask", "api/ask")),
        f"/paper/{PUBLIC.id}",
        f"/graph/{MOON.id}",
        f"/graph?title={SECRET[:-1]}",
        "/unread",
        "/api/unread",
        f"/api/graph?paper={MOON.id}",
    ):
        assert SECRET in ann.page(path).text.lower(), path
        assert SECRET not in bob.page(path).text.lower(), path
    assert SECRET not in bob.page("/search", q="quokko").text
    for action in ("select", "report", "remove-text"):
        assert bob.post(f"/api/{action}", json={"paper": id}).status_code == 404
    for version in secrets.versions:
        assert bob.post("/api/remove-text", json={"paper": version}).status_code == 404


def test_a_search_that_does_not_wait_for_the_index_shows_none_of_it(library, secrets):
    assert library.seen_by("bob").search(SECRET, paragraphs=True, quick=True) == []
    assert library.seen_by("bob").search("tides")[0].paper.id == PUBLIC.id


def test_no_command_shows_it_to_another_reader(secrets, command, tmp_path):
    for arguments in (
        ("search", "decoder corrects", "--paragraphs"),
        ("search", "surface codes decode night"),
        ("similar", MOON.id),
        ("ask", "Which decoder corrects surface codes at night?"),
        ("read", PUBLIC.id, "--no-learn"),
        ("graph", "show", MOON.id),
        ("graph", "neighbours", MOON.id, "--hops", 3),
    ):
        for name in ("ann", "bob", "default"):
            if (name, arguments[0]) != ("default", "read"):
                shown = command("--reader", name, *arguments, "--json").out
                assert (SECRET in shown.lower()) == (name == "ann"), (name, arguments)
    for name in ("ann", "bob"):
        offered = command("--reader", name, "graph", "show", SECRET[:-1], status=1).err
        assert (SECRET in offered.lower()) == (name == "ann")
    command("--reader", "bob", "graph", "export", tmp_path / "tables")
    assert not any(SECRET in file.read_text().lower() for file in (tmp_path / "tables").iterdir())


def test_no_table_of_the_graph_holds_it_for_another_reader(library, secrets):
    def rows(name):
        graph = library.seen_by(name).graph
        return {kind.name: list(graph.find(kind.record)) for kind in KINDS.values()}

    hers, his = rows("ann"), rows("bob")
    assert {name for name, found in his.items() if found} == {"papers"}
    assert hers["changes"] and hers["authors"] and hers["paragraph_citations"]
    assert len(hers["papers"]) - len(his["papers"]) == 2
    whole = library.seen_by("bob").graph.networkx()
    assert set(whole) == {f"papers:{paper.id}" for paper in his["papers"]}


def test_a_daily_run_neither_ranks_nor_reports_by_anothers_text(library, tmp_path):
    listed = {"id": PUBLIC.id, "title": PUBLIC.title, "abstract": "Surface codes predict tides."}
    day = tmp_path / f"{date(2)}.jsonl"
    day.write_text(json.dumps(listed | {"authors": PUBLIC.authors}))
    library.import_listings(day)
    library.graph.insert(MOON)
    with Library(clock=lambda: dt.datetime.combine(date(2), dt.time(9), dt.UTC)) as daily:
        ann, bob = (daily.start("coastal tides", name=name, papers=[MOON.id]) for name in "ab")
        ann.add_text(save_source(tmp_path / "revision.gz", opening=WORDING))
        daily.delivery.daily()
        cites = ["cites" in reader.why(PUBLIC.id).why.lower() for reader in (ann, bob)]
        for reader in (ann, bob):
            reader.judge(PUBLIC.id, "selected")
        daily.delivery.daily()
        bases = [reader.stored_report(PUBLIC.id).basis for reader in (ann, bob)]
    assert (cites, bases) == ([True, False], ["latex", "abstract"])


def test_one_title_makes_two_manuscripts_and_nothing_merges_into_them(library, secrets, tmp_path):
    bob = library.reader("bob")
    his = bob.report(save_source(tmp_path / "his.gz", title=TITLE))
    day = tmp_path / f"{date(4)}.jsonl"
    day.write_text(json.dumps({"id": "2603.70002", "title": TITLE, "authors": ["Ada Quill"]}))
    library.import_listings(day)
    assert len({his.paper.id, secrets.paper, bob.paper("2603.70002").id}) == 3
    assert len(library.seen_by("bob").graph.versions(his.paper.id)) == 1


def test_a_pdf_given_at_the_start_is_private(library, tmp_path):
    draft = save_source(tmp_path / "draft.gz", title=TITLE)
    [id] = library.start(name="ann", pdfs=[draft]).profile().paper_ids()
    with pytest.raises(NotFoundError):
        library.start("tides", name="bob").stored_paper(id)
    (tmp_path / "profile.json").write_text(library.reader("ann").export_profile())
    assert library.import_profile(tmp_path / "profile.json", name="cy").stored_paper(id)


def test_it_stays_private_in_a_profile_that_moves_to_another_home(library, tmp_path):
    ann = library.start(name="ann", pdfs=[save_source(tmp_path / "draft.gz", title=TITLE)])
    (tmp_path / "profile.json").write_text(ann.export_profile())
    with Library(tmp_path / "lab") as lab:
        lab.start("tides", name="bob")
        lab.import_profile(tmp_path / "profile.json", name="ann")
        assert [len(lab.seen_by(name).search(SECRET)) for name in ("ann", "bob")] == [1, 0]


def test_the_reader_setting_names_its_owner_in_any_case(library, tmp_path, monkeypatch):
    ann = library.start("surface codes", name="ann")
    monkeypatch.setenv("PAPERTIDE_READER", "ANN")
    with Library() as hers:
        draft = hers.report(save_source(tmp_path / "draft.gz", title=TITLE))
    assert ann.stored_paper(draft.paper.id).title == TITLE


def test_a_backup_has_it_and_it_goes_with_its_reader(library, secrets, tmp_path, home):
    whole = library.graph.stats()["papers"]
    assert library.seen_by("bob").upkeep.backup(tmp_path / "all.zip").papers == whole
    library.upkeep.delete_reader("ann")
    left = library.graph.stats()
    assert (left["papers"], left["versions"], left["authors"]) == (whole - 2, 0, 0)
    assert not list(home.glob("downloads/*"))
    with closing(sqlite3.connect(home / INDEX_FILE)) as index:
        assert not index.execute("SELECT * FROM texts(?)", [SECRET]).fetchall()
    assert library.search(SECRET) == []


def test_an_older_homes_manuscript_goes_to_those_who_read_it(home):
    unpack(HOMES / "0008", old := home.with_name("old"))
    with closing(sqlite3.connect(old / "papertide.db")) as store, store:
        for id in ("pt-read", "pt-ingested"):
            store.execute(
                "INSERT INTO papers (id, title, abstract, source, authors, categories, "
                "institutions, doi, url, pdf_url, comment, venue) "
                "VALUES (?, ?, ?, 'library', '[]', '[]', '[]', '', '', '', '', '')",
                (id, TITLE, WORDING),
            )
            store.execute("INSERT INTO paper_aliases VALUES (?, ?)", (id, id))
        store.execute(
            "INSERT INTO events (reader_id, day, at, body) SELECT reader_id, day, at, ? "
            "FROM events ORDER BY id DESC LIMIT 1",
            [Reading(paper="pt-read").model_dump_json()],
        )
    with opened(old) as library:
        found = {
            name: {hit.paper.id for hit in library.seen_by(name).search(SECRET)}
            for name in library.readers()
        }
        assert found == {"Zoë": {"pt-read", "pt-ingested"}, "bo": {"pt-ingested"}}
        assert library.reader("Zoë").reading_list()[-1].title == TITLE
