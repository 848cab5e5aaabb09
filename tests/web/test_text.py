"""A paper's text on its page and in a terminal, and the pages of a submission."""

import json

import pytest
from bs4 import BeautifulSoup
from graph.samples import forum, save_forums

WORKS = "".join(rf"\bibitem{{w{n}}} A. Quill. Tide table number {n}. 2001. " for n in range(1, 10))
PAPER = rf"""\documentclass{{article}}\title{{Tides of $\alpha^2$}}\begin{{document}}
\begin{{abstract}}We predict tides to $10^{{-2}}$ metres.\end{{abstract}}
\section{{Model}}
The height is \begin{{equation}}h = \sin t\label{{h}}\end{{equation}} and so
\begin{{align}}a &= b\\ &= c \nonumber\\ &= d\label{{d}}\end{{align}} with \[ e = 1. \]

Eq.~(\ref{{h}}) and \eqref{{d}} follow \cite{{w2}}; see Figure~\ref{{f}}, Table~\ref{{t}},
Lemma~\ref{{l}} and Figure 1 of \cite{{w3}}, but not \ref{{lost}}.
\begin{{lemma}}\label{{l}}Tides return.\end{{lemma}}
\begin{{figure}}\caption{{Gauges in [1, 2], from \cite{{w4}}; see Table 1.}}
\label{{f}}\end{{figure}}
\begin{{table}}\caption{{Errors.}}\label{{t}}\begin{{tabular}}{{c}}1\end{{tabular}}\end{{table}}
\begin{{thebibliography}}{{9}}{WORKS}\end{{thebibliography}}\end{{document}}"""


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "2410.00009v1.tex").write_text(PAPER, encoding="utf-8")
    return path


@pytest.fixture
def soup(client, reader):
    return lambda path, **query: BeautifulSoup(client.page(path, **query).text, "html.parser")


def test_equations_are_displayed_with_their_numbers(reader, source, soup):
    displays = soup(f"/paper/{reader.report(source).paper.id}").select(".text .display")
    numbers = [[number.text for number in one.select(".number") if number.text] for one in displays]
    assert numbers == [["(1)"], ["(2)", "(3)"], []]
    assert [row.text for row in displays[1].select("mtr")] == ["a=b(2)", "=c", "=d(3)"]
    assert all(one.math["display"] == "block" for one in displays)


def test_mentions_lead_to_what_they_name(reader, source, soup):
    page = soup(f"/paper/{reader.report(source).paper.id}")
    links = [(link.text, link["title"], link["href"]) for link in page.select(".text .mention")]
    assert [link[:2] for link in links] == [
        ("Eq. (1)", "h = sin t"),
        ("(3)", "a = b; = c; = d"),
        ("2", "A. Quill. Tide table number 2. 2001."),
        ("Figure 1", "Gauges in [1, 2], from [4]; see Table 1."),
        ("Table 1", "Errors."),
        ("1", "Lemma 1. Tides return."),
        ("3", "A. Quill. Tide table number 3. 2001."),
        ("4", "A. Quill. Tide table number 4. 2001."),
        ("Table 1", "Errors."),
    ]
    assert all(page.select_one(anchor) for _, _, anchor in links)
    assert page.select_one("#figure-1 .quiet a")["href"] == "https://arxiv.org/pdf/2410.00009"


def test_a_report_s_figure_leads_to_the_picture(reader, tides, soup):
    reader.report(tides)
    page = soup(f"/paper/{tides}")
    link = page.select_one(".next_actions .mention[href^='#figure']")
    assert link.text == "Figure 1" and page.select_one(f"{link['href']} img")


def test_a_submission_that_search_finds_has_its_pages(library, client, soup, tmp_path):
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
    found = soup("/search", q="sparse gauges").select_one(".title a[href$=F1]")["href"]
    for path in (found, "/graph/F1"):
        head = soup(path).select_one(".paper-head")
        assert "Ada Quill" in head.text and head.time
        assert head.select_one("a[href='https://openreview.net/forum?id=F1']")
    asked = soup(found).select_one("form[action='/do/report'] [name=paper]")["value"]
    client.do("report", paper=asked)
    assert soup(found).select_one(".verdict")
    client.page("/paper/F2", 404)


def test_the_terminal_spells_formulas_out(command, source):
    for arguments in (["read"], ["parse"], ["ask", "How well are tides predicted?", "--paper"]):
        shown = command(*arguments, source).out
        assert "Tides of α²" in shown and "$" not in shown
    assert "»We predict tides to 10⁻² metres.«" in shown


def test_the_benchmark_counts_what_is_not_exact(command, source, tmp_path):
    other = tmp_path / "other.tex"
    other.write_text(PAPER.replace("e = 1", r"\own = 1").replace("return.", r"\verb|\end|"))
    report = json.loads(
        command("bench", "formulas", source, other, tmp_path / "none", "--json").out
    )
    assert (report["papers"], report["unreadable"], report["formulas"]) == (2, 1, 10)
    assert report["exact"] == 0.9
    assert report["faults"] == {"other.tex": {"formulas": 5, "inexact": 1, "raw": 1}}
