import pytest
from hypothesis import given
from hypothesis import strategies as st

from papertide.core.sentences import sentences, typed_sentences


@pytest.mark.parametrize(
    "wanted",
    [
        ["As Lee et al. Show in Fig. 2, it is $0.5. X$ high.", "So $a=b.$", "J. Smith agrees."],
        ["It costs $5 and $6.", "Is that much?", "Some ports (e.g. Dover) pay it."],
        ["Ms. Lee waited 5 ms.", "Prof. Dr. É. Roux did not."],
        ["I studied at MIT.", "I work on tides.[3, 4]", "“They rise.”", "- So do prices"],
    ],
)
def test_prose_ends_neither_in_abbreviations_nor_in_formulas(wanted):
    *running, last = wanted
    assert sentences(" ".join(running) + f"\n\n{last}") == wanted
    assert sentences("  ".join(running)) == running


@given(st.text("aA. $\\(1)•?”\n", max_size=60))
def test_prose_loses_nothing_but_spaces(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_typed_text_needs_no_capitals():
    parts = typed_sentences("1 and 3. more on E. coli; no surveys")
    assert parts == ["1 and 3", "more on E. coli", " no surveys"]


def test_a_description_may_be_a_list():
    parts = typed_sentences("CNNs vs. ViTs • vitamin D. I also like tides", is_description=True)
    assert parts == ["CNNs vs. ViTs ", " vitamin D", "I also like tides"]
