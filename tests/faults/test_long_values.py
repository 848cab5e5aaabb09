"""PostgreSQL indexes no more than 2,700 bytes. A longer value must not sink its batch."""

import random

import pytest
from graph.samples import source
from world import date, write_listing

from papertide import Library, Paper

LONG = random.Random(0).randbytes(5_000).hex()


@pytest.fixture
def library(store_url, words_alone):
    with Library() as opened:
        yield opened


def test_in_a_listing(library, tmp_path):
    papers = [
        Paper(LONG, "A long id", date=date(0)),
        Paper(f"10.5555/{LONG}", "A long DOI", date=date(0)),
        Paper("2603.00001", f"Tides in {LONG} seas", authors=(f"Ada {LONG}",), date=date(0)),
        Paper("2603.00002", "A long category", categories=(LONG,), date=date(0)),
        Paper("2603.00003", "Tides", date=date(0)),
    ]
    intake = library.import_listings(write_listing(tmp_path / "day.jsonl", papers))
    assert intake.added == len(papers)
    assert library.import_listings(tmp_path / "day.jsonl").added == 0
    (tmp_path / "2603.00002v1.tex").write_text(source())
    assert library.graph.ingest(tmp_path / "2603.00002v1.tex", workers=1).added == 1


def test_in_a_source(library, tmp_path):
    for number, word in enumerate(["moon", "gauge", "Quill", "silt.1", "estuaries", "Method"]):
        (tmp_path / f"2603.0000{number}v1.tex").write_text(source().replace(word, word + LONG))
    assert library.graph.ingest(*tmp_path.glob("*.tex"), workers=1).added == 6
