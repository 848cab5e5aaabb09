import csv
import datetime as dt
import gzip
import io
import json
import sys

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from papertide import Library, PapertideError
from papertide.core import files
from papertide.core.config import Settings
from papertide.core.records.kinds import KINDS
from papertide.core.rows import ROW_LIMIT
from papertide.graph import (
    Category,
    Citation,
    Figure,
    Paragraph,
    Review,
    Submission,
    Version,
    VersionCategory,
)
from papertide.graph.exchange import table_files
from papertide.graph.exchange.catalogue import LAYOUTS

CITATIONS = "id,citing_arxiv_id,cited_arxiv_id,bib_title,bib_key\n"


@pytest.fixture
def other(tmp_path):
    with Library(tmp_path / "other", settings=Settings(offline=True)) as library:
        yield library.graph


@pytest.fixture
def load(graph, tmp_path):
    def load(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return graph.import_files(tmp_path / name)

    return load


def read(path):
    csv.field_size_limit(ROW_LIMIT)
    text = path.read_bytes().decode()
    return (
        json.loads(text) if path.suffix == ".json" else list(csv.DictReader(io.StringIO(text, "")))
    )


def contents(folder):
    """CSV cannot tell null from empty."""
    return {
        path.name: sorted(repr(row).replace("None", "''") for row in read(path))
        for path in folder.iterdir()
    }


@pytest.mark.parametrize("format", ["csv", "json", "parquet"])
def test_all_26_tables_survive_a_round_trip(filled, other, tmp_path, format):
    filled.update(Version("2403.00001v1"), research_question="When is high tide?")
    filled.update(filled.node("revisions:E2"), categories=("Development", "Concision"))
    filled.insert(Category("cs.CL"), VersionCategory("2403.00001v1", "cs.CL"))
    filled.insert(Paragraph("E1/p0", "E1", 0, "=1+1\r\nends"))
    counts = filled.export(tmp_path / "out", format)
    assert (len(counts), all(counts.values())) == (26, True)
    assert other.import_files(tmp_path / "out").problems == []
    filled.export(tmp_path / "first", "json")
    other.export(tmp_path / "second", "json")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")

    assert other.get(Review, "A1").parent_id == "R1"
    assert other.get(Review, "R1").normalised_score == filled.get(Review, "R1").normalised_score
    assert other.get(Submission, "F1").paper_id == "2403.00001"
    assert len(other.neighbours("2403.00001v1", 2).of(Figure)) == 1
    assert other.import_files(tmp_path / "out").added == 0
    before = filled.stats()
    filled.import_files(tmp_path / "out")
    assert filled.stats() == before


@pytest.mark.parametrize("format", ["csv", "json", "parquet"])
def test_native_tables_keep_every_field(filled, other, tmp_path, format):
    filled.export(tmp_path / "out", format, native=True)
    assert other.import_files(tmp_path / "out").problems == []
    for kind in KINDS.values():
        assert list(other.find(kind.record)) == list(filled.find(kind.record))


def test_an_export_as_of_a_date_holds_nothing_later(filled, tmp_path):
    filled.as_of(dt.date(2024, 10, 6)).export(tmp_path / "out", "json")
    tables, reviews = contents(tmp_path / "out"), read(tmp_path / "out/openreview_reviews.json")
    assert [row["review_openreview_id"] for row in reviews] == ["R1"]
    assert not any(word in repr(tables) for word in ("ferries", "Accept", "ten ports"))
    assert read(tmp_path / "out/openreview_authors.json") == []
    assert read(tmp_path / "out/openreview_papers_authors.json") == []


@pytest.mark.parametrize("format", ["csv", "json"])
def test_researcharcades_examples_come_out_as_they_went_in(any_graph, real_data, tmp_path, format):
    examples = real_data / f"reviews/arcade-format/{format}_data"
    tally = any_graph.import_files(examples)
    any_graph.export(tmp_path / "out", format)
    lost = 0
    for path in examples.iterdir():
        given, written = read(path), read(tmp_path / "out" / path.name)
        ins, outs = (
            {
                tuple(str(row[name]).removesuffix(".0").replace("None", "") for name in given[0])
                for row in rows
            }
            for rows in (given, written)
        )
        assert outs <= ins
        lost += len(ins - outs)
    assert lost == tally.failed <= 1


def test_ids_stay_text_and_float_damage_is_mended_inside(graph, load, tmp_path):
    load("arxiv_citations.csv", CITATIONS + "1.0,2501.00010,705.4485,A,a\n2,1802.0348,,B,b\n")
    found = [(row.id, row.version_id, row.arxiv_id) for row in graph.find(Citation)]
    assert found == [("2", "1802.03480", ""), ("1", "2501.00010", "0705.4485")]
    load("arxiv_figures.json", '[{"id": 1, "paper_arxiv_id": 2501.00010}]')
    assert graph.get(Figure, "1").version_id == "2501.00010"

    graph.update(Citation("2"), version_id="2501.00010")
    assert graph.export(tmp_path / "out")["arxiv_papers"] == 0
    written = read(tmp_path / "out/arxiv_citations.csv")
    assert {row["citing_arxiv_id"] for row in written} == {"2501.00010"}
    assert written[0]["cited_arxiv_id"] == "705.4485"


def test_bad_rows_are_named_by_file_and_line_and_the_rest_go_in(graph, load):
    rows = [
        '1,2501.00001,,"Two\nlines",a',
        "2,,,No paper,b",
        "3,2501.00001,,Too,many,cells",
        "1,2501.00002,,Another paper's id,c",
        "4.1E+17,2501.00001,,Rounded,d",
        "5,2501.00001,,Good,e",
        '6,2501.00001,,"Cut sho',
    ]
    tally = load("arxiv_citations.csv", CITATIONS + "\n".join(rows))
    assert [row.key for row in graph.find(Citation)] == ["a", "e"]
    places = sorted(problem.partition("arxiv_citations.csv, ")[2][:6] for problem in tally.problems)
    assert places == ["line 4", "line 5", "line 6", "line 7", "line 9"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"sep=;\nMy citations\n\n{text.replace(',', ';')}\n;;;;\n".encode(),
        lambda text: text.replace("bib_title", " Bib Title ").replace("\n", ",extra\n").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_csv_as_people_save_it(graph, load, save):
    assert load("arxiv_citations.csv", save(CITATIONS + "1,2501.00010,,Marée,a\n")).problems == []
    assert graph.get(Citation, "1").title == "Marée"


@pytest.mark.parametrize(
    ("name", "content", "cause", "added"),
    [
        ("arxiv_citations.csv", "id,title\n1,A\n", "column citing_arxiv_id", 0),
        ("arxiv_citations.csv", "", "is empty", 0),
        ("arxiv_categories.json", '[{"name": "cs.CL"}, {"name": "cs', "not valid JSON near", 1),
        ("arxiv_categories.json", "name\ncs.CL\n", "no JSON array", 0),
        ("arxiv_categories.jsonl", '{"name": "cs.CL"}\n{"name\n', "line 2", 1),
        ("arxiv_categories.parquet", "PAR1", "not a whole Parquet", 0),
        ("openreview_reviews.csv", "review_openreview_id,time\nr,3/4/2024\n", "one time", 0),
        ("openreview_reviews.csv", "review_openreview_id,content\nr,exit()\n", "neither JSON", 0),
        ("versions.csv", "id,paper_id\nv,2501.00010\nw,\n", "not among the papers", 1),
        ("mine.csv", "id\n1\n", "--table", 0),
    ],
)
def test_a_bad_file_names_its_cause(load, name, content, cause, added):
    tally = load(name, content)
    assert (cause in tally.problems[0], tally.added) == (True, added), tally.problems


def test_a_large_file_is_streamed(graph, load, monkeypatch):
    monkeypatch.setattr(files, "HEAD_LIMIT", 100)
    rows = [{"name": f"marée {number}"} for number in range(2_500)]
    assert load("arxiv_categories.json", json.dumps(rows, ensure_ascii=False)).added == 2_500
    latin = "\n".join(["name", *(row["name"] for row in rows)]).encode("latin-1")
    tally = load("arxiv_categories.csv", latin)
    assert (tally.problems, tally.added) == ([], 0)  # The same names, accents and all.


@given(st.text("'=+-@\t\r\n a\",", min_size=1))
def test_no_cell_is_a_formula_and_each_reads_back(tmp_path_factory, text):
    layout, path = LAYOUTS["arxiv_categories"], tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", newline="") as file:
        table_files.write_csv(file, layout, [["1", "cs.CL", text]])
    assert not read(path)[0]["description"].lstrip(" ").startswith(tuple("=+-@\t\r"))
    [(_, row)] = table_files.read_csv(path, layout)
    assert row["description"] == text


def test_parquet_without_its_extra_says_how_to_install_it(graph, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(PapertideError, match=r"\[parquet\]"):
        graph.export(tmp_path / "out", "parquet")
    assert list((tmp_path / "out").iterdir()) == []


def test_parquet_has_real_times_and_lists_and_is_still_read_with_text(graph, fill, other, tmp_path):
    names = ["submissions", "paragraphs", "arxiv_papers", "arxiv_citations", "openreview_reviews"]
    fill(graph).export(tmp_path / "out", "parquet", tables=names)
    rows = {
        name: parquet.read_table(tmp_path / f"out/{name}.parquet").to_pylist() for name in names
    }
    assert rows["submissions"][0]["time"] == graph.get(Submission, "F1").time
    assert rows["paragraphs"][1]["mentions"][0]["key"] == "moon"
    assert type(rows["arxiv_papers"][0]["submit_date"]) is dt.date
    assert rows["arxiv_citations"][0]["citing_sections"] == ["Introduction"]
    assert rows["openreview_reviews"][0]["time"].utcoffset() == dt.timedelta(0)
    assert str(other.frame(Review)["time"].dtype) == "datetime64[us, UTC]"

    row = {"id": "S", "keywords": '["tides"]', "time": "2024-10-01T00:00:00+00:00"}
    parquet.write_table(pyarrow.Table.from_pylist([row]), tmp_path / "submissions.parquet")
    other.import_files(tmp_path / "submissions.parquet")
    stored = other.get(Submission, "S")
    assert (stored.keywords, stored.time.isoformat()) == (("tides",), row["time"])


def test_an_imported_text_that_is_edited_is_exported_and_not_read_again(graph, tmp_path):
    def bring(id, content):
        path = tmp_path / "arxiv_paragraphs.csv"
        header = "id,paragraph_id,content,paper_arxiv_id,paper_section\n"
        path.write_text(f"{header}{id},{id},{content},2403.00001,Tides\n")
        graph.import_files(path)

    bring(1, r"Tides \emph{rise}.")
    assert graph.get(Paragraph, "1").text == "Tides rise."
    edited = graph.update(Paragraph("1"), text="50% of tides fall.")
    bring(2, r"Winds \emph{blow}.")
    assert [row.text for row in graph.find(Paragraph)] == [edited.text, "Winds blow."]
    assert list(graph.frame("arxiv_paragraphs").content) == [edited.text, r"Winds \emph{blow}."]
