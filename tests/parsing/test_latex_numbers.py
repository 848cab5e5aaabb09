"""Displayed equations, and the numbers that LaTeX would print."""

import pytest

EQUATION = r"\begin{equation}a=b\end{equation}"


def displays(document):
    return [
        (paragraph.text[equation.start : equation.end], equation.numbers)
        for paragraph in document.paragraphs
        for equation in paragraph.equations
    ]


def test_a_display_is_a_span_of_the_text_also_in_joined_paragraphs(latex):
    document = latex(
        r"By \cite{x}, $c$ gives" + f"\n\n{EQUATION}\n\n" + r"and \[ d \text{ by \eqref{y}} \] too."
    )
    assert document.paragraphs[0].text == r"By [?], $c$ gives $a=b$ and $d \text{ by (?)}$ too."
    assert displays(document) == [("$a=b$", ("1",)), (r"$d \text{ by (?)}$", ())]


@pytest.mark.parametrize(
    ("body", "numbers"),
    [
        (r"\begin{align}a&=b\\ &=c\nonumber\\ &=d\end{align}" + EQUATION, "1,,2 3"),
        (r"\begin{eqnarray}a&=&b\\\end{eqnarray}" + EQUATION, "1 3"),
        (
            r"\begin{subequations}\begin{align}a\\b\end{align}\end{subequations}" + EQUATION,
            "1a,1b 2",
        ),
        (r"\[a\tag{$\star$}\] $$b\eqno (4.18)$$" + EQUATION, "⋆ 4.18 1"),
        (r"\begin{align*}a\\b\addtocounter{equation}{1}\tag{\theequation}\end{align*}", ",1"),
        (r"\numberwithin{equation}{section}\section{A}x\section{B}" + EQUATION, "2.1"),
        (
            EQUATION + r"\setcounter{equation}{0}\def\theequation{S\arabic{equation}}" + EQUATION,
            "1 S1",
        ),
        (rf"\begin{{figure}}{EQUATION}\caption{{F}}\end{{figure}}{EQUATION}", "2"),
    ],
)
def test_equations_are_numbered_as_in_print(latex, body, numbers):
    found = displays(latex(f"So {body} holds."))
    assert " ".join(",".join(rows) for _, rows in found) == numbers
    assert not any("eqno" in formula or "counter" in formula for formula, _ in found)


def test_mentions_have_those_numbers(latex):
    document = latex(
        r"\begin{subequations}\label{all}\begin{align}a\\b\label{b}\end{align}\end{subequations}"
        r"See \eqref{all}, \eqref{b} and \ref{f}. \renewcommand{\thefigure}{S\arabic{figure}}"
        r"\begin{figure}\caption{F}\label{f}\end{figure}"
    )
    assert document.paragraphs[0].text.endswith("See (1), (1b) and S1.")


def test_a_journal_s_class_letters_the_equations_of_an_appendix(latex):
    paper = rf"\documentclass{{revtex4-2}}\begin{{document}}\section{{I}}So {EQUATION}"
    document = latex("", files={"main.tex": rf"{paper}\appendix\section{{A}}And {EQUATION}"})
    assert [numbers for _, numbers in displays(document)] == [("1",), ("A1",)]


def test_a_formula_keeps_no_drawing_and_gets_its_declared_letters(latex):
    document = latex(
        r"So $\mathib{x} = \begin{picture}(9,9)\put(0,0){a}\end{picture}$ holds.",
        r"\DeclareMathAlphabet{\mathib}{T1}{ptm}{b}{it}",
    )
    assert document.paragraphs[0].text == r"So $\boldsymbol{x} = \text{[diagram]}$ holds."
