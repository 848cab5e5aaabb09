"""LaTeX in a paper's text, on a page and in plain characters."""

import pytest
from bs4 import BeautifulSoup

from papertide.core.records.graph import Review
from papertide.reports.render import readable
from papertide.reports.render.html import with_math
from papertide.reports.render.reviews import review_html
from papertide.reports.render.tex.mathml import typeset


@pytest.mark.parametrize(
    ("latex", "line"),
    [
        (r"\alpha^2 \leq 10^{-3}", "α² ≤ 10⁻³"),
        (r"2\frac{1}{2} x_i y", "2 1/2 x_i y"),
        (r"0.98^{+0.03}_{-0.01}", "0.98_(−0.01)^(+0.03)"),
        (r"warmup\_steps + km/sec + c_{_{EHZ}}", "warmup_steps + km/sec + c_EHZ"),
        (r"\mathbf{x} \in \mathbbm{R}^n", "x ∈ ℝⁿ"),
        (r"\hat{y} = \argmax_y p(y)", "y\u0302 = arg max_y p(y)"),
        (r"\braket{a}{b} + \ketbra{0} + \left<n\right>", "⟨a|b⟩ + |0⟩⟨0| + ⟨n⟩"),
        (r"\tensor{R}{^a_{bc}}", "R^a_bc"),
        (r"\mathop{\arg\min}\limits_x f", "arg min_x f"),
        (r"\pdv{f}{x}", "(∂f)/(∂x)"),
        (r"5\,M_\sun, 3\,\upmu\mbox{m}, 4\AA", "5 M_☉, 3 μm, 4Å"),
        (r"\SI{89}{\milli\second}", "89 ms"),
        (r"x \mbox{ if \(y > 0\) \& \bf more}", "x if y > 0 & more"),
        (r"\begin{split} a &= b \\[2pt] &= c \end{split}", "a = b; = c"),
        (r"\eqalign{a &= b \cr c &= d}", "a = b; c = d"),
        (r"\begin{array}{@{}l*{2}{c}} 1 & 2 & 3 \end{array}", "1 2 3"),
        (r"a \buildrel \rm def \over = \root 3 \of x", "a =^def x^(1/3)"),
        (r"\alpha*b = 50%", "α ∗ b = 50%"),
    ],
)
def test_the_dialects_of_latex_are_understood(latex, line):
    assert readable(f"${latex}$") == line
    assert typeset(latex).is_exact


@pytest.mark.parametrize(
    ("latex", "line"),
    [
        (r"\own_1 + β + \own", "own₁ + β + own"),
        (r"\left( a", "(a"),
        (r"a^", "a"),
        (r"f = \begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}", "f = [diagram]"),
        ("{" * 2000 + r"\beta", "beta"),
    ],
)
def test_what_is_not_understood_shows_no_latex_and_says_so(latex, line):
    assert readable(f"${latex}$") == line
    assert "may differ from the paper" in with_math(f"${latex}$")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (r"\textbf{Fast \emph{$k$-means}} gains 5\% in R&D", "Fast k-means gains 5% in R&D"),
        (r"{\it New} work \citep[p. 2]{lee09,wu10} on \(x_1\)", "New work [lee09, wu10] on x₁"),
        (r"Schr\"odinger, \href{https://a.test}{code}, \method", "Schrödinger, code, method"),
        (r"$5 and $10, or \$3 at ~2 K", "$5 and $10, or $3 at ~2 K"),
        ("a \x1b[2J$\\text{\x1b]0;b}$", "a [2J]0;b"),
    ],
)
def test_commands_between_formulas(text, line):
    assert readable(text) == line


def test_text_in_a_formula_keeps_its_font():
    assert "<mtext><i>OR</i></mtext>" in with_math(r"$\mbox{\it OR}$")


def test_a_path_in_a_message_keeps_its_backslashes():
    assert with_math(r"C:\text\it\a.pdf", is_verbatim=True) == r"C:\text\it\a.pdf"


def test_a_formula_brings_no_markup_of_its_own():
    page = with_math(
        r"<b> $\alpha<b \text{<img src=x>} \href{https://x.test}{a} \style{color:red}{b}"
        r" \color{red} \hspace{900em} \label{main}$"
    )
    soup = BeautifulSoup(page, "html.parser")
    assert "<img src=x>" in soup.text.replace("\xa0", " ")
    assert not soup.select("b, img, [href], [style], [id], [width='900em']")


@pytest.mark.parametrize(
    "latex",
    [
        r"\sqrt" * 3_900 + " x",
        r"\sqrt" * 900 + " x",
        r"\ketbra{" * 40 + "x" + "}" * 40,
        "x" * 30_000,
    ],
    ids=["many commands", "deep", "doubling", "long"],
)
def test_a_formula_past_the_limits_is_shown_as_words(latex):
    page = with_math(f"${latex}$")
    assert "<mtext>" in page and "\\" not in page


def test_a_long_formula_can_break_after_its_relations():
    page = with_math("$abcdefghijk = f(abcdefghijk) + z$ and $a = b$")
    parts = [part.text for part in BeautifulSoup(page, "html.parser").select("math")]
    assert parts == ["abcdefghijk=", "f(abcdefghijk)+", "z", "a=b"]


def review(text, **content):
    return BeautifulSoup(review_html(Review("R1", text=text, content=content)), "html.parser")


def test_a_review_has_its_markdown_tables_and_mathematics():
    page = review(
        "## Reply\nA **bold** $a_1 * b_1 * c$, `$code$`, \\[3\\] and \\\\(x\\_i\\\\) for $5.\n\n"
        "| Norm | Score |\n|:--|--:|\n| $|w|$ | 0.5 |\n\n$$\\\\{y\\\\}$$"
    )
    assert (page.h5.text, page.strong.text, page.code.text) == ("Reply", "bold", "$code$")
    assert [math.text for math in page.select("math")] == ["a1∗b1∗c", "xi", "|w|", "{y}"]
    assert [cell.text for cell in page.select("th, td")] == ["Norm", "Score", "|w|", "0.5"]
    assert page.select_one(".display").text == "{y}"
    assert "[3] and" in page.text and "for $5." in page.text


def test_a_review_s_fields_have_headings_and_keep_their_nesting():
    text = "Summary:\nFine.\n\nMain review:\n- One\n- Two"
    page = review(text, summary="Fine.", rating="6", main_review="- One\n  - Two")
    assert [heading.text for heading in page.select("h4")] == ["Summary", "Main review"]
    assert page.select_one("li li").text == "Two"
    assert "Other words" in review("Other words", summary="Fine.").text


def test_a_review_can_only_link_to_the_web():
    page = review(
        "<script>a()</script> <img src=x> ![b](https://x.test/b.png) [c](javascript:a())"
        ' [d](/do/undo) [e](https://x.test/e "$t$")\n\n```x" onclick="a()\n<b>\n```\n\n|f|\n|-:|'
    )
    assert "<script>a()</script>" in page.text
    assert not page.select("script, img, b, [style], [onclick], [class], [title]")
    assert [link["href"] for link in page.select("[href]")] == [
        "https://x.test/b.png",
        "https://x.test/e",
    ]
