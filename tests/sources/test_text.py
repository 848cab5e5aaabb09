"""Names, TeX and categories."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papertide.core.categories import CATEGORIES, known_category
from papertide.core.errors import InputError
from papertide.sources.metadata import from_loose_tex
from papertide.sources.names import read_byline, read_name_list, split_names


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"G\"odel, Erd\H{o}s, \v Cech, Mart\'{\i}n, Bj\o rn", "Gödel, Erdős, Čech, Martín, Bjørn"),
        (r"\texttt{eel} at 50% \& $\bar{x}_{1}$", r"eel at 50% & $\bar{x}_{1}$"),
        (r"{\em Eels} in \(n^2\) \alpha rays", "Eels in $n^2$ α rays"),
        (r"\texorpdfstring{$\pi$}{pi} day", r"$\pi$ day"),
        ("{0,1} in ~5 s", "{0,1} in ~5 s"),
    ],
)
def test_tex(tex, text):
    assert from_loose_tex(tex) == text


@pytest.mark.parametrize(
    ("line", "authors", "institutions"),
    [
        ("A. Quill (Oslo, Norway), B. Reed, Jr.", ["A. Quill", "B. Reed Jr."], ["Oslo, Norway"]),
        ("A. Quill (1 and 2) and B. Reed ((1) X, (2) Y)", ["A. Quill", "B. Reed"], ["X", "Y"]),
        ("The EEL Collaboration, :, A. Quill, et al", ["EEL Collaboration", "A. Quill"], []),
        ("A. Quill (for the EEL Collaboration)", ["A. Quill", "EEL Collaboration"], []),
        ("The Anh Vu, Wei LI", ["The Anh Vu", "Wei LI"], []),
    ],
)
def test_arxiv_bylines(line, authors, institutions):
    assert read_byline(line) == (tuple(authors), tuple(institutions))


def test_a_very_long_author_list():
    assert len(read_name_list(["EEL Collaboration", ":", *["A. Quill"] * 1855]).authors) == 1856


@pytest.mark.parametrize(
    "line",
    [
        "Quill A, Reed BC, et al.",
        "Quill, A., Reed, B. C.",
        "Quill, A.; Reed, B. C.",
        "A. Quill & B. C. Reed",
    ],
)
def test_publishers_bylines(line):
    assert split_names(line) == ("A. Quill", "B. C. Reed")


@given(st.lists(st.sampled_from([*"(){},;:\\$'. 1Ae", " and ", "Jr", "\\frac"])).map("".join))
def test_any_byline_gives_names_with_letters(line):
    names = read_byline(line).authors + split_names(line)
    assert all(any(map(str.isalpha, name)) for name in names)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        (" CS.cl ", "cs.CL"),
        ("Astro-PH", "astro-ph"),
        ("math.it", "cs.IT"),
        ("medRxiv", "medrxiv"),
        ("bioRxiv: Cell Biology", "biorxiv:cell-biology"),
    ],
)
def test_categories_in_any_spelling(typed, code):
    assert known_category(typed) == code


@pytest.mark.parametrize(("typed", "hint"), [("quant-phy", "quant-ph"), ("robotics", "cs.RO")])
def test_an_unknown_category_gets_a_hint(typed, hint):
    with pytest.raises(InputError, match=f"Did you mean {hint}"):
        known_category(typed)


def test_every_category_is_canonical_and_described():
    for code, category in CATEGORIES.items():
        assert known_category(code.upper()) == code
        assert 12 <= len(category.keywords.split(",")) <= 25
