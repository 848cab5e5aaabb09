import json
import subprocess
import sys

import pytest
from graph.samples import TIDES, save_source
from typer.testing import CliRunner

from papertide import InputError, ServiceError
from papertide.frontends.cli.commands import cli
from papertide.graph import Paragraph, Review


def invoke(*arguments):
    return CliRunner().invoke(cli, ["graph", *map(str, arguments)], catch_exceptions=False)


def answer(*arguments):
    return json.loads(invoke(*arguments, "--json").stdout)


def test_from_a_file_to_an_export_and_back(tmp_path):
    listed = tmp_path / "wanted.txt"
    listed.write_text(f"# Mine\n\n {save_source(tmp_path / '2403.00001v2.gz')} \n")
    assert answer("ingest", "--list", listed, "--date", "2024-5-1")["added"] == 1
    assert answer("stats", "--as-of", "2024-05-01")["paragraphs"] == 3
    assert answer("stats", "--as-of", "2024-04-30")["paragraphs"] == 0
    assert answer("export", tmp_path / "out", "--format", "json")["arxiv_paragraphs"] == 3
    assert "Added 0 records" in invoke("import", tmp_path / "out").stdout


def test_showing_commands(graph, fill):
    fill(graph)
    assert answer("show", "2403.00001")["node"]["title"] == TIDES
    assert "Accept (Poster)" in invoke("show", "F1").stdout
    assert "Accept" not in invoke("show", "F1", "--as-of", "2024-10-14").stdout
    assert "{+and ferries+}" in invoke("diff", "2403.00001").stdout
    assert [note["id"] for note in answer("diff", "F1")[0]["reviews"]] == ["R1", "A1"]
    near = answer("neighbours", "2403.00001v1/p1", "--type", "figures")
    assert [node["label"] for node in near["nodes"]][1:] == ["A gauge."]
    assert "100.0%" in invoke("trends", "coastal tide").stdout


def test_a_trend_without_papers_says_so_and_draws_nothing(tmp_path):
    assert "nothing to count" in invoke("trends", "tides", "--plot", tmp_path / "t.png").stderr
    assert not (tmp_path / "t.png").exists()


def test_stored_text_cannot_drive_the_terminal(graph):
    graph.insert(Paragraph("p", text="[red]Red\x1b[2J"), Review("-hx", "s\x1b[2J", text="Fine."))
    assert "[red]Red[2J" in invoke("show", "p").stdout
    assert "\x1b" not in invoke("show", "-hx").stdout + invoke("neighbours", "-hx").stdout


def test_failures_are_listed_and_decide_the_exit(tmp_path):
    good, bad = save_source(tmp_path / "good.gz"), tmp_path / "bad.pdf"
    bad.write_text("")
    assert invoke("ingest", good, bad).exit_code == 0
    assert invoke("ingest", good, bad, "--strict").exit_code == 1
    assert "it is empty" in answer("failures")[0]["cause"]
    with pytest.raises(InputError, match="Nothing could be added"):
        invoke("ingest", "--retry")


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (["ingest"], InputError, "Name arXiv ids"),
        (["ingest", "--category", "cs.CL"], InputError, "--from"),
        (["ingest", "2403.00001", "--to", "2024-5-1"], InputError, "--from"),
        (["ingest", "2403.00001"], ServiceError, "offline"),
        (["crawl", "--category", "cs.LC"], InputError, "Did you mean"),
        (["export", "out", "--format", "xml"], InputError, "parquet"),
    ],
)
def test_a_wrong_request_names_its_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        invoke(*arguments)


def test_the_daily_loop_does_not_load_the_graph():
    code = (
        "import sys, papertide.frontends.cli.commands, papertide.app.library; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "papertide.app.library" in loaded.split()
    assert not {"papertide.graph", "papertide.core.records.graph", "pandas"} & set(loaded.split())
