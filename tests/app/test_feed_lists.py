"""Feeds that a reader brings as OPML."""

import pytest

from papertide.app.actions import start_reader
from papertide.core.errors import InputError

OPML = """<?xml version="1.0"?>
<!-- Exported <today> -->
<opml version="2.0"><body>
<!-- <outline xmlUrl="https://example.org/old"/> -->
<outline text="Coasts & seas">
  <outline xmlUrl="https://example.org/rss?a=1&copy=2&amp;b=3"/>
  <outline xmlurl=" feed://example.org/tides "/><outline xmlUrl="feed://example.org/tides"/>
  <outline xmlUrl="http://127.0.0.1:9/rss"/><outline xmlUrl="javascript:go()"/>
</outline></body></opml>"""
FEEDS = (
    "https://example.org/rss?a=1&copy=2&b=3",
    "http://example.org/tides",
    "http://127.0.0.1:9/rss",
)


@pytest.fixture
def opml(tmp_path):
    (tmp_path / "feeds.xml").write_text(OPML)
    return tmp_path / "feeds.xml"


@pytest.mark.parametrize("option", ["--library", "--feed"])
def test_a_new_reader_follows_the_listed_feeds(library, command, opml, option):
    assert "lists 3 feeds" in command("init", "--about", "surface codes", option, opml).err
    assert library.reader().profile().feeds == FEEDS


def test_feeds_alone_are_added_to_a_profile_but_make_none(library, opml):
    with pytest.raises(InputError, match="no research interest"):
        library.start(libraries=[opml])
    before = library.start("surface codes").profile()
    assert library.start(libraries=[opml]).profile() == before.replace(feeds=FEEDS)


def test_an_upload_leads_only_to_public_addresses(library, opml):
    fields = {"about": "surface codes", "papers": (), "page": "", "categories": ""}
    done = start_reader(library, "ada", **fields, uploads=[opml]).run()
    assert "private address" in done.changes[1]
    assert [feed.partition("#")[0] for feed in library.reader().profile().feeds] == list(FEEDS[:2])
    assert all("#" in feed for feed in library.reader().profile().feeds)
