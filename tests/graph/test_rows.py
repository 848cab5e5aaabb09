import datetime as dt
import json
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from graph.samples import MOON

from papertide import InputError, Library, NotFoundError
from papertide.graph import (
    Citation,
    Figure,
    Paragraph,
    ParagraphFigure,
    Review,
    Section,
    Version,
)
from papertide.store.database import Database, upgrade
from papertide.store.graph.schema import metadata


def is_reflected(part, _name, kind, *_):
    """SQLAlchemy does not read the options of a key that SQLite got with an added column."""
    return kind != "foreign_key_constraint" or part.column_keys != ["work_id"]


def test_the_migrations_build_the_declared_schema(store_url):
    with closing(Database(store_url)) as database:
        upgrade(database)
        with database.reading() as connection:
            options = {"include_object": is_reflected} if store_url.startswith("sqlite") else {}
            context = MigrationContext.configure(connection, opts=options)
            assert compare_metadata(context, metadata) == []


def test_papers_of_a_store_from_before_the_graph_can_be_cited(older_store):
    with older_store("0001") as connection:
        row = {column.name: "" for column in metadata.tables["papers"].columns}
        row |= {"id": "old", "title": MOON.title, "date": None, "version": None, "authors": []}
        connection.execute(metadata.tables["papers"].insert(), row)
    with Library() as library:
        library.graph.insert(Citation("c", title=MOON.title))
        assert library.graph.get(Citation, "c").paper_id == "old"


def test_nodes_and_edges_are_inserted_read_updated_and_deleted(any_graph):
    graph = any_graph
    paragraph, figure = Paragraph("p", "v", 0, "It rises."), Figure("f", "v", images=("a.png",))
    edge = ParagraphFigure("p", "f")
    assert graph.insert(Version("v"), paragraph, figure, edge) == 4
    assert graph.insert(Paragraph("p", text="Another."), edge) == 0
    assert (graph.get(Paragraph, "p"), graph.get(Figure, "f")) == (paragraph, figure)
    assert graph.get(ParagraphFigure, "p", "f") == edge
    assert graph.update(paragraph, text="It falls.") == Paragraph("p", "v", 0, "It falls.")
    assert (graph.delete(edge), graph.delete(edge)) == (True, False)
    assert graph.get(Paragraph, "p").text == "It falls."
    with pytest.raises(NotFoundError):
        graph.update(Paragraph("absent"), text="")


def test_a_missing_parent_is_a_placeholder_until_it_arrives(any_graph):
    any_graph.insert(Paragraph("p", "v"))
    assert any_graph.get(Version, "v").placeholder
    assert any_graph.stats()["versions"] == 0
    assert any_graph.insert(Version("v", title="Tides")) == 1
    assert list(any_graph.find(Version)) == [Version("v", title="Tides")]


def test_deleting_takes_what_is_owned_and_unlinks_the_rest(filled):
    filled.delete(Section("2403.00001v2/s0"))
    assert filled.get(Paragraph, "2403.00001v2/p0").section_id is None
    filled.delete(MOON)
    assert filled.get(Citation, "2403.00001v2/c0").paper_id is None
    filled.delete(filled.node("2403.00001"))
    left = {name for name, rows in filled.stats().items() if rows}
    assert not left & {"papers", "paragraphs", "citations", "paragraph_figures", "changes"}
    assert "reviews" in left


def test_a_listed_paper_is_not_deleted(library, tmp_path):
    listing = tmp_path / "day.jsonl"
    listing.write_text(json.dumps({"id": MOON.id, "title": MOON.title, "date": "2020-01-03"}))
    library.import_listings(listing)
    with pytest.raises(InputError, match="listing"):
        library.graph.delete(MOON)
    assert library.graph.stats()["papers"] == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (Paragraph("q", position="first"), "position cannot be"),
        (Paragraph("q", position=2**70), "too large"),
        (Paragraph(""), "id must have"),
        (Review("r", score=float("nan")), "score cannot be"),
        (Version("w", paper_id="2001.99999"), "not among the papers"),
        ({"id": "q"}, "no table"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_inserted(graph, row, cause):
    with pytest.raises((InputError, NotFoundError), match=cause):
        graph.insert(Paragraph("p"), row)
    assert graph.get(Paragraph, "p") is None


def test_any_text_and_any_zone_can_be_stored(any_graph):
    noon = dt.datetime(2024, 1, 1, 14, tzinfo=dt.timezone(dt.timedelta(hours=2)))
    text = "'; DROP TABLE reviews; -- 潮 100%"
    any_graph.insert(Review("r", text=f"{text}\0", content={"odd": "\0\ud83d"}, time=noon))
    [stored] = any_graph.find(Review, text=text)
    assert (stored.time, stored.content) == (noon, {"odd": "\0?"})


def test_rows_are_found_by_one_value_or_many_in_reading_order(any_graph):
    any_graph.insert(*(Paragraph(f"p{n}", "v", n) for n in (10, 2, 1)), Paragraph("q", "w", 0))
    assert [row.id for row in any_graph.find(Paragraph, version_id="v")] == ["p1", "p2", "p10"]
    many = ["q", *map(str, range(6_000))]
    assert [row.id for row in any_graph.find(Paragraph, id=many)] == ["q"]
    with pytest.raises(InputError, match="have no 'colour'"):
        list(any_graph.find(Paragraph, colour="red"))


def test_tables_come_as_data_frames(filled):
    frame = filled.frame(Paragraph, version_id="2403.00001v1")
    assert list(frame["heading"]) == ["Introduction", "Introduction", "Method"]
    assert list(filled.frame("arxiv_papers")["arxiv_id"]) == ["2403.00001v1", "2403.00001v2"]
    assert len(filled.frame("papers")) == 2
