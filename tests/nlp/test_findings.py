"""The one line on what a paper found. The abstracts are model-written."""

import pytest

from papertide.core.records.paper import Paper
from papertide.nlp.findings import LONGEST, finding, standing_alone


def of(abstract, title="Grazing and the spread of kelp"):
    return finding(Paper("1", title, abstract))


def test_the_finding_is_chosen_over_background_method_and_links():
    abstract = (
        "Kelp forests shelter many coastal species. Their decline is poorly understood. "
        "Forty reefs were surveyed over six years. Here we show that grazing by urchins "
        "limits the spread of kelp more than warming does. The data are at https://example.org."
    )
    assert of(abstract) == (
        "We show that grazing by urchins limits the spread of kelp more than warming does."
    )


def test_a_structured_abstract_gives_its_conclusion():
    abstract = (
        "Background: Falls are common in care homes. Methods: We followed 900 residents. "
        "Results: There were 312 falls. "
        "Conclusions: Daily exercise halved falls among frail residents."
    )
    assert of(abstract) == "Daily exercise halved falls among frail residents."


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        ("In this paper, we prove the bound.", "We prove the bound."),
        ("To close this gap, we build a detector.", "We build a detector."),
        ("However, mRNA decays faster.", "mRNA decays faster."),
        # These lead-ins limit the claim, so it would not be true without them.
        ("Under these assumptions, we prove the bound.", None),
        ("In this regime, we find no gap.", None),
        ("To first order in this parameter, we find no gap.", None),
    ],
)
def test_only_a_lead_in_that_says_nothing_is_dropped(sentence, line):
    assert standing_alone(sentence) == (line or sentence)


def test_a_paper_without_an_abstract_has_no_finding():
    assert of("") == ""


def test_a_long_sentence_is_cut_outside_its_formulas():
    line = of("We show that " + "the ratio $a + b + c$ and " * 40 + "the rest vanish.")
    assert len(line) <= LONGEST
    assert line.endswith("…")
    assert line.count("$") % 2 == 0
