"""A reader's mornings, with sources and channels on loopback."""

import datetime as dt
from contextlib import ExitStack

import pytest
from loopback import Loopback
from receivers import Chat, FakeTime, MailServer
from world import date, write_days

from papertide import Library

EMPTY_FEED = """<feed xmlns="http://www.w3.org/2005/Atom">
<updated>2026-03-02T05:00:00Z</updated></feed>"""
NO_RECORDS = """<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
<error code="noRecordsMatch"/></OAI-PMH>"""


class Mornings:
    """A library whose clock the test sets, with one reader."""

    def __init__(self, folder):
        self._folder = folder
        self.now = dt.datetime.combine(date(0), dt.time(7, 17), dt.UTC)
        self.library = Library(clock=lambda: self.now)
        self.delivery = self.library.delivery
        self.begin(0)
        self.reader = self.library.start("surface codes and fast radio bursts", name="ada")

    def begin(self, day):
        """The morning of one of the world's days, with its papers in the store."""
        self.now = dt.datetime.combine(date(day), dt.time(7, 17), dt.UTC)
        self.library.import_listings(write_days(self._folder / str(day), [day]))

    def add(self, *addresses, reader="ada"):
        for address in addresses:
            self.delivery.add(reader, address)

    def run(self, day=None):
        if day is not None:
            self.begin(day)
        return self.delivery.daily()[0]


@pytest.fixture
def online(words_alone, monkeypatch):
    """Not offline, but with every source at a loopback server that has nothing new."""
    with Loopback() as server:
        server.on("/atom/*", EMPTY_FEED)
        server.on("/oai", NO_RECORDS)
        for name, value in server.environment(timeout=5).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def open_mornings(online, tmp_path):
    """For a test that changes settings first."""
    with ExitStack() as stack:

        def opened():
            mornings = Mornings(tmp_path / "days")
            stack.enter_context(mornings.library)
            return mornings

        yield opened


@pytest.fixture
def mornings(open_mornings):
    return open_mornings()


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def chat(monkeypatch):
    """Sender and server share a clock that only sleeping moves, so that pacing costs no time."""
    clock = FakeTime()
    monkeypatch.setattr("papertide.core.http.client.time", clock)
    monkeypatch.setattr("tenacity.nap.time", clock)  # Where stamina waits between attempts.
    with Chat(clock) as server:
        yield server
