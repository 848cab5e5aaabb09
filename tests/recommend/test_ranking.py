from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from world import Life, on, papers_of, subject_of, subjects_in

from papertide.core.config import DigestSettings
from papertide.core.records.events import Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Preferences, Rule, Signal
from papertide.nlp.key_phrases import key_phrases
from papertide.nlp.topics import mentions
from papertide.recommend.ranking.matching import fit_ridge, meaning_kernel


def entry_for(life, paper, others=None):
    return life.ranking([paper, *(others or papers_of(0)[1:])]).explain(0)


def test_ridge_agrees_with_the_closed_form():
    chance = np.random.default_rng(0)
    words, vectors = (chance.random(s, dtype=np.float32) / 3 for s in ((12, 9), (5, 4)))
    targets, weights = chance.random((12, 2), dtype=np.float32), np.full(12, 0.5, np.float32)
    kernel = words @ words.T
    kernel[:5, :5] += meaning_kernel(vectors, vectors)
    expected = np.linalg.solve(kernel + np.diag(1 / weights), targets)
    found = fit_ridge(sparse.csr_array(words), targets, weights, vectors).coefficients
    assert found == pytest.approx(expected, abs=0.005)


def test_parts_add_up_and_reasons_are_true():
    life = Life("surface codes and fast radio bursts")
    life.live("codes", "bursts", days=3)
    entries = life.ranking().entries()
    assert [entry.score for entry in entries] == sorted((e.score for e in entries), reverse=True)
    for entry in entries:
        assert list(entry.parts) == ["match", "prior", "dynamic", "must_read"]
        assert sum(entry.parts.values()) == pytest.approx(entry.score)
        assert entry.phrases
        assert all(mentions(entry.paper.text, each) and each in entry.why for each in entry.phrases)


def test_a_bare_title_gets_an_allowance_and_no_other_paper_does(monkeypatch):
    life = Life("surface codes")
    life.live("codes", days=3)
    whole = next(paper for paper in papers_of(5) if subject_of(paper) == "codes")
    pool = [replace(whole, id="bare", abstract=""), *papers_of(6)]

    def matches():
        return life.ranking(pool).by_words.fits[:, 0]

    allowed = matches()
    monkeypatch.setattr("papertide.recommend.ranking.matching.TITLE_GAIN", 0)
    assert allowed[0] > 1.1 * matches()[0] > 0
    assert (allowed[1:] == matches()[1:]).all()


def test_a_journals_paper_can_compete_with_those_in_the_categories_of_the_picks(monkeypatch):
    life = Life("surface codes")
    life.live("codes", days=5)
    twin, other = on("codes", 6)[0], on("glaciers", 6)[0]
    in_journals = [replace(paper, id=f"j{paper.id}", categories=()) for paper in (twin, other)]
    pool = [*in_journals, twin, *on("vision", 6)]
    ranking = life.ranking(pool)
    fits = ranking.by_words.fits[:, 0]
    assert fits[0] > 0.9 * fits[2]
    assert 0 in ranking.near and 1 not in ranking.near
    monkeypatch.setattr("papertide.recommend.ranking.matching.FIELD_SHARE", 0)
    without = life.ranking(pool).by_words.fits[:, 0]
    assert without[0] < 0.9 * without[2]
    assert (without[2:] == fits[2:]).all()


def test_a_reason_names_topics_and_never_scraps():
    def paper(number, title):
        abstract = r"It weighs a billion $M_\odot$, and its high $T_c$ is well known."
        return Paper(f"2604.{number:05}", title, abstract)

    life = Life("fast radio bursts")
    life.papers = {one.id: one for one in (paper(n, f"Fast radio burst {n}") for n in range(4))}
    life.tell(Feedback(selected=tuple(life.papers)))
    entry = entry_for(life, paper(9, "An FRB, or fast radio burst, from a globular cluster"))
    assert entry.phrases == ("fast radio bursts",)
    assert entry.why.startswith("Fits “fast radio bursts”, which it mentions.")

    entry = entry_for(life, paper(8, "Something else"))
    assert not entry.phrases
    assert "“Fast radio burst " in entry.why


def test_a_reason_names_the_direction_of_the_papers_title():
    life = Life("surface codes and altermagnets")
    life.live("codes", days=3)
    abstract = "We image the lattice of an altermagnet, and find a threshold for its order."
    entry = entry_for(life, Paper("x", "Altermagnetic order in rutile films", abstract))
    assert entry.direction == "altermagnets"


def test_each_direction_gets_its_share():
    life = Life("surface codes, fast radio bursts and protein folding", size=6)
    life.profile = life.profile.replace(topics={"radio burst": 1, "protein folding": 1})
    assert set(subjects_in(life.ranking().entries())) == {"codes", "bursts", "proteins"}


def test_a_thin_day_gives_a_short_list():
    life = Life("surface codes")
    life.settings = DigestSettings()
    day = on("codes", 0)[:2] + on("vision", 0) + on("markets", 0)
    assert subjects_in(life.ranking(day).entries()) == ["codes", "codes"]


def test_near_duplicates_do_not_crowd_the_list():
    paper = on("codes", 0)[0]
    copies = [replace(paper, id=str(n), title=f"{paper.title} II") for n in range(5)]
    ranking = Life("surface codes").ranking(copies + papers_of(0))
    assert sum(entry.paper.abstract == paper.abstract for entry in ranking.entries()) == 1
    assert "nearly the same as number" in ranking.explain(4).why


@pytest.mark.parametrize(
    ("kind", "value", "fields"),
    [
        ("author", "Ada Quill", {"authors": ("A. Quill",)}),
        ("author", "Quill, Ada", {"authors": ("Adá B. Quill",)}),
        ("author", "Tide Collaboration", {"authors": ("The Tide Collaboration",)}),
        ("institution", "Example University", {"institutions": ("Physics, Example University",)}),
        ("keyword", "tide gauges", {"title": "A tide-gauge record"}),
        ("dataset", "TideSet", {"abstract": "We test on TideSet."}),
    ],
)
def test_a_rule_always_shows_its_papers(kind, value, fields):
    life = Life("surface codes", size=3)
    life.profile = life.profile.replace(
        must_read=(Rule(kind=kind, value=value),), muted={"auction": 1}
    )
    entry = entry_for(life, replace(on("markets", 1)[0], **fields))
    assert (entry.tier, entry.parts["must_read"]) == ("must_read", 0.15)
    assert entry.rank
    assert "must-read" in entry.why or "always want" in entry.why


def test_a_rule_that_matches_too_much_leaves_room_for_the_directions():
    life = Life("surface codes", size=4)
    life.profile = life.profile.replace(must_read=(Rule(kind="keyword", value="auction"),))
    ranking = life.ranking()
    assert sorted(subjects_in(ranking.entries())) == ["codes", "codes", "markets", "markets"]
    assert ranking.must_reads_left_out() == 4


def test_a_rule_matches_whole_words_and_the_right_person():
    life = Life("surface codes")
    rules = (Rule(kind="keyword", value="ion"), Rule(kind="author", value="Ada Quill"))
    life.profile = life.profile.replace(must_read=rules)
    assert entry_for(life, Paper("x", "Fusion in motion", authors=("Abe Quill",))).rank is None


def test_a_muted_topic_may_be_the_name_of_a_category():
    life = Life("image segmentation and surface codes, but not computer vision")
    ranking = life.ranking()
    assert set(subjects_in(ranking.entries())) == {"codes"}
    assert "muted “computer vision”" in ranking.explain(papers_of(0).index(on("vision", 0)[0])).why


@pytest.mark.parametrize(
    ("change", "part", "sign"),
    [
        ({"authors": {"Ada Quill": 1}}, "prior", 1),
        ({"institutions": {"Example Lab": 1}}, "prior", 1),
        ({"muted": {"Ada Quill": 1}}, "match", -1),
        ({"topics": {"tensor networks": 1}}, "match", 1),
        ({"muted": {"tensor networks": 0.6}}, "match", -1),
        ({"preferences": Preferences(methods={"tensor networks": 1})}, "match", 1),
        ({"preferences": Preferences(applications={"tensor networks": -1})}, "match", -1),
        ({"preferences": Preferences(paper_types={"survey": -1})}, "match", -1),
        (
            {"signals": (Signal(topic="surface code", kind="strong", count=2, strength=1),)},
            "dynamic",
            1,
        ),
    ],
)
def test_each_part_of_a_profile_moves_its_part_of_the_score(change, part, sign):
    title = "A survey of tensor networks for the surface code"
    paper = Paper("x", title, authors=("Ada Quill",), institutions=("Example Lab",))
    life = Life("surface codes")
    before = entry_for(life, paper)
    life.profile = life.profile.replace(**change)
    assert sign * (entry_for(life, paper).parts[part] - before.parts[part]) > 0.01


def test_a_rejection_weighs_more_than_a_skip_and_a_selection_raises():
    paper = on("codes", 0)[0]
    alike = replace(paper, id="x", title=f"Again: {paper.title}")
    scores = []
    for verdict in ("rejected", "skipped", None, "selected"):
        life = Life("surface codes")
        life.tell(Feedback(**{verdict: (paper.id,)} if verdict else {}))
        scores.append(entry_for(life, alike, papers_of(1)).score)
    assert scores == sorted(set(scores))


def test_a_full_list_has_marked_exploring_places():
    life = Life("surface codes")
    far = [replace(p, categories=("quant-ph",)) for d in range(1, 30) for p in on("glaciers", d)]
    day = [paper for d in range(3) for paper in on("codes", d)] + far
    for places in (0, 2):
        life.settings = DigestSettings(size=10, explore=places)
        trials = [entry for entry in life.ranking(day).entries() if entry.exploring]
        assert len(trials) == places
        assert all("glacier" in each.paper.title and "Exploring" in each.why for each in trials)

    life.profile = life.profile.replace(categories=("cs.IT",))
    day[:18] = [replace(paper, categories=("quant-ph", "cs.IT")) for paper in day[:18]]
    entries = life.ranking(day).entries()
    assert [entry.exploring for entry in entries] == [False] * 10


def test_meaning_finds_what_words_miss(model):
    wanted = Paper("x", "Tumour growth in mice slows under chemotherapy")
    for embeddings, is_found in ((model, True), (Life("oncology").embeddings, False)):
        entries = (
            Life("cancer treatment", embeddings).ranking([wanted, *on("markets", 0)]).entries()
        )
        assert (wanted in [entry.paper for entry in entries]) is is_found


def test_key_phrases_are_whole():
    assert key_phrases(on("bursts", 0), on("codes", 0), 1) == ["fast radio burst"]
