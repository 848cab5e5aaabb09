import pytest
from model_server import ModelServer

from papertide.core.config import EmbedderSettings
from papertide.core.errors import ServiceError
from papertide.nlp.glossary import pieces
from papertide.nlp.language import language_of
from papertide.nlp.multilingual import MultilingualModel

GERMAN = "Ich erforsche Neutronensterne und Dunkle Materie. Kosmologie interessiert mich nicht."


@pytest.fixture(scope="module")
def multilingual(model):
    found = MultilingualModel(EmbedderSettings().multilingual)
    try:
        found.vectors(["Is the model there?"])
    except ServiceError:
        pytest.skip("the multilingual model cannot be downloaded")
    return found


@pytest.fixture
def no_multilingual(monkeypatch, tmp_path):
    """A folder without the model's files, so that any use of it fails."""
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_MULTILINGUAL", str(tmp_path))


def interests(command):
    profile = command("profile", "--json").json
    return {one["name"].removesuffix("s") for one in profile["directions"]}, profile["muted"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I've studied de Sitter space", "en"),
        ("Hochschild homology, Turán problems", "en"),
        ("αβ T cells", "en"),
        ("", "en"),
        ("Quantenfehlerkorrektur", "de"),
        ("Ich mag large language models und reinforcement learning", "de"),
        ("keine LLMs", "de"),
        ("atmósferas de exoplanetas", "es"),
        ("LLM推理", "zh"),
        ("量子機械学習", "ja"),
        ("Я изучаю чёрные дыры", "other"),
    ],
)
def test_the_language_is_told(text, language):
    assert language_of(text) == language


def test_a_compound_is_cut_into_its_terms():
    found = pieces("Hochtemperatursupraleitung", "de")
    assert [piece.meanings[0] for piece in found] == ["high-temperature", "superconductivity"]


def test_a_phrase_means_the_same_in_another_language(multilingual):
    english, german, other = multilingual.vectors(["black holes", "Schwarze Löcher", "wheat"])
    assert english @ german > 0.8 > english @ other


@pytest.mark.parametrize(
    "about",
    [
        GERMAN,
        "Estudio las estrellas de neutrones y la materia oscura. No me interesa la cosmología.",
        "我研究中子星和暗物质，对宇宙学不感兴趣。",
        "中性子星と暗黒物質を研究しています。宇宙論には興味がありません。",
    ],
)
@pytest.mark.usefixtures("multilingual")
def test_topics_and_dislikes_are_put_into_english(command, about):
    assert "are guesses" in command("init", "--about", about).err
    assert interests(command) == ({"neutron star", "dark matter"}, ["cosmology"])


@pytest.mark.usefixtures("multilingual")
def test_a_dislike_alone_is_no_interest(command):
    refused = command("init", "--about", "Chemie interessiert mich nicht", status=1)
    assert "no research interest" in refused.err


@pytest.mark.usefixtures("no_multilingual")
def test_init_says_so_when_the_model_cannot_be_had(command):
    said = " ".join(command("init", "--about", GERMAN, status=1).err.split())
    assert "is in German, and needs a model" in said
    assert "Name your topics in English" in said


@pytest.mark.usefixtures("words_alone")
def test_no_model_is_fetched_when_embedders_are_off(command):
    assert "turned off" in " ".join(command("init", "--about", GERMAN, status=1).err.split())


@pytest.mark.usefixtures("no_multilingual")
def test_english_needs_no_model_and_a_foreign_sentence_in_it_is_left_out(command):
    about = "I work on the physics of neutron stars, and that is all I want. Bitte keine Chemie."
    assert "Bitte keine Chemie" in command("init", "--about", about).err
    assert not any("Chemie" in name for name in interests(command)[0])


@pytest.mark.usefixtures("no_multilingual")
def test_a_language_model_translates(command, monkeypatch):
    english = "I study neutron stars and dark matter. I am not interested in cosmology."
    with ModelServer() as server:
        server.use(monkeypatch)
        server.says({"english": english}, {"subjects": [{"name": "neutron stars"}]})
        assert "translated" in command("init", "--about", GERMAN).err
    assert interests(command) == ({"neutron star", "dark matter"}, ["cosmology"])
