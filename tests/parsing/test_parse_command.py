import json

import pytest
from typer.testing import CliRunner

from papertide.frontends.cli.commands import cli

BODY = (
    "\\section{The [bold]sea\x1b[2J}\\label{s} It rises \\cite{a}, see \\ref{s}. \\input{gone}"
    r"\begin{figure}\caption{A gauge.}\end{figure}"
    r"\begin{thebibliography}{9}\bibitem{a} A. Lee, The pull of the moon, arXiv:2001.00010."
    r"\end{thebibliography}"
)


@pytest.fixture
def run(tmp_path, article):
    path = tmp_path / "paper.tex"
    path.write_text(article(BODY))
    return lambda *options: CliRunner().invoke(cli, ["parse", str(path), *options])


def test_json_has_the_fixed_keys_and_nothing_is_stored(run, home):
    result = run("--json")
    value = json.loads(result.stdout)
    assert {"title", "abstract", "sections", "figures", "tables"} <= set(value)
    (paragraph,), (work,) = value["paragraphs"], value["references"]
    assert (paragraph["section"], paragraph["text"]) == ("The [bold]sea[2J", "It rises [1], see 1.")
    assert (paragraph["cites"], paragraph["refs"]) == (["a"], ["s"])
    assert (work["key"], work["title"], work["arxiv_id"]) == (
        "a",
        "The pull of the moon",
        "2001.00010",
    )
    assert "gone is not in the source" in result.stderr
    assert not home.exists()


def test_the_outline_shows_a_papers_text_as_text(run):
    lines = run().stdout.splitlines()
    assert lines[0] == "Tides"
    assert "1 The [bold]sea[2J (1 paragraph)" in lines
    assert "Figure 1: A gauge." in lines
    assert lines[-1] == "1 paragraph, 1 figure, 0 tables, 1 reference."
