"""What is written comes back the same."""

import datetime as dt
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from papertide.app.bibtex import to_bibtex
from papertide.core.records.events import Feedback, Reading, Survey
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.sources.libraries import bibtex
from papertide.store import papers, readers
from papertide.store.database import Database, upgrade

NOW = dt.datetime(2026, 3, 2, tzinfo=dt.UTC)

texts = st.text(max_size=20).map(tidy)
names = st.lists(texts, max_size=3).map(tuple)
any_paper = st.builds(
    Paper,
    id=texts.filter(bool),
    title=texts,
    abstract=texts,
    authors=names,
    categories=names,
    date=st.none() | st.dates(),
    version=st.none() | st.integers(1, 999),
    institutions=names,
)
any_event = (
    st.builds(Feedback, text=st.text(), digest=st.none() | st.dates(), selected=names)
    | st.builds(Reading, paper=texts, strong=st.booleans())
    | st.builds(Survey, digest=st.dates(), answers=st.dictionaries(texts, st.integers(1, 5)))
)


class Rollback(Exception):
    pass


@pytest.fixture
def database(store_url):
    with closing(Database(store_url)) as opened:
        upgrade(opened)
        yield opened


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(any_paper, st.lists(any_event, max_size=3))
def test_papers_and_events_through_the_store(database, paper, events):
    with suppress(Rollback), database.writing() as connection:
        papers.put(connection, [paper])
        reader = readers.add(connection, "ada", NOW)
        for event in events:
            readers.append(connection, reader, event, NOW)
        assert papers.get(connection, [paper.id]) == {paper.id: paper}
        assert [each.event for each in readers.log(connection, reader)] == events
        raise Rollback


@given(st.text("abXY 1éßø&%#_:,.()@=", max_size=20), st.sampled_from(["Ada Quill", "Bo van Reed"]))
def test_a_reading_list_through_bibtex(words, author):
    title = tidy(f"On the tides of {words} seas")
    paper = Paper("2603.00001", title, authors=(author,), date=NOW.date(), source="arxiv")
    [read] = bibtex.read(to_bibtex([paper]))
    assert (read.id, read.title, read.authors) == (paper.id, title, (author,))


@given(st.text())
def test_tidy_text_stays_as_it_is(text):
    assert tidy(tidy(text)) == tidy(text)
