import datetime as dt
import re

import feedparser
import pytest
from world import date

from papertide.core.errors import InputError


def tokens(text):
    return re.findall(r"/answer\?token=([\w.-]+)", text)


def test_each_link_in_a_mail_stands_for_its_paper_and_changes_nothing(mornings, mail):
    mornings.add(mail.address)
    mornings.run()
    before = mornings.library.upkeep.export_reader("ada")
    links = list(map(mornings.delivery.link, tokens(mail.bodies()[0])))
    assert tuple(link.entry for link in links) == mornings.reader.last_digest().entries
    assert {(link.reader, link.date) for link in links} == {("ada", date(0))}
    assert tokens(mail.bodies("html")[0]) == tokens(mail.bodies()[0])
    assert mornings.library.upkeep.export_reader("ada") == before


def test_links_that_are_altered_old_or_ownerless_are_refused(mornings):
    delivery, ids = mornings.delivery, mornings.reader.digest().ids()
    first, second = (tokens(delivery.answer_url("ada", date(0), each))[0] for each in ids[:2])
    mixed = f"{first.partition('.')[0]}.{second.partition('.')[2]}"
    for token in ("", ".", "é.é", first[:-1], first + "é", mixed, "a" * 100_000):
        with pytest.raises(InputError, match="not valid"):
            delivery.link(token)
    mornings.now += dt.timedelta(days=30)
    assert delivery.link(first).entry.rank == 1
    mornings.now += dt.timedelta(days=1)
    with pytest.raises(InputError, match="expired"):
        delivery.link(first)
    mornings.library.upkeep.delete_reader("ada")
    mornings.library.start("surface codes", name="ada").digest()
    with pytest.raises(InputError, match="not valid"):
        delivery.link(first)


def test_the_feed_has_each_digest_once_under_a_lasting_id(mornings, tmp_path):
    def entries(text):
        parsed = feedparser.parse(text)
        assert (parsed.version, parsed.bozo) == ("atom10", False)
        return parsed.entries

    assert entries(mornings.delivery.feed("ada")) == []
    digest = mornings.reader.digest()
    [by_hand] = entries(mornings.delivery.feed("ada"))
    mornings.add(f"feed:{tmp_path / 'feed.xml'}")
    mornings.run()
    mornings.run(1)
    tuesday, monday = entries((tmp_path / "feed.xml").read_bytes())
    assert monday.id == by_hand.id != tuesday.id
    assert tuesday.title.endswith("Tuesday 3 March")
    assert f"1. {digest.entries[0].paper.title}" in monday.content[0].value
    assert all(
        entry.finding and entry.finding in monday.content[0].value for entry in digest.entries
    )
    assert len(tokens(monday.content[0].value)) == len(digest.entries)
