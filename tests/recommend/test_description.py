import pytest
from hypothesis import given
from hypothesis import strategies as st

from papertide.recommend.profile.description import read_description, with_real_names


@pytest.mark.parametrize(
    ("text", "directions", "muted"),
    [
        (
            "I work on protein language models and quantum error correction",
            ["protein language models", "quantum error correction"],
            [],
        ),
        (
            "Not interested in computer vision. I study neutrino oscillations",
            ["neutrino oscillations"],
            ["computer vision"],
        ),
        ("LLM agents, but no vision or robotics", ["LLM agents"], ["vision", "robotics"]),
        (
            "I'm an astronomer working on pulsars and magnetars, not exoplanets",
            ["pulsars", "magnetars"],
            ["exoplanets"],
        ),
        ("I don't work on vision, I work on soil microbes", ["soil microbes"], ["vision"]),
        ("I used to work on NLP and now study climate modelling", ["climate modelling"], ["NLP"]),
        ("Coral bleaching; string theory is not my thing", ["Coral bleaching"], ["string theory"]),
        ("not only surface codes but also colour codes", ["surface codes", "colour codes"], []),
        (
            "no-regret learning, E. coli metabolism and in vivo imaging",
            ["no-regret learning", "E. coli metabolism", "in vivo imaging"],
            [],
        ),
        ("learning without labels", ["learning without labels"], []),
        ("agents for web, mobile and desktop", ["agents for web, mobile and desktop"], []),
        ("galaxy formation and evolution", ["galaxy formation and evolution"], []),
        ("speech and language processing", ["speech and language processing"], []),
        (
            "dwarf galaxies and their star formation",
            ["dwarf galaxies and their star formation"],
            [],
        ),
        ("machine learning, anything but LLMs", ["machine learning"], ["LLMs"]),
        ("I love cosmology, hate string theory", ["cosmology"], ["string theory"]),
        ("Optics. I'd rather not see LLM papers. Dislikes: yeast", ["Optics"], ["LLM", "yeast"]),
        ("Avoid LLM papers, give me graph theory", ["graph theory"], ["LLM"]),
        ("Hate speech detection, NO signaling", ["Hate speech detection", "NO signaling"], []),
        ("I study patients who do not want surgery", ["patients who do not want surgery"], []),
        ("Optics. Not interested: plants, including moss", ["Optics"], ["plants", "moss"]),
        ("optimization and machine learning", ["optimization", "machine learning"], []),
        ("I work at Example on vitamin D. We study bones", ["vitamin D", "bones"], []),
        ("I am a glaciologist", ["glaciology"], []),
        ("skip graphs, hash tables", ["skip graphs", "hash tables"], []),
        ("Applied statistician. Survival analysis", ["Survival analysis"], []),
        ("the best robotics papers of the month", ["robotics"], []),
        ("stability of the solar system", ["stability of the solar system"], []),
        ("dwarf galaxies and reionization", ["dwarf galaxies", "reionization"], []),
        ("I am a glaciologist: ice shelves, crevasses", ["ice shelves", "crevasses"], []),
        ("Marine biologist: corals, kelp forests", ["corals", "kelp forests"], []),
        ("I am a chemist working on enzymes: kinetics, folding", ["enzymes"], []),
        ("After ten years I have left auctions behind. Ice shelves", ["Ice shelves"], ["auctions"]),
        ("I have moved away from auctions, now I study ice", ["ice"], ["auctions"]),
    ],
)
def test_directions_and_mutes(text, directions, muted):
    found = read_description(text)
    assert ([topic.name for topic in found.directions], found.muted) == (directions, muted)


def test_details_stay_with_their_direction():
    [topic] = read_description("long-context models: KV caches, memory and compression").directions
    assert topic.name == "long-context models"
    assert "KV caches" in topic.statement


def test_the_other_fields():
    found = read_description(
        "I'm a student at Example University studying superconductivity using tensor networks. "
        "Occasionally I read about causal inference. No surveys please."
    )
    assert [topic.name for topic in found.directions] == ["superconductivity"]
    assert (found.methods, found.secondary) == (["tensor networks"], ["causal inference"])
    assert (found.institutions, found.paper_types) == (["Example University"], {"survey": -1})


def test_a_clause_is_named_as_papers_name_it(model):
    said = "I want to know how planets formed in young disks, especially pebble accretion"
    general, narrower = with_real_names(read_description(said), model).directions
    assert (general.name.lower(), narrower.name) == ("planet formation", "pebble accretion")
    assert general.statement.startswith("how planets formed in young disks")


@given(st.text(max_size=200))
def test_any_text_gives_named_topics(text):
    assert all(topic.name.strip() for topic in read_description(text).directions)
