"""The times of texts whose files do not tell them."""

import datetime as dt
import json

import pytest
from graph.conftest import NOW
from graph.samples import OPENING, TIDES, save_source, source

from papertide import Library, Paper
from papertide.graph import Revision, Version


def days(graph):
    return {row.id: (str(row.time.date()), row.estimated) for row in graph.find(Version)}


@pytest.mark.parametrize(
    ("name", "cited", "day"),
    [
        ("2303.00001v3.gz", "", "2023-03-31"),
        ("math0303001v2.gz", "", "2021-12-31"),
        ("2303.00001v3.gz", "arXiv:2306.00002, 2023", "2023-06-30"),
        ("2303.00001.gz", "arXiv:2306.00002, 2023", "2023-06-30"),
        ("2303.00001v3.gz", "Tides, 2024", "2024-12-31"),
        ("2303.00001v3.gz", "Tides, 2026", "2026-03-10"),
        ("2303.00001v3.gz", "arXiv:2906.00002, 2032", "2023-03-31"),
        ("2303.00001v1.gz", "To appear, 2024", "2023-03-31"),
        ("draft.gz", "", "2026-03-10"),
    ],
)
def test_a_text_is_no_older_than_its_id_and_what_it_cites(graph, tmp_path, name, cited, day):
    entry = rf"\bibitem{{ebb}} Eve Ash. \newblock Ebb. \newblock {cited}."
    graph.ingest(save_source(tmp_path / name, first_entry=entry))
    assert list(days(graph).values()) == [(day, True)]


def test_a_folder_is_dated_by_its_name(graph, tmp_path):
    (tmp_path / "2303.00001v3").mkdir()
    (tmp_path / "2303.00001v3/main.tex").write_text(source())
    graph.ingest(tmp_path / "2303.00001v3")
    assert graph.as_of(dt.date(2023, 3, 31)).stats()["paragraphs"] == 3
    assert graph.as_of(dt.date(2023, 3, 30)).stats()["versions"] == 0


@pytest.mark.parametrize("order", [(2, 3), (3, 2)])
def test_only_the_earliest_text_stands_for_its_paper(any_graph, tmp_path, order):
    for number in order:
        any_graph.ingest(save_source(tmp_path / f"2303.00001v{number}.gz", title=f"Ebb {number}"))
    assert [version.time for version in any_graph.versions("2303.00001")] == [
        dt.datetime(2023, 3, 31, tzinfo=dt.UTC),
        NOW,
    ]
    assert [revision.time for revision in any_graph.find(Revision)] == [NOW]


@pytest.mark.parametrize(
    ("name", "day"),
    [("2303.00001v1.gz", "03-14"), ("draft.gz", "03-14"), ("2303.00001v2.gz", "03-31")],
)
def test_an_estimate_follows_the_record_that_arrives_later(library, tmp_path, name, day):
    library.graph.ingest(save_source(tmp_path / name))
    record = {"id": "2303.00001", "title": TIDES, "authors": ["Ada Quill"]}
    (tmp_path / "2023-03-14.jsonl").write_text(json.dumps(record))
    library.import_listings(tmp_path / "2023-03-14.jsonl")
    with Library() as reopened:
        assert list(days(reopened.graph).values()) == [(f"2023-{day}", True)]


def test_a_year_in_a_readers_library_does_not_make_a_text_early(graph, tmp_path):
    graph.insert(Paper("2303.00001", TIDES, date=dt.date(2023, 1, 1), source="library"))
    graph.ingest(save_source(tmp_path / "2303.00001v1.gz"))
    assert days(graph) == {"2303.00001v1": ("2023-03-31", True)}


def test_a_given_date_replaces_an_estimate_even_if_it_is_later(graph, tmp_path):
    path = save_source(tmp_path / "2303.00001v3.gz")
    graph.ingest(path)
    graph.ingest(path, time=dt.datetime(2024, 2, 1, tzinfo=dt.UTC))
    assert days(graph) == {"2303.00001v3": ("2024-02-01", False)}


def test_a_time_that_is_set_from_python_stands(graph, tmp_path):
    graph.ingest(save_source(tmp_path / "2403.00001v2.gz"))
    time = dt.datetime(2025, 5, 5, tzinfo=dt.UTC)
    version = graph.update(graph.node("2403.00001v2"), time=time)
    graph.update(graph.node("2403.00001"), title="Retitled")
    assert graph.node(version).time == time


def test_a_stamp_dates_a_later_version(graph, tmp_path, make_pdf):
    stamp = (30, 500, "arXiv:2303.00001v2 [cs.LG] 7 Aug 2023", 20, "roman", "0 1 -1 0")
    lines = [(72, 130 + 12 * number, OPENING) for number in range(8)]
    (tmp_path / "tides.pdf").write_bytes(make_pdf([stamp, (72, 72, TIDES, 18), *lines]))
    graph.ingest(tmp_path / "tides.pdf")
    graph.ingest(save_source(tmp_path / "2303.00001v2.gz"))
    assert days(graph) == {"2303.00001v2": ("2023-08-07", False)}
    assert graph.node("2303.00001").date == dt.date(2023, 3, 31)
