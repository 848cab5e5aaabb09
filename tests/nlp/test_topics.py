"""One notion of a topic, and of a person, wherever a reader names one."""

import datetime as dt
from dataclasses import replace

import pytest
from world import WORDS_ALONE, Life, on, papers_of

from papertide import Library
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Rule
from papertide.nlp import vocabulary
from papertide.nlp.paper_types import is_of_type
from papertide.nlp.people import authors_in_full, is_named
from papertide.nlp.topics import closest_topic, definitions, mentions, same_topic
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import rank


def entry_for(paper, *others, use_vocabulary=True, **profile):
    life = Life("surface codes")
    pool = CandidateFeatures([paper, *others, *papers_of(0)], use_vocabulary=use_vocabulary)
    return rank(life.profile.replace(**profile), {}, pool, WORDS_ALONE, life.settings).explain(0)


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("La3Ni2O7", "Pairing in La$_3$Ni$_2$O$_7$ films"),
        ("La3Ni2O7", r"Pairing in $\mathrm{La_{3}Ni_{2}O_{7}}$"),
        ("La$_3$Ni$_2$O$_7$", "Pairing in La₃Ni₂O₇"),
        ("moiré materials", r"Flat bands in Moir\'{e} materials"),
        ("Lyman-alpha forest", r"The Lyman-$\alpha$ forest"),
        ("Lambda CDM", "Cracks in $Λ$CDM"),
        ("high-Tc", "A high-$T_c$ phase"),
        ("c#", "Linting C#, quickly"),
        ("C++", "A C/C++17 library"),
        ("world model", r"A \textbf{W}orld \emph{model} of *tides*"),
        ("large language models", "Steering LLM Reasoning"),
        ("LLM agents", "Large Language Model agents at work"),
        ("rag", "On retrieval-augmented generation"),
        ("robot manipulation", "Robotic manipulation of cloth"),
    ],
)
def test_a_topic_is_found_however_it_is_spelt(topic, text):
    assert mentions(text, topic)


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("C++", "Vitamin C in C# programs"),
        ("C", "A C++ library"),
        ("A* search", "A search for tides"),
        ("odot", r"Halos of $10^9 M_\odot$"),
        ("retrieval-augmented generation", "Mopping with a rag"),
        ("retrieval-augmented generation", "We cut a region adjacency graph (RAG) in two"),
        ("supervised learning", "Features from SSL"),
    ],
)
def test_a_lookalike_is_not_the_topic(topic, text):
    assert not mentions(text, topic)


def test_a_text_defines_its_abbreviations():
    text = "Unlike self-supervised learning (SSL), tide gauge networks (TGNs) fail (USA; 2020)."
    assert definitions(text) == {"SSL": "self-supervised learning", "TGN": "tide gauge networks"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("RAG", "retrieval-augmented generation"),
        ("robot manipulation", "dexterous manipulation for humanoid robotics"),
        ("TGN", "tide gauge networks"),
        ("tide", None),
        ("C#", None),
    ],
)
def test_the_name_that_is_meant(typed, meant):
    names = [
        "retrieval-augmented generation",
        "dexterous manipulation for humanoid robotics",
        "tide gauge networks",
        "tide prediction",
        "C++",
    ]
    assert closest_topic(typed, names, None) == meant


def test_a_part_of_a_topic_is_not_the_same_topic():
    assert same_topic("LLMs", "large language model")
    assert not same_topic("LLM agents", "large language model")


def test_a_mute_knows_the_abbreviation_but_a_benchmark_has_no_vocabulary():
    paper = Paper("x", "LLM reasoning about a surface code")
    muted = {"large language models": 1.0}
    assert entry_for(paper, muted=muted).score == 0
    assert entry_for(paper, muted=muted, use_vocabulary=False).score > 0


def test_a_reason_knows_the_abbreviation_of_a_direction():
    life = Life("active galactic nuclei")
    pool = CandidateFeatures(
        [Paper("x", "AGN", "It is active."), *papers_of(0)], use_vocabulary=True
    )
    entry = rank(life.profile, {}, pool, WORDS_ALONE, life.settings).explain(0)
    assert "“active galactic nuclei”, which it mentions" in entry.why


def test_an_abbreviation_may_be_defined_a_word_late():
    paper = Paper(
        "x", "LLM agents for a surface code", "On large language model-based (LLM) agents."
    )
    assert entry_for(paper, muted={"large language models": 1.0}).score == 0


def test_a_new_abbreviation_is_learnt_from_the_days_papers():
    defining = Paper("y", "Gauges", "We train tide gauge networks (TGNs).")
    rules = (Rule(kind="keyword", value="tide gauge networks"),)
    entry = entry_for(Paper("x", "Deeper TGNs"), defining, must_read=rules)
    assert entry.tier == "must_read"
    assert "as “TGN”" in entry.why


def test_search_and_trends_share_the_spellings(words_alone):
    titles = ["La$_3$Ni$_2$O$_7$ films", "A C++ tool", "Vitamin C", "RAG at scale", "Ly$α$ halos"]
    day = dt.date(2026, 3, 2)
    with Library() as library:
        library.graph.insert(*(Paper(f"2603.0000{n}", t, date=day) for n, t in enumerate(titles)))
        for query, number in (
            ("La3Ni2O7", 0),
            ("C++", 1),
            ("retrieval-augmented generation", 3),
            ("Lyalpha", 4),
        ):
            assert [hit.paper.title for hit in library.search(query)] == [titles[number]]
            assert [period.papers for period in library.graph.trend(query).periods] == [1]


def test_the_vocabulary_was_made_with_todays_stemmer():
    assert all(vocabulary.known_topic(topic.name) for topic in vocabulary.all_topics())


def test_the_vocabulary_knows_topics_and_slips_but_no_scraps():
    found = vocabulary.topics_in("A billion little red dots from our experimental results")
    assert [topic.name.lower() for topic in found] == ["little red dots"]
    assert next(iter(found[0].categories)) == "astro-ph.GA"
    assert vocabulary.respelled("bilayer nickelats") == "bilayer nickelates"


@pytest.mark.parametrize(
    ("title", "abstract", "is_survey"),
    [
        (
            "A survey of nearby M dwarfs",
            "We observed 212 stars within 20 pc, and find that 31% of the sample flare.",
            False,
        ),
        (
            "A survey of nurses on night work",
            "We asked 400 participants about their sleep. Results show a strong effect of shifts.",
            False,
        ),
        (
            "A survey of tide models",
            "We review recent advances, give a taxonomy, and discuss open challenges and future "
            "directions.",
            True,
        ),
    ],
)
def test_only_a_survey_of_the_literature_is_a_survey_paper(title, abstract, is_survey):
    paper = Paper("x", title, abstract, categories=("astro-ph.SR",) if "dwarfs" in title else ())
    assert is_of_type(paper, "survey") == is_survey


CROWD = tuple(f"{chr(65 + number % 26)}. Member{number}" for number in range(769))


@pytest.mark.parametrize(
    ("authors", "category", "others", "is_must_read"),
    [
        (("Y. Li", *CROWD), "quant-ph", (), False),
        (("Y. Li", "B. Reed"), "hep-ex", (), False),
        (("Y. Li", "B. Reed"), "quant-ph", (), True),
        (("Y. Li", "B. Reed"), "quant-ph", ("Yun Li",), False),
        (("Y. Li", "B. Reed"), "hep-ex", ("Yao Li", "Bo Reed"), True),
    ],
)
def test_an_initial_needs_more_evidence(authors, category, others, is_must_read):
    paper = Paper("x", "Decays", authors=authors, categories=(category,))
    other = replace(on("codes", 1)[0], authors=others)
    rules = (Rule(kind="author", value="Yao Li"),)
    entry = entry_for(paper, other, must_read=rules, categories=("quant-ph",))
    assert (entry.tier == "must_read", "who may be Yao Li" in entry.why) == (is_must_read,) * 2


@pytest.mark.parametrize(
    ("author", "typed", "is_same"),
    [
        ("Jia-Wei Wang", "Wei Wang", False),
        ("Wang, Wei-Ming", "Wei Wang", False),
        ("Jia-Wei Wang", "Jiawei Wang", True),
        ("Jia-Wei Wang", "Jia Wei Wang", True),
        ("Jean-Luc Roy", "J.-L. Roy", True),
        ("Ana M. Ruiz-Sol", "Ana Ruiz-Sol", True),
        ("Ana Ruiz-Sol", "Ruiz-Sol", True),
    ],
)
def test_half_of_a_given_name_is_another_name(author, typed, is_same):
    assert is_named(author, typed) == is_same


def test_one_library_has_one_spelling_of_a_person():
    teams = [("O. Brandt", "Y. Li"), ("Oliver Brandt", "Yao Li"), ("Yun Li",)]
    papers = [Paper(str(number), "Tides", authors=team) for number, team in enumerate(teams)]
    assert authors_in_full(papers)[0] == ("Oliver Brandt", "Y. Li")
