import datetime as dt
import random
from collections import defaultdict
from dataclasses import replace

import pytest
from graph.samples import save_source
from sqlalchemy import text

from papertide import InputError, Library, NotFoundError
from papertide.core.records.document import Document, Paragraph, Reference
from papertide.core.records.paper import Paper
from papertide.graph import Citation, Version, Work
from papertide.graph.versions import keep_private_version
from papertide.graph.works.grouping import grouped
from papertide.graph.works.spelling import spelling_of_citation
from papertide.store import papers
from papertide.store.graph.schema import spellings

TITLE, ID, DOI = "The pull of the moon on shallow seas", "2001.00010", "10.5555/moon"
TEAM = ("Ann Lee", "Bo Chen")
BY_TITLE = Reference("", TITLE, TEAM, year=2020)
BY_ID = Reference("", arxiv_id=ID)
BY_BOTH = replace(BY_TITLE, title=TITLE.upper(), arxiv_id=ID)
SILT = Reference("", "Silt and its slow travels", ("Di Marsh",), year=2019, arxiv_id="1901.00020")
MOON = Paper(ID, TITLE, authors=TEAM, date=dt.date(2020, 1, 3))


def in_journal(entry, venue="Phys. Rev. D", authors=("A. Lee",), **more):
    return Reference("", authors=authors, venue=venue, year=2020, text=entry, **more)


def document(*references):
    keyed = tuple(replace(one, key=f"k{place}") for place, one in enumerate(references))
    return Document("latex", paragraphs=(Paragraph(str(references)),), references=keyed)


def cite(graph, month, *references):
    """Add a paper of that month of 2024. Returns its version's id."""
    paper = Paper(f"24{month:02}.00001", f"Paper {month}", date=dt.date(2024, month, 1))
    return graph.add(paper, document(*references), version=1).id


def end_of(month):
    return dt.date(2024, month, 28)


def state(graph):
    """Each work with its citations, but without its id, which depends on its history."""
    cited = defaultdict(set)
    for row in graph.find(Citation):
        cited[row.work_id].add((row.id, row.paper_id, row.resolved_by))
    return {(replace(work, id=""), frozenset(cited[work.id])) for work in graph.find(Work)}


def count_works(*references):
    fields = ("title", "authors", "venue", "year", "arxiv_id", "doi", "text")
    rows = (Citation("c", **{name: getattr(one, name) for name in fields}) for one in references)
    return len(grouped(set(map(spelling_of_citation, rows))))


@pytest.mark.parametrize(
    "references",
    [
        (BY_TITLE, BY_ID, BY_BOTH),
        (BY_BOTH, Reference("", doi=f"10.48550/arxiv.{ID}")),
        (BY_BOTH, replace(BY_BOTH, title="Lunar forces in estuaries")),
        (BY_BOTH, replace(BY_BOTH, arxiv_id="2001.00001")),
        (BY_TITLE, replace(BY_TITLE, title=TITLE.replace("pull", "steady pull"))),
        (BY_TITLE, replace(BY_TITLE, authors=("Lee Ann", "Chen Bo"))),
        (BY_TITLE, Reference("", TITLE)),
        (Reference("", "Tides", TEAM, year=2001), Reference("", "TIDES", TEAM, year=2020)),
        (
            in_journal("A. Lee, Phys. Rev. D 96, no. 5, 054019 (2020)"),
            in_journal("Lee, A. 2020, Physical Review D, 96, 54019-54030", "Physical Review D"),
            in_journal("A. Lee. Tides in 3 seas. PRD 96, 054019", "PRD", title="Tides in 3 seas"),
        ),
    ],
)
def test_spellings_of_one_work_merge(references):
    assert count_works(*references) == 1


@pytest.mark.parametrize(
    "references",
    [
        (BY_TITLE, replace(BY_TITLE, authors=("Cy Fenn",))),
        (BY_TITLE, replace(BY_TITLE, authors=("Cy Fenn",)), Reference("", TITLE)),
        (BY_TITLE, replace(BY_TITLE, title=f"{TITLE} with tugboats", year=2021)),
        (Reference("", "PhD thesis", ("A. Lee",)), Reference("", "PhD thesis", ("B. Lee",))),
        (Reference("", "Tides", TEAM), Reference("", "Tides", ("Cy Fenn", "Bo Chen"))),
        (BY_BOTH, BY_ID, SILT, replace(SILT, arxiv_id=ID)),
        (BY_BOTH, replace(SILT, authors=TEAM), replace(SILT, authors=TEAM, arxiv_id=ID)),
        (replace(BY_BOTH, doi=DOI), replace(SILT, authors=TEAM, doi=DOI)),
        (in_journal("Phys. Rev. D 96, 54"), in_journal("Phys. Rev. D 96, 55")),
        (in_journal("Phys. Rev. D 96, 54"), in_journal("Phys. Rev. C 96, 54", "Phys. Rev. C")),
    ],
)
def test_two_works_stay_apart(references):
    assert count_works(*references) == 2


def test_a_later_reference_joins_two_works_and_their_ids_lead_on(any_graph):
    graph = any_graph
    cite(graph, 1, BY_TITLE, Reference("", "Private communication"))
    cite(graph, 2, BY_ID)
    former = [work.id for work in graph.find(Work)]
    assert len(former) == 2
    third = cite(graph, 3, BY_BOTH)
    [work] = graph.find(Work)
    assert work.id in former
    assert (work.title, work.arxiv_id) == (TITLE, ID)
    assert [graph.node(name) for name in (*former, f"arxiv.org/abs/{ID}")] == [work] * 3
    assert len(graph.overview(ID).cited_by) == 3
    assert len(graph.neighbours(third, 2, types=[Work, Version]).of(Version)) == 3
    assert list(graph.frame("arxiv_citations").cited_arxiv_id.dropna()) == [ID] * 3
    with pytest.raises(NotFoundError, match="only from references"):
        graph.document(ID)
    with pytest.raises(InputError, match="is cited"):
        graph.delete(work)

    graph.delete(Version(third))
    assert len(list(graph.find(Work))) == 2
    for month in (1, 2):
        graph.delete(Paper(f"240{month}.00001", ""))
    assert graph.stats()["works"] == 0


def test_a_work_becomes_its_paper_and_comes_undone(graph):
    retitled = replace(BY_TITLE, title="Lunar forces in estuaries")
    version = cite(graph, 1, retitled, replace(retitled, arxiv_id=ID), BY_TITLE)
    cite(graph, 2, Reference("", doi=DOI))
    before = state(graph)
    graph.insert(MOON)
    ways = [row.resolved_by for row in graph.find(Citation, version_id=version, paper_id=ID)]
    assert ways == ["work", "arxiv-id", "title"]
    graph.update(MOON, doi=DOI)
    [work] = graph.find(Work)
    assert (work.paper_id, work.title, work.doi) == (ID, TITLE, DOI)
    graph.delete(MOON)
    assert state(graph) == before


def test_a_work_follows_a_paper_that_another_record_joins(library, graph):
    graph.insert(MOON)
    cite(graph, 1, Reference("", doi=DOI))
    with library._home.database.writing() as connection:
        papers.add_alias(connection, DOI, ID)
    graph.link()
    assert [row.paper_id for row in graph.find(Citation)] == [ID]


def test_a_paper_that_a_user_names_stands(graph):
    graph.insert(MOON)
    citation = graph.get(Citation, cite(graph, 1, SILT) + "/c0")
    updated = graph.update(citation, paper_id=ID)
    assert updated.paper_id == graph.get(Work, updated.work_id).paper_id == ID


@pytest.mark.parametrize(("way", "kept"), [("my model", "my model"), ("title", "")])
def test_it_stands_whatever_way_the_user_gives(graph, way, kept):
    graph.insert(MOON, Citation("c", title=SILT.title, paper_id=ID, resolved_by=way))
    stored = graph.get(Citation, "c")
    assert (stored.paper_id, stored.resolved_by) == (ID, kept)


def test_a_papers_id_is_doubted_only_if_title_and_authors_are_anothers(graph):
    graph.insert(replace(MOON, authors=(*TEAM, "Cy Fenn", "Al Ray", "Ed Hull"), doi=DOI))
    entries = (
        replace(BY_ID, authors=("Planck",)),
        Reference("", "Lunar forces", ("E. Hull", "X. Wu"), year=2023, doi=DOI),
        Reference("", TITLE, ("E. Hull",)),
        replace(SILT, arxiv_id=ID),
    )
    version = cite(graph, 1, *entries)
    assert [row.paper_id for row in graph.find(Citation, version_id=version)] == [ID, ID, ID, None]


def test_the_past_shows_only_what_had_been_told(graph):
    first = cite(graph, 3, BY_ID)
    cite(graph, 5, BY_BOTH)
    last = cite(graph, 7, replace(BY_TITLE, doi=DOI))

    def told(month):
        return [(row.arxiv_id, row.title, row.doi) for row in graph.as_of(end_of(month)).find(Work)]

    assert [told(2), told(4)] == [[], [(ID, "", "")]]
    assert [told(6), told(8)] == [[(ID, TITLE.upper(), "")], [(ID, TITLE.upper(), DOI)]]
    graph.delete(Version(first))
    assert told(4) == []
    graph.update(Version(last), time=dt.datetime(2024, 1, 1, tzinfo=dt.UTC))
    assert told(2) == [("", TITLE, DOI)]


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_arrival_and_what_came_and_went_leave_no_trace(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("papertide.store.graph.works._AT_A_TIME", 3)
    chance = random.Random(seed)
    pool = [BY_TITLE, BY_ID, BY_BOTH, SILT, replace(SILT, arxiv_id=ID), Reference("", doi=DOI)]
    pool += [replace(SILT, arxiv_id=""), replace(BY_TITLE, doi=DOI), Reference("", TITLE)]
    lists = {month: chance.sample(pool, 2) for month in range(1, 5)}
    with Library(tmp_path / "one") as one, Library(tmp_path / "other") as other:
        one.graph.insert(MOON)
        for month, references in lists.items():
            cite(one.graph, month, *references)
        passing = cite(other.graph, 9, *pool)
        for month in chance.sample(sorted(lists), len(lists)):
            cite(other.graph, month, *lists[month])
        other.graph.insert(MOON)
        other.graph.delete(Version(passing))
        assert state(one.graph) == state(other.graph)


def test_private_references_tell_other_readers_nothing(store_url, library):
    graph = library.graph
    for name in ("ann", "bob"):
        library.start("coastal tides", name=name)
    cite(graph, 3, BY_TITLE, BY_ID)
    shared = state(graph)
    manuscript = Paper("pt-own", "A secret manuscript")
    with library._home.database.writing() as connection:
        papers.put_private(connection, manuscript, "ann")
        early = dt.datetime(2021, 1, 1, tzinfo=dt.UTC)
        keep_private_version(connection, manuscript, document(BY_BOTH, SILT), early, "ann")
    ann, bob = library.seen_by("ann").graph, library.seen_by("bob").graph
    assert state(bob) == shared
    with pytest.raises(NotFoundError):
        bob.node(SILT.arxiv_id)
    assert ann.node(SILT.arxiv_id).title == SILT.title
    assert bob.get(Work, ann.get(Citation, "pt-own/c0").work_id)

    passing = cite(bob, 4, SILT)
    assert ann.get(Citation, "pt-own/c1").work_id == bob.node(SILT.arxiv_id).id
    bob.delete(Version(passing))
    assert state(bob) == shared
    library.upkeep.delete_reader("ann")
    with library._home.database.behind(None).reading() as connection:
        assert "silt" not in str(connection.execute(spellings.select()).all())
        assert connection.scalar(text("SELECT count(*) FROM works")) == 2


def test_a_manuscript_that_two_readers_had_keeps_no_trace_of_the_one_who_left(library, tmp_path):
    ann = library.start("coastal tides", name="annabel")
    manuscript = ann.report(save_source(tmp_path / "mine.gz")).paper
    (tmp_path / "profile.json").write_text(ann.export_profile())
    library.import_profile(tmp_path / "profile.json", name="bob")
    library.upkeep.delete_reader("annabel")
    assert library.seen_by("bob").graph.get(Citation, f"{manuscript.id}/c0").work_id
    with library._home.database.behind(None).reading() as connection:
        assert "annabel" not in str(connection.execute(spellings.select()).all())


def test_a_native_round_trip_keeps_works_and_their_ids(graph, tmp_path):
    cite(graph, 2, BY_ID)
    cite(graph, 1, BY_BOTH, SILT)
    graph.export(tmp_path / "tables", native=True)
    with Library(tmp_path / "other") as other:
        other.graph.import_files(tmp_path / "tables")
        for record in (Work, Citation):
            assert list(other.graph.find(record)) == list(graph.find(record))


def test_the_citations_of_an_earlier_store_are_merged(older_store):
    with older_store("0009") as connection:
        columns = (
            "id, placeholder, arxiv_id, authors, headings, paragraphs, key, title, resolved_by, "
            "venue, doi, title_key, text"
        )
        for id in "ab":
            values = f"'{id}', false, '{ID}'" + ", '[]'" * 3 + ", ''" * 7
            connection.execute(text(f"INSERT INTO citations ({columns}) VALUES ({values})"))
    with Library() as library:
        assert library.graph.overview(ID).linked == {"citations": 2}
