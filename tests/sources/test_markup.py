import pytest

from papertide.sources.markup import abstract_lines, plain_text

BREAK = "\n" + " " * 20


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Growth of &lt;i&gt;E. coli&lt;/i&gt; in milk", "Growth of E. coli in milk"),
        (f"CO{BREAK}<sub>2</sub>{BREAK}Reduction on Copper", "CO2 Reduction on Copper"),
        ("Fe <sub>2</sub> O <sub>3</sub> -based anodes", "Fe2O3-based anodes"),
        ("Vitamin B<sub>12</sub> In Old Age", "Vitamin B12 In Old Age"),
        ("Levels <LOD or p<0.05 in <i>vivo</i>", "Levels <LOD or p<0.05 in vivo"),
        ('A <span class="x">clini\xadcal</span> trial &amp; more', "A clinical trial & more"),
        (None, ""),
    ],
)
def test_markup_becomes_text(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<jats:title>Abstract</jats:title><jats:p>mRNA decays.</jats:p>", "mRNA decays."),
        ("<jats:p>Abstraction of hydrogen is slow.</jats:p>", "Abstraction of hydrogen is slow."),
        ("Abstract art sold well.", "Abstract art sold well."),
        ("<h4>Aim: </h4>To cure.<h4>Results</h4>None.", "Aim: To cure. Results: None."),
    ],
)
def test_an_abstract_loses_only_its_own_heading(markup, text):
    assert " ".join(abstract_lines(markup)).strip() == text
