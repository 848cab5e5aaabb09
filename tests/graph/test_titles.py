import pytest

from papertide.graph.titles import KEY_LENGTH, Identity, best_match, likeness, title_keys

TITLE = "Tidal Networks for Generalised Harbour Forecasting"
TEAM = ("Ada Quill", "Bo Réed")
STORED = Identity(TITLE, TEAM, 2024)
LISTED = ("Quill, A.", "B. Reed", "others")


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("{TIDAL} networks for generalised harbour-forecasting.", "equal"),
        ("A Tidal Network for Generalized Harbour Forecasting", "near"),
        ("Tidal Networks for Generalised Harbor Forecasting", "near"),
        ("Tidal Networks for Generalised Harbour Forecatsing", "near"),
        ("Tidal Networks for Harbour Forecasting", "near"),
        (f"Ebb: {TITLE}", "near"),
        (f"{TITLE}: What Sparse Gauges Can Tell", "near"),
    ],
)
def test_a_slightly_changed_title_is_found_and_accepted(title, verdict):
    assert title_keys(title) & title_keys(TITLE)
    work = Identity(title, LISTED, 2025)
    assert likeness(work, STORED) == likeness(STORED, work) == verdict


@pytest.mark.parametrize(
    "work",
    [
        Identity(TITLE, ["Cy Marsh"]),
        Identity(TITLE, year=2010),
        Identity("Tidal Networks for Harbour Forecasting"),
        Identity("Tidal Networks for Harbour Forecasting", TEAM, 2015),
        Identity("Tidal Networks for Generalised River Forecasting", TEAM),
        Identity(f"{TITLE} II", TEAM),
        Identity(f"Erratum: {TITLE}", TEAM),
        Identity(f"Comment on {TITLE}", TEAM),
        Identity(TITLE.replace("Networks", "Networks++"), TEAM),
        Identity("???", TEAM),
    ],
)
def test_doubt_means_no_link(work):
    assert likeness(work, STORED) is None


def test_a_short_title_needs_its_authors():
    assert likeness(Identity("On Tides"), Identity("On tides", TEAM)) is None
    assert likeness(Identity("On Tides", LISTED), Identity("On tides", TEAM)) == "equal"


def test_an_equal_title_beats_a_near_one_and_a_tie_links_nothing():
    near = Identity(f"Ebb: {TITLE}", TEAM)
    assert best_match(STORED, {1: near, 2: STORED}) == 2
    assert best_match(STORED, {1: near, 2: STORED, 3: STORED}) is None


def test_keys_are_few_and_short():
    keys = title_keys(" ".join(f"tide{number}" for number in range(5000)))
    assert [len(key) for key in keys] == [KEY_LENGTH]
    assert title_keys("…") == set()
