from datetime import date

import pytest

from papertide.core.records.paper import Batch, Paper
from papertide.sources import registry
from papertide.sources.listings import read_listing
from papertide.sources.source import Dating, IdLookup, Source

PAPER = Paper("10.9999/1", "On tides", date=date(2026, 3, 9), source="tidexiv")


def test_a_new_source_needs_only_its_entry(monkeypatch, saved):
    source = Source(
        names=("tidexiv",),
        accepts=lambda subscription: subscription == "tidexiv",
        fetch=lambda http, cursors, present: iter([Batch(new=(PAPER,))]),
        read_saved=lambda reply: Batch(new=(PAPER,)) if "<tidexiv>" in reply.text else None,
        dating=Dating.ISSUE,
        lookup=IdLookup(
            id_name="tideXiv DOI",
            accepts=lambda paper_id: paper_id.startswith("10.9999/"),
            find=lambda http, ids, progress: dict.fromkeys(ids, PAPER),
        ),
        has_trusted_pdf_links=True,
    )
    monkeypatch.setattr(registry, "SOURCES", (source, *registry.SOURCES))
    assert list(registry.fetch_new(None, {"tidexiv": None}, None)) == [Batch(new=(PAPER,))]
    assert list(read_listing(saved("reply.xml", "<tidexiv></tidexiv>"))) == [Batch(new=(PAPER,))]
    found = registry.look_up_many(None, [PAPER.id, "nothing"])
    assert found.revised == (PAPER,)
    assert "no tideXiv DOI and no arXiv id" in found.problems[0]
    assert registry.dating_of(PAPER) is Dating.ISSUE
    assert registry.has_trusted_pdf_link(PAPER)


@pytest.mark.parametrize(
    ("source", "is_trusted"), [("medrxiv", True), ("feed", False), ("library", False), ("", False)]
)
def test_only_links_that_a_source_makes_itself_are_trusted(source, is_trusted):
    assert registry.has_trusted_pdf_link(Paper("1", "On tides", source=source)) is is_trusted
