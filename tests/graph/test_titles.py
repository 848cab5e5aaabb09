import pytest

from papertide.graph.linking import KEY_LENGTH, Work, best_match, likeness, title_keys

TITLE = "Tidal Networks for Generalised Harbour Forecasting"
TEAM = ("Ada Quill", "Bo Réed")
STORED = Work(TITLE, TEAM, 2024)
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
    work = Work(title, LISTED, 2025)
    assert likeness(work, STORED) == likeness(STORED, work) == verdict


@pytest.mark.parametrize(
    "work",
    [
        Work(TITLE, ["Cy Marsh"]),
        Work(TITLE, year=2010),
        Work("Tidal Networks for Harbour Forecasting"),
        Work("Tidal Networks for Harbour Forecasting", TEAM, 2015),
        Work("Tidal Networks for Generalised River Forecasting", TEAM),
        Work(f"{TITLE} II", TEAM),
        Work(f"Erratum: {TITLE}", TEAM),
        Work(f"Comment on {TITLE}", TEAM),
        Work(TITLE.replace("Networks", "Networks++"), TEAM),
        Work("???", TEAM),
    ],
)
def test_doubt_means_no_link(work):
    assert likeness(work, STORED) is None


def test_a_short_title_needs_its_authors():
    assert likeness(Work("On Tides"), Work("On tides", TEAM)) is None
    assert likeness(Work("On Tides", LISTED), Work("On tides", TEAM)) == "equal"


def test_an_equal_title_beats_a_near_one_and_a_tie_links_nothing():
    near = Work(f"Ebb: {TITLE}", TEAM)
    assert best_match(STORED, {1: near, 2: STORED}) == 2
    assert best_match(STORED, {1: near, 2: STORED, 3: STORED}) is None


def test_keys_are_few_and_short():
    keys = title_keys(" ".join(f"tide{number}" for number in range(5000)))
    assert [len(key) for key in keys] == [KEY_LENGTH]
    assert title_keys("…") == set()
