from pathlib import Path

import pytest
from world import Life, papers_of

from papertide import Library
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Rule
from papertide.graph.titles import Identity, likeness
from papertide.nlp.llm.grounding import unfounded
from papertide.nlp.terms import phrases_of, stem
from papertide.nlp.topics import mentions

RELEASED_PROFILE = Path(__file__).with_name("profile_with_plurals.json")
"""Exported by the first release, which told "cache" from "caches" and has a direction for each."""

PLURALS = """
    model:models cache:caches niche:niches avalanche:avalanches approach:approaches mesh:meshes
    movie:movies tie:ties galaxy:galaxies survey:surveys bias:biases atlas:atlases virus:viruses
    case:cases phase:phases database:databases cause:causes idea:ideas process:processes box:boxes
    axe:axes analysis:analyses hypothesis:hypotheses metastasis:metastases matrix:matrices
    index:indices index:indexes vertex:vertices device:devices halo:haloes halo:halos metric:metrics
    gpu:gpus api:apis moe:moes gas:gases lens:lenses metalens:metalenses rnase:rnases
    kinase:kinases helix:helices sinus:sinuses subsidy:subsidies pollen:pollens try:tries
"""
UNRELATED = """
    generative:general effects:effective organ:organization
    university:universe learning:learn news:new thesis:these
    basis:base case:cas dose:dos dense:den plane:plan rate:rat index:indic gps:gp less:les
    rnase:rna dnase:dna erase:era trie:try
"""


def pairs(text):
    return [pair.split(":") for pair in text.split()]


def entry_for(life, abstract):
    return life.ranking([Paper("x", "Serving at scale", abstract), *papers_of(0)]).explain(0)


@pytest.mark.parametrize(("singular", "plural"), pairs(PLURALS))
def test_a_noun_and_its_plural_have_one_stem(singular, plural):
    assert stem(singular) == stem(plural)


@pytest.mark.parametrize(("first", "second"), pairs(UNRELATED))
def test_other_words_stay_apart(first, second):
    assert stem(first) != stem(second)


@pytest.mark.parametrize(
    ("keyword", "written"),
    [("KV cache", "KV caches"), ("KV caches", "KV-cache"), ("sparse matrix", "Sparse Matrices")],
)
def test_a_must_read_keyword_matches_in_either_number(keyword, written):
    life = Life("surface codes")
    life.profile = life.profile.replace(must_read=(Rule(kind="keyword", value=keyword),))
    entry = entry_for(life, f"We compress {written} tenfold.")
    assert entry.tier == "must_read"
    assert f"“{keyword}”" in entry.why


def test_a_phrase_is_named_as_it_was_written():
    assert list(phrases_of("Biases").values()) == ["biases"]


def test_a_generic_word_is_no_phrase_in_either_number():
    assert phrases_of("Focus. Focuses. Approaches.") == {}
    assert mentions("Two approaches", "approach")


def test_titles_that_differ_in_a_plural_name_one_paper():
    title = "Fast sparse {} products on small graphics cards"
    assert likeness(Identity(title.format("matrix")), Identity(title.format("matrices"))) == "near"


def test_a_models_prose_may_put_a_name_in_the_plural():
    source = "We study Markov Process theory for queues in hospitals."
    assert unfounded("We study Markov Processes for queues in hospitals.", source) == ""


@pytest.fixture
def released(home, words_alone):
    with Library(home) as library:
        yield library.import_profile(RELEASED_PROFILE)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("a KV cache", "must-read keyword “KV cache”"),
        ("KV caches", "must-read keyword “KV cache”"),
        ("sparse matrices", "must-read keyword “sparse matrices”"),
        ("selection bias", "muted “selection bias”"),
        ("selection biases", "muted “selection bias”"),
        ("movies", "muted “movies”"),
    ],
)
def test_the_rules_and_mutes_of_a_released_profile_hold(released, written, said):
    life = Life("surface codes")
    life.profile = released.profile()
    assert said in entry_for(life, f"We study {written}.").why


def test_directions_of_a_released_profile_that_differ_in_a_plural_stay_apart(released):
    released.feedback("more on caches")
    weights = {direction.name: direction.weight for direction in released.profile().directions}
    assert weights == {"caches": 1.0, "surface codes": 0.7, "cache": 0.7}
    released.remove("direction", "cache")
    names = [direction.name for direction in released.profile().directions]
    assert names == ["caches", "surface codes"]
