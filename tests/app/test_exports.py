"""The reading list as BibTeX and CSV, and dates of which only a part is known."""

import csv
import datetime as dt
import io
import shutil
import subprocess

import pytest

from papertide import Library
from papertide.app.bibtex import to_bibtex
from papertide.app.reading_list import to_csv
from papertide.core.records.paper import Paper, known_date
from papertide.sources.libraries import bibtex

TITLES = {
    "K^2-Agent at z~2": r"K{\textasciicircum}2-Agent at z{\textasciitilde}2",
    r"Files in C:\notes": r"Files in C:{\textbackslash}notes",
    "From $5 to $10 in 50% of R&D": r"From \$5 to \$10 in 50\% of R\&D",
    r"Tides in $\mathbb{R}^n$ and $10^3$ seas": r"Tides in $\mathbb{R}^n$ and $10^3$ seas",
    "An open { brace": r"An open {\textbraceleft} brace",
    "Gödel's α": r"G{\"o}del's {\ensuremath{\alpha}}",
}
ODD = [r"$\ours$ and $x^a^b$ at $5 % 3$", r"$\{x$ and $\Box$ $αé$ 🌊", "Nguyễn, Wałęsa, Đorđe"]


@pytest.mark.parametrize(("title", "written"), TITLES.items())
def test_a_title_is_escaped_and_read_back(title, written):
    text = to_bibtex([Paper("a", title)])
    assert f"title = {{{{{written}}}}}" in text
    [read] = bibtex.read(text)
    assert read.title == title


def test_a_team_stays_in_one_piece():
    authors = ("Ministry of Rivers, Lakes and Coasts", "EEL Collaboration", "Élise van Reed")
    [read] = bibtex.read(to_bibtex([Paper("a", "Tides", authors=authors)]))
    assert read.authors == authors


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_the_export_without_any_package(tmp_path):
    papers = [Paper("a", title, authors=("Łucja Dąb",)) for title in [*TITLES, *ODD]]
    (tmp_path / "a.bib").write_text(to_bibtex(papers), encoding="utf-8")
    (tmp_path / "a.tex").write_text(
        r"\documentclass{article}\begin{document}\nocite{*}"
        r"\bibliographystyle{abbrv}\bibliography{a}\end{document}"
    )
    latex = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "a"]
    for command in (latex, ["bibtex", "a"], latex):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.bbl").read_text().count(r"\bibitem") == len(papers)


@pytest.mark.parametrize(
    ("id", "source", "day", "known"),
    [
        ("1607.06463", "library", "2016-07-31", "2016-07"),
        ("hep-th/0102001", "library", "2001-02-28", "2001-02"),
        ("10.5555/a", "library", "2020-01-01", "2020"),
        ("10.5555/a", "library", "2020-07-31", "2020-07-31"),
        ("1607.06463", "arxiv", "2016-07-31", "2016-07-31"),
    ],
)
def test_no_day_is_invented(id, source, day, known):
    assert known_date(Paper(id, "Tides", date=dt.date.fromisoformat(day), source=source)) == known


def test_a_paper_is_added_on_the_readers_own_day(tmp_path):
    evening = dt.datetime(2026, 6, 9, 22, tzinfo=dt.timezone(dt.timedelta(hours=-7)))
    path = tmp_path / "a.bib"
    path.write_text("@misc{a, title={Tidal mixing in estuaries}, year=2020, doi={10.5555/a}}")
    with Library(tmp_path / "home", clock=lambda: evening) as library:
        reader = library.start(libraries=[path])
        reader.read("10.5555/a")
        [row] = csv.DictReader(io.StringIO(to_csv(reader.reading_list_items())))
    assert (row["date"], row["added"]) == ("2020", "2026-06-09")
