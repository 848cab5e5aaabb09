"""Readers whose papers are in journals, with the three catalogues on loopback."""

import datetime as dt
import gzip
import json
from collections import Counter
from contextlib import ExitStack

import jats_article
import pytest
from catalogue_servers import CrossrefServer, EuropePmcServer
from loopback import Loopback, Reply
from openalex_server import OpenAlexServer, short
from routine import EMPTY_FEED, NO_RECORDS

from papertide import Library
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.profile import subscribed
from papertide.sources.registry import fetch_new
from papertide.sources.source import Present

FIRST = dt.date(2026, 3, 2)
HISTORIAN = "I am a historian at Harbour College, and work on medieval monasticism."
CLINICIAN = "I am a physician in Harbour Hospital's intensive care unit. I work on sepsis."
WORDING = (
    "We read the charters of forty abbeys and show how medieval monasticism reshaped the "
    "ownership of mills, woods and fisheries along the lower Rhine."
)


def day(number):
    return FIRST + dt.timedelta(days=number)


class World:
    def __init__(self, server):
        self.server, self.today = server, 0
        self.crossref, self.pmc = CrossrefServer(server), EuropePmcServer(server)
        self.openalex = OpenAlexServer(server)
        self.journal = self.crossref.add_journal("The Cloister Review", "1234-5679")
        self.topic = self.openalex.add("topics", "Medieval Monasticism and Religious Life")

    def now(self):
        return dt.datetime.combine(day(self.today), dt.time(8), dt.UTC)

    def digest(self, reader, today):
        self.today = today
        return reader.digest()


@pytest.fixture
def world(monkeypatch):
    with Loopback() as server, ExitStack() as stack:
        server.on("/atom/*", EMPTY_FEED)
        server.on("/oai", NO_RECORDS)
        server.on("/details/*", '{"messages": [{"status": "no posts found"}]}')
        for name, value in server.environment(attempts=2).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("time.sleep", lambda _: None)
        world = World(server)
        world.open = lambda: stack.enter_context(Library(clock=world.now))
        yield world


@pytest.fixture
def reader(world, words_alone):
    """Follows the journal, the topic and a query, and nothing else."""
    reader = world.open().start("medieval monasticism", categories=["math.HO"])
    reader.remove("category", "math.HO")
    reader.add("journal", "cloister review")
    reader.add("alert", "medieval monasticism")
    reader.add("alert", "monasticism", detail="europepmc")
    return reader


def titles(digest):
    return [entry.paper.title for entry in digest.entries]


def test_a_historian_gets_from_a_description_to_a_digest(world, model, command):
    today = dt.datetime.now(dt.UTC).date() - dt.timedelta(days=2)
    world.openalex.add_work("Abbeys and their mills", today, abstract=WORDING, topics=[world.topic])
    world.crossref.add_work(world.journal, "Nuns and reform in medieval monasticism", today)
    world.crossref.add_work(world.journal, "Railway timetables of the 1920s", today)
    started = command("init", "--about", HISTORIAN, "--journal", "Cloister Review")
    assert "OpenAlex is asked about “medieval monasticism”" in started.err
    assert "The Cloister Review (ISSN 1234-5679)" in started.out
    assert "Medieval Monasticism and Religious Life (topic at OpenAlex)" in started.out
    shown = command("digest").out
    assert "Abbeys and their mills" in shown and "Nuns and reform" in shown
    assert "Railway" not in shown
    assert {path.split("/")[1] for path in world.server.paths} == {"openalex", "crossref"}
    assert not any("harbour" in str(request.query).lower() for request in world.server.requests)


def test_a_clinician_gets_a_query_and_a_physicist_nothing(world, model):
    library = world.open()
    assert not library.start("surface codes; fast radio bursts", name="b").profile().subscriptions
    reader = library.start(CLINICIAN, name="a")
    assert "europepmc:sepsis" in [one.key for one in reader.profile().subscriptions]
    assert not world.server.requests
    world.pmc.add("Early fluids in sepsis", day(-3), abstract="A trial in adults with sepsis.")
    world.pmc.add("Correction: sepsis", day(-3), pubTypeList={"pubType": ["Published Erratum"]})
    assert titles(reader.digest()) == ["Early fluids in sepsis"]
    changes = reader.add("direction", "antibiotic resistance in pneumonia")
    assert "the alert “antibiotic resistance pneumonia” (query at Europe PMC)" in " ".join(changes)


def test_keywords_stand_in_while_openalex_is_down(world, model):
    world.server.on("/openalex/topics", Reply(status=503))
    reader = world.open().start(HISTORIAN)
    assert [one.key for one in reader.profile().subscriptions] == ["keywords:medieval monasticism"]
    world.openalex.add_work("Abbeys and their mills", day(-1), abstract=WORDING)
    assert titles(reader.digest()) == ["Abbeys and their mills"]


def test_every_paper_is_considered_once_despite_late_records_and_outages(world, reader):
    world.crossref.page_limit = world.pmc.page_limit = 2
    considered, added = {}, 0
    for today in (0, 1, 2, 3, 9, 10):
        for number in range(3):
            name = f"monasticism, part {today}.{number}"
            world.crossref.add_work(world.journal, f"Crossref on {name}", day(today - number))
            world.pmc.add(f"PubMed on {name}", day(today - number))
            late = day(today - 5 * number)
            world.openalex.add_work(f"OpenAlex on {name}", late, topics=[world.topic])
            added += 3
        world.pmc.bare_replies = {1: 1, 2: 2}.get(today, 0)
        world.openalex.budget = 0 if today == 3 else 1000
        reader._home.http._breaker._down.clear()  # A day has passed.
        digest = world.digest(reader, today)
        assert digest.fetch_failed == (today in (2, 3))
        considered[digest.date] = digest.considered
    assert sum(considered.values()) == added


def test_what_a_day_costs(world, reader):
    reader.add("alert", "abbey mills", detail="keywords")
    for number in range(150):
        world.openalex.add_work(f"Cloister {number}", day(-number % 14 - 13), topics=[world.topic])
    world.digest(reader, 0)

    def cost():
        world.server.requests.clear()
        world.openalex.spent = 0
        world.digest(reader, 1)
        return Counter(path.split("/")[1] for path in world.server.paths), world.openalex.spent

    assert cost() == ({"crossref": 1, "europepmc": 1, "openalex": 3}, 12)
    assert cost() == ({"crossref": 1, "europepmc": 1}, 0)


def test_journals_are_added_and_removed_by_name_or_issn(world, reader):
    world.crossref.add_journal("Tides", "0000-0019", "North Press")
    world.crossref.add_journal("Tides", "0000-0027", "South Press")
    world.crossref.add_journal("Tides & Moons", "0000-0035")
    world.crossref.add_journal("Harbour Studies Quarterly", "0000-0043")
    world.openalex.add("sources", "Harbour Studies Quarterly", issn_l="0000-0043", keywords=["HSQ"])
    with pytest.raises(InputError, match=r"North Press \(0000-0019\); Tides, South Press"):
        reader.add("journal", "tides")
    assert reader.add("journal", "00000027") == ("Following the journal “Tides” (ISSN 0000-0027)",)
    assert "0000-0035" in reader.add("journal", "Tides and moons")[0]
    assert "Harbour Studies Quarterly" in reader.add("journal", "HSQ")[0]
    assert reader.add("journal", "0000-0027")[0].startswith("Nothing changed")
    for unknown in ("Railway Age", "9999-9999"):
        with pytest.raises(NotFoundError, match=unknown):
            reader.add("journal", unknown)
    assert reader.remove("journal", "tides") == ("Removed the journal “Tides” (ISSN 0000-0027)",)
    reader.undo()
    assert len(subscribed(reader.profile(), "journal")) == 4
    with pytest.raises(NotFoundError, match="The Cloister Review"):
        reader.remove("journal", "medieval monasticism")


def test_authors_and_institutions_are_followed(world, reader):
    place = world.openalex.add("institutions", "Harbour College", country_code="NL")
    ada = world.openalex.add("authors", "Ada Byron", last_known_institutions=[place])
    other = world.openalex.add(
        "authors", "Ada Byron", orcid="https://orcid.org/0000-0002-1825-0097"
    )
    with pytest.raises(InputError, match=rf"Ada Byron, Harbour College, 0 works \({short(ada)}\)"):
        reader.add("alert", "Ada Byron", detail="author")
    reader.add("alert", "0000-0002-1825-0097", detail="author")
    reader.add("alert", "harbour college", detail="institution")
    for author in (ada, other, "Nobody Followed"):
        world.openalex.add_work("A note", day(-1), authors=[author])
    assert reader.digest().considered == 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("sepsis[mh]", "PubMed's syntax"),
        ("(a OR b", "partner"),
        ("sepsis AND", "lacks a word"),
        ("TITLE:(a OR b)", "before each word"),
    ],
)
def test_a_query_that_would_fail_silently_is_refused(reader, query, cause):
    with pytest.raises(InputError, match=cause):
        reader.add("alert", query, detail="europepmc")


def test_a_query_is_tried_when_it_is_added(world, reader):
    for title in ("Biomarkers of septic shock", "A biomarker in sepsis", "Sepsis in mice"):
        world.pmc.add(title, day(-20))
    said = reader.add("alert", 'biomarker AND (sepsis OR "septic shock")', detail="europepmc")
    assert said[-1] == "It matches 2 papers of the last 30 days"


def test_a_journal_brings_no_corrections_covers_or_back_numbers(world, reader):
    add = world.crossref.add_work
    add(world.journal, "Medieval monasticism now", day(0), issued={"date-parts": [[2027, 1]]})
    add(world.journal, "Correction", day(0), **{"update-to": [{"type": "correction"}]})
    add(world.journal, "A review, revised", day(0), **{"update-to": [{"type": "new_version"}]})
    add(world.journal, "Issue information", day(0), authors=())
    add(world.journal, "An old article", day(0), issued={"date-parts": [[1961]]})
    digest = reader.digest()
    assert (digest.date, digest.considered) == (day(0), 2)


def test_an_alert_brings_papers_of_every_kind_and_nothing_else(world, reader):
    for kind in ("conference-paper", "data-paper", "software-paper", "book", "dataset", "other"):
        world.openalex.add_work(f"A {kind}", day(-1), topics=[world.topic], type=kind)
    assert reader.digest().considered == 4


def test_a_failure_is_shown_by_status_and_doctor(world, reader, command):
    world.crossref.add_work(world.journal, "Medieval monasticism now", day(0))
    reader.digest()
    names = [source.name for source in world.open().delivery.sources(reader.name)]
    assert "The Cloister Review (ISSN 1234-5679)" in names
    world.crossref.journals.clear()
    world.pmc.add("Open", day(-900), doi="10.1371/journal.pone.0000217", jats=jats_article.ARTICLE)
    said = command("doctor", "--live", status=1).out
    assert "Europe PMC sent a paper's full text" in said
    assert "1234-5679 could not be had" in " ".join(said.split())
    assert "Europe PMC, for “monasticism”, sent a valid list" in " ".join(said.split())


def test_an_imported_profile_cannot_put_text_into_a_filter(world, reader, tmp_path):
    exported = json.loads(reader.export_profile())
    exported["profile"]["subscriptions"][0]["code"] = "../works"
    (tmp_path / "profile.json").write_text(json.dumps(exported))
    with pytest.raises(InputError, match="no code of the kind journal"):
        world.open().import_profile(tmp_path / "profile.json")


TITLE = "Mills and fisheries in medieval monasticism"
RETITLED = "Who owned the Rhine? Medieval monasticism and property"


def _linked_at_crossref(world):
    def article(date):
        world.crossref.add_work(
            world.journal, RETITLED, date, authors=["New Lead"], preprint="10.5555/p.1"
        )

    return _preprint_at_openalex(world), article


def _linked_at_europe_pmc(world):
    record = world.pmc.add(TITLE, day(-90), abstract=WORDING, source="PPR", doi="10.5555/p.1")

    def article(date):
        world.pmc.add(RETITLED, date, authors=["New Lead"], preprint=record)

    return lambda date: record.update(firstIndexDate=str(date)), article


def _same_title(world):
    return _preprint_at_openalex(world), lambda at: world.crossref.add_work(
        world.journal, TITLE, at
    )


def _same_wording(world):
    def article(date):
        abstract = WORDING.replace("forty", "fifty-two")
        world.crossref.add_work(world.journal, RETITLED, date, abstract=abstract)

    return _preprint_at_openalex(world), article


def _preprint_at_openalex(world):
    server = world.openalex.add("sources", "Harbour Preprints", type="repository")
    fields = {"abstract": WORDING, "doi": "10.5555/p.1", "authors": ["A. Byron"], "journal": server}
    return lambda date: world.openalex.add_work(TITLE, date, topics=[world.topic], **fields)


@pytest.mark.parametrize("step", [1, -1], ids=["preprint first", "article first"])
@pytest.mark.parametrize(
    "link", [_linked_at_crossref, _linked_at_europe_pmc, _same_title, _same_wording]
)
def test_a_preprint_and_its_article_are_one_paper(world, reader, link, step):
    first, second = link(world)[::step]
    first(day(0))
    [shown] = world.digest(reader, 0).entries
    second(day(1))
    world.crossref.add_work(world.journal, "The same author on medieval monasticism", day(1))
    assert world.digest(reader, 1).considered == 1
    assert world.digest(reader, 2).date == day(1)
    paper = reader.stored_paper("10.5555/p.1")
    assert paper.id == shown.paper.id
    assert paper.venue and paper.doi != "10.5555/p.1"
    assert reader.stored_paper(paper.doi) == paper


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        (f"{TITLE} II", ""),
        (RETITLED, WORDING.replace("mills, woods and fisheries along the lower", "vines by the")),
        ("Railway timetables in Prussia", WORDING),
    ],
    ids=["a like title", "a companion paper", "an abstract that is not its own"],
)
def test_another_paper_of_the_same_author_is_not_hidden(world, reader, title, abstract):
    _preprint_at_openalex(world)(day(0))
    assert world.digest(reader, 0).entries
    work = world.crossref.add_work(world.journal, title, day(1), abstract=abstract)
    assert world.digest(reader, 1).date == day(1)
    assert reader.stored_paper(work["DOI"]).title == title


def test_a_join_by_wording_is_told(world, reader, monkeypatch):
    preprint, article = _same_wording(world)
    preprint(day(0))
    world.digest(reader, 0)
    article(day(1))
    said = []
    monkeypatch.setattr(type(reader._home.progress), "notice", lambda _, text: said.append(text))
    world.digest(reader, 1)
    assert any(RETITLED in text and "https://doi.org/10.5555/j.1" in text for text in said)


def test_an_open_text_serves_reports_and_questions(world, words_alone, command):
    record = world.pmc.add(jats_article.TITLE, day(0), jats=jats_article.ARTICLE)
    closed = world.pmc.add("Late fluids in sepsis", day(0), abstract="We gave fluids late.")
    command("init", "--about", "sepsis")
    report = command("read", record["pmcid"]).out
    assert "from the publisher's XML" in report and "412 adults" in report
    assert "18%" in command("ask", "Mortality at 28 days?", "--paper", record["doi"]).out
    assert world.server.paths.count(f"/europepmc/{record['pmcid']}/fullTextXML") == 1
    said = command("read", f"pmid:{closed['id']}")
    assert "Europe PMC has no open-access text" in " ".join((said.out + said.err).split())


def test_an_article_is_looked_up_by_its_doi(world, reader):
    world.crossref.add_work(world.journal, jats_article.TITLE, day(0), DOI=jats_article.DOI)
    world.pmc.add(jats_article.TITLE, day(0), jats=jats_article.ARTICLE, doi=jats_article.DOI)
    assert reader.report(f"https://doi.org/{jats_article.DOI}").basis == "jats"
    with pytest.raises(NotFoundError, match="Crossref has no paper"):
        reader.report("10.5555/none")


def test_recorded_replies_are_read(world, reader, real_data):
    def recorded(service, line):
        with gzip.open(real_data / f"streams/wire/more/{service}.jsonl.gz", "rt") as lines:
            return json.loads(list(lines)[line])["body"]

    pages = recorded("europepmc", 2), recorded("europepmc", 5)
    world.server.on("/europepmc/search", *pages)
    world.server.on("/crossref/journals/*", recorded("crossref", 0))
    keys = [one.key for one in reader.profile().subscriptions]
    batches = list(fetch_new(reader._home.http, dict.fromkeys(keys), Present(world.now())))
    assert not any(batch.failures or batch.problems for batch in batches)
    papers = [paper for batch in batches for paper in batch.new]
    assert Counter(paper.source for paper in papers) == {"europepmc": 23, "crossref": 20}
    assert all(paper.venue and paper.date and paper.link for paper in papers)
    assert not any("</" in paper.text or "@" in "".join(paper.institutions) for paper in papers)


def test_an_article_is_read_from_a_file(words_alone, command, tmp_path):
    (path := tmp_path / "trial.xml").write_text(jats_article.ARTICLE)
    command("init", "--about", "sepsis")
    assert command("parse", path, "--json").json["format"] == "jats"
    assert "412 adults" in command("read", path).out
    assert "18%" in command("ask", "Mortality at 28 days?", "--paper", path).out
