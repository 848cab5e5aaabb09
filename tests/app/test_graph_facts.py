"""The graph in the digest. Scores before and after a fact is added are compared."""

import datetime as dt
import gzip

import pytest
from graph.samples import source
from loopback import Loopback, Reply
from search.samples import Notices, books, text
from sources.replies import oai, record
from world import date, on, papers_of

from papertide import Library, Settings
from papertide.core.config import DigestSettings, EmbedderSettings
from papertide.graph import Review, Submission

DAY = date(1)
EARLIER, LATER = (dt.datetime.combine(date(day), dt.time(), dt.UTC) for day in (0, 2))


@pytest.fixture
def picks(reader):
    chosen = [entry.paper for entry in reader.digest(date(0)).entries[:2]]
    reader.feedback("1 2")
    return chosen


def ranked(reader):
    return {entry.paper.id: entry for entry in reader.digest(DAY, refresh=True).entries}


@pytest.fixture
def before(reader, picks):
    return ranked(reader)


@pytest.fixture
def last(before):
    """The lowest of the relevant papers."""
    return [entry for entry in before.values() if not entry.exploring][-1]


def reviewed(graph, paper, score, time=EARLIER, outcome=""):
    dates = {"time": time, "modified": time}
    graph.insert(
        Submission("F", paper_id=paper.id, outcome=outcome, decided=time, **dates),
        Review("R", "F", "review", normalised_score=score, **dates),
    )


def counted(graph, paper, citations, time=EARLIER):
    graph.add(paper, text(), version=1)
    graph.update(graph.versions(paper.id)[0], citation_count=citations, counted=time)


def test_a_paper_that_cites_picks_rises_and_says_so(library, reader, picks, last):
    library.graph.add(last.paper, text(cites=picks[:1]), version=1)
    once = ranked(reader)[last.paper.id]
    assert (once.rank < last.rank, once.score > last.score) == (True, True)
    assert f"It cites your pick “{picks[0].title}”." in once.why
    assert sum(once.parts.values()) == pytest.approx(once.score)
    library.graph.add(last.paper, text(cites=picks), version=2, time=EARLIER)
    twice = ranked(reader)[last.paper.id]
    assert twice.score > once.score
    assert "It cites 2 of your picks" in twice.why


def test_citing_picks_brings_in_a_paper_from_another_field(library, reader, picks, before):
    stranger = next(paper for paper in on("glaciers", 1) if paper.id not in before)
    library.graph.add(stranger, text(cites=picks), version=1)
    entry = ranked(reader)[stranger.id]
    assert not entry.exploring
    assert entry.why.startswith("It cites 2 of your picks")


def test_sharing_a_picks_references_raises_a_paper(library, reader, picks, last):
    library.graph.add(picks[0], text(cites=books("codes", 10)), version=1)
    library.graph.add(last.paper, text(cites=books("codes", 4) + books("salt", 6)), version=1)
    entry = ranked(reader)[last.paper.id]
    assert entry.rank < last.rank
    assert f"It shares 4 references with your pick “{picks[0].title}”." in entry.why


def test_texts_that_tell_nothing_change_nothing(library, reader, picks, before, last):
    opened = on("markets", 0)[0]
    library.graph.add(picks[0], text(cites=books("codes", 30)), version=1)
    cited = [opened, *books("codes", 1), *books("salt", 30)]
    library.graph.add(last.paper, text(cites=cited, affiliations=["Tern College"]), version=1)
    counted(library.graph, next(iter(before.values())).paper, 0)
    assert ranked(reader) == before
    reader.open(opened.id)
    assert "cites" not in ranked(reader)[last.paper.id].why


def test_what_came_after_the_day_is_not_used(library, reader, picks, before, last):
    counted(library.graph, last.paper, 80, LATER)
    reviewed(library.graph, last.paper, 1.0, LATER, "accepted")
    library.graph.add(last.paper, text(cites=picks), version=2, time=LATER)
    assert ranked(reader) == before


@pytest.mark.parametrize(
    ("teach", "gain", "said"),
    [
        (lambda graph, paper: counted(graph, paper, 5_000), 0.04, "Cited 5,000 times."),
        (lambda graph, paper: reviewed(graph, paper, 0.75), 0.02, "scored it at 75%"),
        (lambda graph, paper: reviewed(graph, paper, 0.25), -0.02, "Lowered because reviewers"),
        (lambda graph, paper: reviewed(graph, paper, None, outcome="accepted"), 0.02, "Accepted"),
    ],
)
def test_standing_feeds_the_prior_of_that_paper_alone(
    library, reader, before, last, teach, gain, said
):
    teach(library.graph, last.paper)
    after = ranked(reader)
    gains = {id: after[id].parts["prior"] - before[id].parts["prior"] for id in before}
    assert gains == pytest.approx(dict.fromkeys(before, 0) | {last.paper.id: gain})
    assert said in after[last.paper.id].why


def test_an_institution_in_the_full_text_feeds_the_prior(library, reader, last):
    reader.add("institution", "Tern College")
    library.graph.add(last.paper, text(affiliations=["Physics, Tern College, Oban"]), version=1)
    entry = ranked(reader)[last.paper.id]
    assert entry.parts["prior"] > last.parts["prior"]
    assert "From Tern College" in entry.why


def test_why_repeats_the_facts_that_the_digest_had(library, reader, before):
    unseen = next(paper for paper in on("glaciers", 1) if paper.id not in before)
    counted(library.graph, unseen, 7)
    assert "Cited" not in reader.why(unseen.id).why
    assert unseen.id not in ranked(reader)
    library.graph.delete(library.graph.versions(unseen.id)[0])
    assert "Cited 7 times" in reader.why(unseen.id).why


def announced(paper):
    plain = record(
        paper.id, DAY, "2 Mar 2026 15:00", extra=f"<abstract>{paper.abstract}</abstract>"
    )
    return plain.replace("On tides", paper.title).replace("cs.CL", paper.categories[0])


def fetched(server, full_text):
    """The day's digest made again online, the sources that it asked for, and its notices."""
    server.on("/oai", oai(str(DAY), *map(announced, papers_of(1))))
    settings = Settings(
        sources=server.settings().sources,
        digest=DigestSettings(full_text=full_text),
        embedder=EmbedderSettings(enabled=False),
    )
    with Library(settings=settings, progress=(notices := Notices())) as library:
        entries = ranked(library.reader())
    return entries, [path for path in server.paths if path.startswith("/src")], notices.said


@pytest.mark.parametrize("count", [0, 3])
def test_only_the_best_few_are_fetched_and_only_once(picks, before, count):
    entry = rf"\bibitem{{pick}} A. Author. \newblock arXiv:{picks[0].id}, 2026."
    best = list(before)[:count]
    with Loopback() as server:
        server.on("/src/*", lambda r: gzip.compress(source(r.path, first_entry=entry).encode()))
        after, paths, _ = fetched(server, count)
        assert sorted(paths) == sorted(f"/src/{id}v1" for id in best)
        assert {id for id in after if "cites your pick" in after[id].why} == set(best)
        again, all_paths, _ = fetched(server, count)
    assert (list(again), all_paths) == (list(after), paths)


def test_the_digest_stands_when_full_texts_cannot_be_had(before):
    with Loopback() as server:
        server.on("/src/*", Reply(status=503))
        after, _, said = fetched(server, 2)
    assert after == before
    assert "Ranking 2 papers without full text." in said[-1]
