import datetime as dt
import gzip
import json
import re
from functools import partial

import pytest
from loopback import Loopback, Reply
from openalex_server import OpenAlexServer, short
from web.conftest import Client
from world import date, on, write_days

from papertide import Library
from papertide.app.event_log import event_logs
from papertide.app.fetch import fetch
from papertide.app.maintenance import live
from papertide.app.reader import log_of
from papertide.app.subscriptions import own_authors
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.digest import CITING, digest_note
from papertide.frontends.web import request_context
from papertide.frontends.web.jobs import JobProgress

ORCID = "0000-0002-1825-0097"
TITLE = "A faster decoder for the surface code"
ABSTRACT = "A surface code and its decoder, syndrome, stabilizer and threshold."


class Scene:
    """Ada works on surface codes. Her namesake works on auctions."""

    def __init__(self, server, folder):
        self.server, self.folder, self.day = server, folder, 0
        self.catalogue = catalogue = OpenAlexServer(server)
        harbour = catalogue.add("institutions", "Harbour Institute")
        self.ada = catalogue.add(
            "authors",
            "Ada Byron",
            orcid=f"https://orcid.org/{ORCID}",
            affiliations=[{"institution": harbour, "years": [2024]}],
        )
        self.namesake = catalogue.add("authors", "Ada Byron", works_count=1)
        self.own = self.write(TITLE, "2024-05-01", abstract=ABSTRACT, doi="10.1234/own")
        self.write("A threshold of the surface code", "2023-05-01", abstract=ABSTRACT)
        self.write("Erratum", "2025-05-01", type="erratum")
        catalogue.add_work("Auction design", "2024-05-01", authors=[self.namesake])

    def write(self, *arguments, **fields):
        return self.catalogue.add_work(*arguments, authors=[self.ada], **fields)

    def cite(self, title, **fields):
        return self.catalogue.add_work(title, date(self.day), cites=[self.own], **fields)

    def now(self):
        return dt.datetime.combine(date(self.day), dt.time(9), dt.UTC)

    def open(self):
        return Library(clock=self.now)

    def start(self, about="", author=ORCID):
        with self.open() as library:
            library.start(about, author=author, categories=["quant-ph"])

    def digest(self, *, is_new_day=True, **options):
        """Of the next day, whose papers come from a file."""
        self.day += is_new_day
        with self.open() as library:
            library.import_listings(write_days(self.folder / str(self.day), [self.day]))
            return library.reader().digest(**options)


@pytest.fixture
def scene(monkeypatch, tmp_path):
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("papertide.app.fetch.fetch_for", lambda *_: [])
        yield Scene(server, tmp_path)


def citing(digest):
    return [entry for entry in digest.entries if re.search(r"cites .*your paper", entry.why)]


@pytest.mark.parametrize("typed", [ORCID, f"https://orcid.org/{ORCID}/", ORCID.replace("-", "")])
def test_an_orcid_starts_a_profile_from_the_readers_papers(scene, command, typed):
    profile = command("init", "--author", typed, "--json").json
    [direction] = profile["directions"]
    assert "surface code" in direction["name"]
    assert len(direction["picks"]) == 2
    assert "quant-ph" in profile["categories"]
    assert "Ada Byron" not in profile["authors"]
    assert scene.catalogue.spent == 1


def test_a_name_is_never_guessed_even_if_one_author_has_it(scene, command):
    said = command("init", "--about", "codes", "--author", "Ada Byron", status=1).err
    assert short(scene.ada) in said
    assert short(scene.namesake) in said
    assert "Harbour Institute" in said
    scene.catalogue.entities["authors"].remove(scene.namesake)
    with scene.open() as library:
        with pytest.raises(InputError, match=short(scene.ada)):
            library.start(author="Ada Byron")
        assert library.readers() == []


def test_a_terminal_asks_which_authors_the_reader_is(scene, command, monkeypatch):
    answers = iter(["3", "me", "2, 1"])
    monkeypatch.setattr("papertide.frontends.cli.common.is_interactive", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    profile = command("init", "--author", "Ada Byron", "--json").json
    codes = [one["code"] for one in profile["subscriptions"] if one["kind"] == "citing"]
    assert codes == [short(scene.namesake), short(scene.ada)]


@pytest.mark.parametrize(
    "typed", ["Nobody Known", "0000-0002-1825-0098", "0000-0002-1825", "A1", "x" * 300]
)
def test_what_names_no_author_is_refused(scene, typed):
    with scene.open() as library, pytest.raises((InputError, NotFoundError)):
        library.start(author=typed)


def test_the_welcome_page_asks_which_author_the_reader_is(scene, monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 60)
    with Library(progress=JobProgress()) as library:
        client, form = Client(library), {"visit": "v", "new": "true", "author": "Ada Byron"}
        page = client.post("/do/start", data=form | {"selves": short(scene.namesake)}).text
        assert "Which of these are you?" in page
        assert "Harbour Institute" in page
        assert library.readers() == []
        client.post("/do/start", data=form | {"selves": short(scene.ada)})
        assert own_authors(library.reader().profile()) == [short(scene.ada)]
    assert scene.catalogue.spent == 11


def test_each_citing_paper_is_told_once_for_one_request_a_day(scene, monkeypatch, store_url):
    monkeypatch.setenv("PAPERTIDE_DIGEST_OPENALEX", "never")
    scene.start()
    scene.cite("Insuring harbours against storms", doi="10.1234/far")
    scene.cite("Our own sequel", authors=[scene.ada])
    scene.catalogue.add_work("An old citation", "2025-01-01", cites=[scene.own])
    first = scene.digest()
    [entry] = citing(first)
    assert (entry.paper.id, entry.group, entry.rank) == ("10.1234/far", CITING, len(first.entries))
    assert f"It cites your paper “{TITLE}”" in entry.why
    assert citing(scene.digest(is_new_day=False, refresh=True)) == [entry]
    with scene.open() as library:
        assert library.reader().feedback(str(entry.rank)).selected[0].id == "10.1234/far"
        assert library.reader().why(on("vision", 1)[0].id).rank is None
    second = scene.digest()
    assert not citing(second)
    assert not second.citing
    assert scene.catalogue.spent == 1 + 2


def test_a_paper_that_was_shown_before_its_references_were_known_gets_a_sentence(scene):
    scene.start()
    shown = scene.digest().entries[0].paper
    scene.cite(shown.title, doi=f"10.48550/arxiv.{shown.id}")
    second = scene.digest()
    assert shown.id not in second.ids()
    assert re.search(f"{shown.id}.*cites your paper “{TITLE}”", digest_note(second))
    assert shown.id not in digest_note(scene.digest())


def test_many_citations_are_spread_over_digests(scene):
    scene.start()
    for number in range(14):
        scene.cite(f"Harbour {number}")
    first, second = scene.digest(), scene.digest()
    assert "4 more papers" in digest_note(first)
    assert len({entry.paper.id for entry in citing(first) + citing(second)}) == 14
    assert len(citing(second)) == 4


def test_a_new_paper_of_the_readers_is_watched_within_a_week(scene):
    scene.start()
    scene.own = scene.write("A later paper", date(0))
    scene.cite("Harbours")
    scene.day = 4
    [entry] = citing(scene.digest())
    assert "“A later paper”" in entry.why


@pytest.mark.parametrize("fault", [Reply(status=503), Reply(status=429), Reply(hangs=True), "{}"])
def test_an_outage_is_told_and_loses_nothing(scene, monkeypatch, fault):
    scene.start()
    scene.cite("Harbours")
    monkeypatch.setattr("papertide.app.home._SHORT_WAIT", 0.2)
    scene.server.on("/openalex/*", fault)
    failed = scene.digest()
    assert failed.entries
    assert "OpenAlex did not say" in digest_note(failed)

    def faults():
        with scene.open() as library:
            findings = library.delivery.health("default")
        return [one for one in findings if one.state == "fault" and "OpenAlex" in one.text]

    assert faults()
    monkeypatch.setattr("papertide.app.home._SHORT_WAIT", 30)
    scene.server.on("/openalex/*", scene.catalogue._answer)
    assert len(citing(scene.digest())) == 1
    assert not faults()


def test_removing_the_alert_ends_all_requests(scene):
    scene.start()
    with scene.open() as library:
        library.reader().remove("alert", "Ada Byron")
    scene.digest()
    assert scene.catalogue.spent == 1


@pytest.mark.parametrize("setting", ["authors", "always"])
def test_references_and_affiliations_reach_the_ranking_if_wanted(scene, monkeypatch, setting):
    monkeypatch.setenv("PAPERTIDE_DIGEST_OPENALEX", setting)
    scene.start("surface codes", author="")
    pick, (later, alike, placed, *_) = scene.digest().entries[0].paper, on("codes", 2)
    with scene.open() as library:
        library.reader().feedback("1")
        library.reader().add("must-read", "Tide University", detail="institution")

    def add(paper, **fields):
        doi = f"10.48550/arXiv.{paper.id}"
        return scene.catalogue.add_work(paper.title, paper.date, doi=doi, **fields)

    classics = [scene.catalogue.add_work(f"Classic {n}", "1990-01-01") for n in range(3)]
    add(later, cites=[add(pick, cites=classics)])
    add(alike, cites=classics[:2])
    place = scene.catalogue.add("institutions", "Tide University")
    add(placed, authors=[scene.catalogue.add("authors", "Bo", last_known_institutions=[place])])
    entries = {entry.paper.id: entry for entry in scene.digest().entries}
    is_wanted = setting == "always"
    assert ("cites your pick" in entries[later.id].why) == is_wanted
    assert ("shares 2 references" in entries[alike.id].why) == is_wanted
    assert (entries[placed.id].tier == "must_read") == is_wanted
    assert len(scene.catalogue.requests) == (3 if is_wanted else 0)


def test_a_real_author_is_described_by_places_and_topics(scene, real_data):
    with gzip.open(real_data / "streams/wire/more/openalex.jsonl.gz") as lines:
        body = next(row["body"] for row in map(json.loads, lines) if "author" in row["path"])
    scene.server.on("/openalex/authors/*", body)
    with scene.open() as library:
        [author] = library.find_authors(ORCID)
    assert len(author.institutions) == len(author.topics) == 3
    assert author.works


def test_an_alerts_papers_bring_their_references_at_no_further_cost(scene, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_DIGEST_OPENALEX", "never")
    classics = [scene.catalogue.add_work(f"Classic {n}", "1990-01-01") for n in range(3)]
    topic = scene.catalogue.add("topics", "Codes")
    add = partial(scene.catalogue.add_work, abstract=ABSTRACT, topics=[topic], cites=classics)
    scene.own["referenced_works"] = [work["id"] for work in classics]
    add("Decoding a surface code by matching", date(0), doi="10.1234/alike")
    scene.start()
    with scene.open() as library:
        reader = library.reader()
        fetch(log_of(reader).home, [f"topic:{short(topic)}"])
        assert "shares 3 references" in reader.digest().entries[0].why


def test_doctor_asks_for_a_citation_only_where_digests_do(scene):
    def said():
        with scene.open() as library:
            home = library._home
            findings = live.try_all(home, event_logs(home))
            return [one.state for one in findings if "famous" in one.text]

    assert said() == []
    scene.start()
    assert said() == ["fault"]
    scene.own = scene.catalogue.add_work("Nucleic acids", "1953-04-25", doi="10.1038/171737a0")
    scene.cite("A sequel")
    assert said() == ["ok"]
