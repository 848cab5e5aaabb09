import datetime as dt
from itertools import permutations

import pytest
from graph.samples import forum, save_forums, save_source

from papertide import Paper
from papertide.app import own_files
from papertide.core.errors import NotFoundError
from papertide.core.records import document
from papertide.graph import Author, SubmissionAuthor, Version, VersionAuthor
from papertide.graph.authors.evidence import Byline, Team, log_odds
from papertide.graph.authors.grouping import Namesake, same_people
from papertide.graph.authors.names import person_name, share_of
from papertide.graph.versions import keep_private_version

TIDES = "Harmonic analysis of tide gauges predicts storm surges in shallow estuaries"
SURGES = "Forecasts of coastal storm surges from sparse tide gauges and satellite altimetry"
CODES = "Decoding quantum LDPC codes with belief propagation under circuit noise"


def add(graph, number, names, text=TIDES, category="physics.ao-ph", version=None):
    day = dt.date(2024, number, 1)
    paper = Paper(f"24{number:02}.00001", text, text, names, (category,), day, "arxiv")
    graph.add(paper, document.Document("latex", f"{text} {version}", text), version=version)
    return paper.id


def people(graph, name):
    """The papers and submissions of each author of this name."""
    found = {}
    for edge in graph.find(VersionAuthor, name=name):
        found.setdefault(edge.author_id, set()).add(graph.get(Version, edge.version_id).paper_id)
    for edge in graph.find(SubmissionAuthor, name=name):
        found.setdefault(edge.author_id, set()).add(edge.submission_id)
    return sorted(map(sorted, found.values()))


def namesake(id, name, *others, text=TIDES, **more):
    line = Byline(person_name(name), Team(id, (name, *others), text))
    return Namesake(id, [line], frozenset([line.name]), frozenset([id]), **more)


def groups(*authors):
    return sorted(sorted(one.id for one in group) for group in same_people(authors))


@pytest.mark.parametrize(
    ("one", "other", "fit"),
    [
        ("Łucja Müller", "Muller, Lucja", True),
        ("Jia-Wei Li", "Jia Wei Li", True),
        ("A. Quill", "Ada B. Quill Jr.", True),
        ("Ada B. Quill", "Ada C. Quill", False),
        ("Jia-Wei Li", "Jia Li", False),
    ],
)
def test_spellings_of_one_name_fit(one, other, fit):
    assert person_name(one).fits(person_name(other)) is fit


def test_names_are_as_common_as_on_arxiv():
    names = ["Ada Quill", "David Miller", "Wei Wang", "W. Wang"]
    assert sorted(names, key=lambda name: share_of(person_name(name))) == names


def test_a_common_name_needs_a_co_author_and_a_rare_one_a_subject(any_graph):
    first = add(any_graph, 1, ("Wei Wang", "Ada Quill", "Bo Fenwick"))
    second = add(any_graph, 2, ("Ada Quill", "Wei Wang"), SURGES)
    third = add(any_graph, 3, ("Wei Wang",), CODES, "quant-ph")
    fourth = add(any_graph, 4, ("Wei Wang", "Cy Marsh"), "Tide gauges of the Baltic: a census")
    fifth = add(any_graph, 5, ("Ada Quill",), "Supermassive black holes", "astro-ph.GA")
    assert people(any_graph, "Ada Quill") == [[first, second], [fifth]]
    assert people(any_graph, "Wei Wang") == [[first, second], [third], [fourth]]
    near = any_graph.neighbours(first, 3, types=[Author, Version, Paper])
    assert second in {paper.id for paper in near.of(Paper)}


def test_a_merged_author_keeps_their_ids_and_their_past(graph):
    later = add(graph, 5, ("Ada Quill",), SURGES)
    [shown] = graph.find(Author)
    earlier = add(graph, 1, ("Ada Quill",))
    add(graph, 5, ("Ada Quill",), SURGES, version=2)
    [author] = graph.find(Author)
    assert author.id.startswith(earlier)
    assert graph.get(Author, shown.id) == graph.node(f"authors:{shown.id}") == author
    past = graph.as_of(dt.date(2024, 2, 1))
    assert later not in repr(past.neighbours(author, 2).nodes)
    with pytest.raises(NotFoundError):
        graph.as_of(dt.date(2023, 1, 1)).locate(shown.id)


def test_rows_that_were_read_before_a_merge_still_serve(any_graph):
    graph, names = any_graph, ("Ada Quill", "Bo Reed")
    later = add(graph, 2, names)
    ada = graph.update(graph.get(Author, f"{later}/adaquill1"), email="ada@example.org")
    add(graph, 1, names)
    merged = graph.update(ada, dblp="q/1")
    assert (merged.id, merged.email) == ("2401.00001/adaquill1", ada.email)
    assert list(graph.find(Author, id=[ada.id])) == [merged]
    assert graph.insert(ada, VersionAuthor(later, ada.id), VersionAuthor("v", ada.id)) == 1
    assert len(graph.frame(VersionAuthor, author_id=ada.id)) == 3
    assert graph.get(VersionAuthor, "v", ada.id).author_id == merged.id
    assert graph.delete(ada)
    assert graph.get(Author, merged.id) is None


def test_an_author_goes_with_the_last_text_or_submission_that_names_them(library, graph):
    papers = [add(graph, month, ("Ada Quill", "Bo Reed")) for month in (1, 2)]
    graph.insert(SubmissionAuthor("F1", f"{papers[0]}/adaquill1"))
    for paper in papers:
        own_files.remove_text(library._home, f"versions:{paper}")
    assert [one.name for one in graph.find(Author)] == ["Ada Quill"]


def test_an_earlier_export_brings_no_merged_author_back(graph, tmp_path):
    add(graph, 5, ("Ada Quill",), SURGES)
    graph.export(tmp_path / "out", native=True)
    add(graph, 1, ("Ada Quill",))
    before = graph.stats()
    graph.import_files(tmp_path / "out")
    assert graph.stats() == before


def test_a_submission_shares_its_authors_with_its_paper(graph, tmp_path):
    fields = {"title": TIDES, "authors": ["Wei Wang", "Yu Li"], "authorids": ["~Wei_Wang7", "y@l"]}
    paper = add(graph, 1, ("Wei Wang", "Y. Li"))
    for _ in range(2):
        graph.import_files(save_forums(tmp_path / "forums.jsonl", forum(**fields)))
        assert people(graph, "Wei Wang") == [[paper, "F1"]]
        assert {one.id for one in graph.find(Author)} == {"~Wei_Wang7", f"{paper}/yli1"}
    graph.export(tmp_path / "out")
    for table in ("arxiv_authors", "openreview_authors"):
        assert len(graph.frame(table)) == 2


def test_two_ids_of_a_service_stay_apart_even_through_a_third():
    first, second = (namesake(id, "Ada Quill", "Bo Fenwick", is_identified=True) for id in "ab")
    assert groups(first, second, namesake("c", "Ada Quill", "Bo Fenwick")) == [["a", "c"]]


def test_an_initial_does_not_join_two_names_in_any_order():
    names = {"a": "Ada Quill", "b": "A. Quill", "c": "Alan Quill"}
    for order in permutations(names):
        assert groups(*(namesake(id, names[id], "Bo Fenwick") for id in order)) == [["a", "b"]]


def test_two_on_one_byline_stay_two(graph):
    for number in (1, 2):
        add(graph, number, ("Ada Quill", "Ada Quill", "Bo Fenwick", "Anonymous Author"))
    assert len(people(graph, "Ada Quill")) == 4
    assert len(people(graph, "Anonymous Author")) == 2
    assert len(people(graph, "Bo Fenwick")) == 1


def test_citing_ones_own_work_and_an_affiliation_count():
    name = person_name("David Miller")
    cited = Byline(name, Team("a", ["David Miller"], TIDES), ("University of Hull",))
    plain = Byline(name, Team("b", ["David Miller"], SURGES))
    citing = Byline(name, Team("b", ["David Miller"], SURGES, cites=frozenset("a")))
    assert log_odds(cited, citing) > log_odds(cited, plain)
    assert log_odds(cited, plain._replace(affiliations=("Hull, University of",))) > log_odds(
        cited, plain
    )


def test_a_private_manuscript_joins_nobody(words_alone, library, tmp_path):
    add(library.graph, 1, ("Ada Quill", "Bo Reed"), "Predicting coastal tides from altimetry")
    library.start("coastal tides").report(save_source(tmp_path / "draft.gz"))
    assert [len(own) for own in people(library.graph, "Ada Quill")] == [1, 1]


def test_a_private_text_does_not_hide_a_submissions_author(store_url, library):
    graph, paper = library.graph, Paper("2401.00001", TIDES)
    for name in ("ann", "bob"):
        library.start("coastal tides", name=name)
    graph.insert(paper)
    text = document.Document("pdf", authors=(document.Author("Ada Quill"),))
    with library._home.database.writing() as connection:
        keep_private_version(connection, paper, text, library._home.now(), "ann")
    [author] = graph.find(Author)
    bob = library.seen_by("bob").graph
    assert not list(bob.find(Author))
    graph.insert(SubmissionAuthor("F1", author.id))
    assert list(bob.find(Author)) == [author]


def test_a_large_collaboration_is_merged(graph):
    names = ("Y. Wang", *(f"A. Member{number}" for number in range(600)))
    add(graph, 1, names, TIDES, "hep-ex")
    add(graph, 2, names, SURGES, "hep-ex")
    assert graph.stats()["authors"] == len(names)
