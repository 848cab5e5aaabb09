import sqlite3
from contextlib import closing
from itertools import islice

import pytest
from graph.samples import forum, save_forums
from search.samples import BARNACLES, DOCTORS, MOONS, PAPERS, TIDES, ids, text

from papertide import InputError, Library, Paper, PapertideError, Progress
from papertide.app.search import INDEX_FILE
from papertide.graph import Paragraph, SubmissionAuthor, Version
from papertide.graph.search import indexing, vectors
from papertide.store import database, search_index
from papertide.store.search_index import Index


def test_it_follows_the_store(store_url):
    with Library() as library, Library() as other:
        other.graph.insert(*PAPERS)
        assert library.search("walrus") == []
        other.graph.insert(Paper("2604.00001", "A walrus census"))
        assert ids(library.search("walrus")) == ["2604.00001"]
        other.graph.update(MOONS, title="Warming Europa")
        assert (ids(library.search("europa")), library.search("heating")) == ([MOONS.id], [])
        other.graph.delete(MOONS)
        assert library.search("europa") == []
        assert library.index().papers == len(PAPERS)


def test_feedback_costs_no_comparison_with_the_store(library, monkeypatch):
    found = library.search("tides")
    library.start("coastal tides").add("topic", "harbours")
    monkeypatch.delattr("papertide.store.search_index.paper_states")
    assert library.search("tides") == found != []


@pytest.fixture
def compared(monkeypatch):
    """The ids that each comparison with the store read."""
    calls, states = [], search_index.paper_states

    def noting(*arguments):
        calls.append(set(found := states(*arguments)))
        return found

    monkeypatch.setattr(search_index, "paper_states", noting)
    return calls


def test_only_new_papers_and_texts_are_compared(store_url, compared):
    with Library() as library:
        library.graph.insert(*PAPERS)
        library.index()
        library.graph.insert(Paper("2604.00001", "A walrus census"))
        library.graph.add(TIDES, text(BARNACLES), version=1)
        assert ids(library.search("barnacles")) == [TIDES.id]
        assert compared[1:] == [{"2604.00001", TIDES.id}]


@pytest.mark.parametrize("limit", ["_CHANGES_KEPT", "_MOST_IDS_LOGGED"])
def test_changes_that_outgrow_the_log_are_still_found(library, compared, monkeypatch, limit):
    monkeypatch.setattr(database, limit, 1)
    library.index()
    library.graph.insert(Paper("2604.00001", "A walrus census"), Paper("2604.00002", "Seals"))
    assert ids(library.search("walrus")) == ["2604.00001"]
    assert len(compared[-1]) == len(PAPERS) + 2


def test_it_follows_a_store_that_is_put_back(library, home, tmp_path):
    def copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    copy(home / "papertide.db", tmp_path / "earlier.db")
    library.graph.insert(Paper("2604.00001", "A walrus census"))
    library.index()
    copy(tmp_path / "earlier.db", home / "papertide.db")
    library.graph.insert(Paper("2604.00002", "A puffin census"))
    assert ids(library.search("census")) == ["2604.00002"]


def test_only_the_newest_full_text_is_searched(library):
    library.graph.add(TIDES, text(BARNACLES), version=1)
    assert ids(library.search("barnacles")) == [TIDES.id]
    library.graph.add(TIDES, text("Mussels do no harm."), version=2)
    assert (ids(library.search("mussels")), library.search("barnacles")) == ([TIDES.id], [])


def test_a_submission_that_is_no_papers_is_found(library, tmp_path):
    unlinked = forum("F2", title="Counting puffins", abstract="With drones.")
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", unlinked))
    [hit] = library.search("puffins")
    assert hit.paper.link == "https://openreview.net/forum?id=F2"


def test_a_submissions_authors_are_found_once_they_are_named(library, tmp_path):
    anonymous = forum("F2", title="Counting puffins", authors=["Anonymous"], authorids=[])
    named = forum("F2", title="Counting puffins", authors=["Zed Zyzzyva"], authorids=["~Zed_Z1"])
    for notes, found in ((anonymous, []), (named, ["F2"])):
        library.graph.import_files(save_forums(tmp_path / f"{len(found)}.jsonl", notes))
        assert ids(library.search("Zyzzyva")) == found
    [author] = library.graph.find(SubmissionAuthor)
    library.graph.update(author, name="Quux Quuxley")
    assert ids(library.search("Quuxley")) == ["F2"]


def test_an_edit_that_keeps_a_paragraphs_length_is_found(library):
    library.graph.add(TIDES, text("Ports want walruses."), version=1)
    library.index()
    [paragraph] = library.graph.find(Paragraph)
    library.graph.update(paragraph, text="Ports want penguins.")
    assert (ids(library.search("penguins")), library.search("walruses")) == ([TIDES.id], [])


def test_a_text_that_another_paper_takes_over_leaves_the_first(library):
    version = Version(f"{TIDES.id}v1", paper_id=MOONS.id)
    paragraph = Paragraph(id="p", version_id=version.id, position=0, text="Walruses abound.")
    library.graph.insert(version, paragraph)
    assert ids(library.search("walruses")) == [MOONS.id]
    library.graph.add(TIDES, text(BARNACLES), version=1)
    assert library.search("walruses") == []


def of_another_release(path):
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:10_000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\0")),
        of_another_release,
    ],
)
def test_a_damaged_index_is_made_anew(library, notices, home, damage):
    before = library.search("tides")
    damage(home / INDEX_FILE)
    assert library.search("tides") == before
    assert "made anew" in notices.said[0]


def test_an_index_that_cannot_be_opened_is_named(library, home):
    (home / INDEX_FILE).mkdir(parents=True)
    with pytest.raises(PapertideError, match=r"search\.db"):
        library.search("tides")


def test_indexing_resumes_where_it_was_stopped(library, monkeypatch):
    class Impatient(Progress):
        def track(self, items, *_):
            yield from islice(items, 3)
            raise KeyboardInterrupt

    monkeypatch.setattr(indexing, "_BATCH", 2)
    monkeypatch.setattr(indexing, "_SHOW_PROGRESS_FROM", 1)
    with Library(progress=Impatient()) as stopped, pytest.raises(KeyboardInterrupt):
        stopped.index()
    added, add = [], Index._add
    monkeypatch.setattr(Index, "_add", lambda index, new: added.append(add(index, new)))
    assert (library.index().papers, len(added)) == (5, 3)


def test_what_was_embedded_before_serves_a_new_index(with_model, home):
    with_model.index(embed=True)
    (home / INDEX_FILE).unlink()
    assert with_model.index().embedded == len(PAPERS)
    with_model.graph.update(DOCTORS, abstract="Withdrawn.")
    assert with_model.index().embedded == len(PAPERS) - 1


def test_another_models_sketches_are_dropped(with_model, monkeypatch):
    with_model.index(embed=True)
    monkeypatch.setattr(vectors, "_identity", lambda _: "another")
    monkeypatch.setattr("papertide.nlp.embedding.Embeddings.cached", lambda *_: {})
    assert with_model.index().embedded == 0


def test_without_a_model_words_still_find(library, notices, monkeypatch, tmp_path):
    with pytest.raises(InputError, match=r"embedder\.enabled"):
        library.index(embed=True)
    monkeypatch.delenv("PAPERTIDE_EMBEDDER_ENABLED")
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_MODEL", str(tmp_path))
    with Library(progress=notices) as broken:
        assert ids(broken.search("moon")) == [MOONS.id]
        assert "words alone" in notices.said[0]
    with Library() as broken, pytest.raises(PapertideError, match="5 papers to go"):
        broken.index(embed=True)
