"""Values as spreadsheets, pandas and people spell them."""

import datetime as dt
import unicodedata

import pytest

from papertide import InputError, Library, Progress
from papertide.bench.jsonl import write_rows
from papertide.bench.simulation.human_eval import score_ratings
from papertide.bench.simulation.metrics import Predictions
from papertide.bench.simulation.package import Package
from papertide.core import files, rows
from papertide.core.config import load_settings, save_setting
from papertide.graph import Review
from papertide.graph.exchange import cells
from papertide.sources.libraries import read_library
from papertide.sources.listings import read_listing
from papertide.sources.pages import read_page


class Notices(Progress):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)


def test_ids_that_became_floats_are_mended(saved):
    lines = (f'{{"id": {id}, "title": "On tides"}}\n' for id in ("704.001", "2603.0001", "7.0"))
    [batch] = read_listing(saved("2026-03-09.jsonl", "".join(lines)))
    assert [paper.id for paper in batch.new] == ["0704.0010", "2603.00010", "7"]
    line = '{"Episode_Id": "e", "PAPER_IDS": [12.0, 2603.00010, 5, "2603.0001"]}'
    for text in (line, f"[{line}]"):
        lists = Predictions.read(saved("mine.json", text)).lists
        assert lists == {"e": ("12", "2603.00010", "5", "2603.0001")}


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        (cells.real, "6,5", 6.5),
        (cells.real, "0,250", 0.25),
        (cells.real, "1.250", 1.25),
        (cells.whole, "1234.000", 1234),
        (cells.moment, "3/17/2026 2:30:00 PM", dt.datetime(2026, 3, 17, 14, 30, tzinfo=dt.UTC)),
        (cells.moment, "17 Mar 2026 12:05 AM", dt.datetime(2026, 3, 17, 0, 5, tzinfo=dt.UTC)),
    ],
)
def test_cells(read, text, value):
    assert read(text) == value


@pytest.mark.parametrize("read", [cells.real, cells.whole, cells.identifier])
def test_a_thousands_separator_is_not_guessed_at(read):
    with pytest.raises(ValueError, match="thousands separator"):
        read("12,000")


def test_our_own_tables_after_a_spreadsheet(saved):
    papers = saved("papers.csv", "id;title\n2603,0001;On tides\n")
    reviews = saved("reviews.csv", "id;kind;score;titel\nR;Review ;6,5;Good\n")
    with Library(progress=(notices := Notices())) as library:
        assert library.graph.import_files(papers, reviews).problems == []
        assert library.paper("2603.00010").title == "On tides"
        [review] = library.graph.find(Review)
    assert (review.kind, review.score) == ("review", 6.5)
    assert "no column titel" in notices.said[0]


@pytest.mark.parametrize("totals", ["Total;", "SUM:;1.204,5", "Grand total;2"])
def test_a_row_of_totals_is_no_paper(saved, totals):
    papers = saved("papers.csv", f"id;title\nsum;On sums\n{totals}\n")
    with Library() as library:
        tally = library.graph.import_files(papers)
    assert tally.added == 1
    assert "line 3: it is a row of totals" in tally.problems[0]


@pytest.mark.parametrize(
    ("suffix", "opening"),
    [("csv", "name\na\n"), ("jsonl", '{"name": "a"}\n'), ("json", '[{"name": "a"}, "')],
)
def test_an_endless_row_is_refused_and_those_before_it_go_in(saved, monkeypatch, suffix, opening):
    monkeypatch.setattr(files, "HEAD_LIMIT", 100)
    monkeypatch.setattr(rows, "ROW_LIMIT", 200_000)
    with Library() as library:
        tally = library.graph.import_files(
            saved(f"arxiv_categories.{suffix}", opening + "x" * 10**6)
        )
    assert (tally.added, "longer than the limit" in tally.problems[0]) == (1, True)


def test_dates_in_a_library(saved):
    csl = '[{"title": "On tides", "issued": {"date-parts": [[2024.0, 3.0, 17.0]]}}]'
    assert read_library(saved("a.json", csl)).papers[0].date == dt.date(2024, 3, 17)
    sheet = "Title,DOI,Date\nTides,,17/03/2024\nEddies,,04/03/2024\n"
    export = read_library(saved("a.csv", sheet))
    days = [paper.date for paper in export.papers]
    assert days == [dt.date(2024, 3, 17), dt.date(2024, 1, 1)]
    assert "1 date such as 04/03/2024" in " ".join(export.remarks)


def test_an_open_quotation_mark_swallows_no_rows_in_silence(saved):
    with pytest.raises(InputError, match="line 3 is never closed"):
        read_library(saved("a.csv", 'Title,DOI\nTides,\n"Eddies,\nSalt,\n'))


def test_a_timeline_with_an_unclear_date_is_refused(saved):
    saved("episode_labels.jsonl", '{"episode_id": "e", "paper_id": 1, "oracle_label": "Relevant"}')
    timeline = saved("drift_timeline.jsonl", '{"date": "04/03/2026", "user_id": "u"}')
    with pytest.raises(InputError, match=r"line 1: .*more than one day"):
        _ = Package(timeline.parent).drifts


def test_a_page_with_combining_accents(saved):
    text = unicodedata.normalize("NFD", "I am a professor at Université de Brest.")
    assert read_page(None, str(saved("me.txt", text))).institutions == ("Université de Brest",)


def test_rating_sheets(saved, tmp_path):
    item = {"item": "L001", "kind": "lists", "method": "m", "episode_id": "e", "automatic": {}}
    write_rows(tmp_path / "key.jsonl", [item])
    text = "Ada's marks\nItem;Profile Match;RankingQuality;DecisionUsefulness\nl001;4,0;４;4E+00\n"
    found = score_ratings(tmp_path, [saved("a.csv", text.encode("utf-16"))], Notices())
    assert found["lists"]["methods"]["m"]["HumanEval"] == pytest.approx(80)
    with pytest.raises(InputError, match="line 4: L001 has a second"):
        score_ratings(tmp_path, [saved("b.csv", text + "L001;2;2;2\n")], Notices())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("folder = “notes”", "curly quotes"),
        ('folder =\xa0"notes"', "no-break spaces"),
        (r'folder = "C:\Users\ada"', "single quotes"),
        (r'folder = "C:\notes\today"', "single quotes"),
    ],
)
def test_slips_in_the_settings_are_named(saved, line, cause):
    with pytest.raises(InputError, match=cause):
        load_settings(saved("config.toml", f"[reports]\n{line}\n").parent, {})


def test_settings_in_another_case_and_a_windows_path(saved):
    home = saved("config.toml", '[LLM]\nPreset = "Ollama"\n').parent
    save_setting(home, "reports.folder", r"C:\notes\today")
    settings = load_settings(home, {})
    assert (settings.llm.preset, settings.reports.folder) == ("ollama", r"C:\notes\today")
