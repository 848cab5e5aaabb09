"""From source to the words that a reader would see."""

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"A \emph{very} {\bf bold} \textcolor{red}{claim}.", "A very bold claim."),
        (
            r"G\"odel, Erd\H{o}s, Mart\'{\i}n, \v Cech, Stra\ss e.",
            "Gödel, Erdős, Martín, Čech, Straße.",
        ),
        (r"``Pages'' 1--2---50\% \& more~here.", "“Pages” 1–2—50% & more here."),
        (r"It costs \$5 if $x$ holds.", r"It costs \$5 if $x$ holds."),
        (r"Let \(a\) and \ensuremath{b} be $c$$d$.", "Let $a$ and $b$ be $c d$."),
        (r"So \begin{equation}a=b\label{e}\end{equation} holds.", "So $a=b$ holds."),
        (r"So $$a \text{ if $b$}$$ holds.", r"So $a \text{ if \(b\)}$ holds."),
        (r"So \begin{align*}a&=b\\\end{align*}", r"So $\begin{aligned} a&=b\\ \end{aligned}$"),
        ("We have\n\n\\[x\\]\n\nwhere all is well.", "We have $x$ where all is well."),
        (
            r"See \href{http://a.org/%20}{this} or \url{http://a.org/~b_c%d}.",
            "See this or http://a.org/~b_c%d.",
        ),
        (r"Type \verb|a_{%}| now.", "Type a_{%} now."),
        (
            r"Gaps\vskip 2mm plus 1fil\hspace*{1em}\looseness=-1 \rule{1pt}{2pt}vanish.",
            "Gaps vanish.",
        ),
        (r"At \SI{3}{\milli\second} and \SI{5}{\mV}.", "At 3 ms and 5 mV."),
        ("Half%\n  way % comment\n\nNext.", "Halfway\nNext."),
        (r"\paragraph{Setup} We begin.", "Setup. We begin."),
        ("A lone $ sign.\n\nThen $x$.", "A lone sign.\nThen $x$."),
        ("Red \x1b[31malert\x07." + " More words." * 30, "Red [31malert." + " More words." * 30),
    ],
)
def test_markup_becomes_prose(source, text, prose):
    assert prose(source) == text


@pytest.mark.parametrize(
    ("preamble", "source", "text"),
    [
        (
            r"\newcommand{\p}[2][big]{#1 #2}",
            r"A \p{cat}, a \p[small]{dog}.",
            "A big cat, a small dog.",
        ),
        (r"\def\pair(#1,#2){#2 and #1}", r"Both \pair(a,b).", "Both b and a."),
        (r"\def\a{\alpha}\def\f#1{#1x}", r"So $\a{}\f\beta$.", r"So $\alpha{}\beta x$."),
        (r"\def\outer{\inner}\def\inner#1{<#1>}", r"See \outer{it}.", "See <it>."),
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{#1}!}", r"\emph{Stop}", "Stop!"),
        (
            r"\NewDocumentCommand{\n}{s o m}{#3\IfValueT{#2}{ (#2)}}",
            r"\n[b]{A} \n*{c}.",
            "A (b) c.",
        ),
        (r"\DeclareMathOperator{\tr}{tr}", r"So $\tr A$.", r"So $\operatorname{tr} A$."),
        (
            r"\def\be{\begin{equation}}\let\ee\relax\def\ee{\end{equation}}",
            r"So \be x \ee.",
            "So $x$.",
        ),
        (
            r"\newenvironment{note}[1]{Note #1: }{ Done.}",
            r"\begin{note}{A}ok.\end{note}",
            "Note A: ok. Done.",
        ),
        (r"\def\km{\ifmmode k\else $k$\fi}", r"Both \km{} and $2\km$.", "Both $k$ and $2{k}$."),
        (
            r"\newacronym{ml}{ML}{machine learning}",
            r"\gls{ml}, or \gls{ml}.",
            "machine learning (ML), or ML.",
        ),
        (r"\newcommand{{\ours}}{Eel}", r"We offer {\ours}.", "We offer Eel."),
        (r"\newcommand{\define}{:=}", r"So $a \define b$ {holds}.", "So $a := b$ holds."),
        (r"\newcommand{\hide}[1]{}", "Kept.\\hide{One.\n\n\\section{Two}}", "Kept."),
        ("", r"Kept\iffalse no \ifx a b \fi $a \iff b$ \else{} too\fi.", "Kept too."),
        (r"\newif\iflong\longtrue", r"\iflong Long.\else Short.\fi", "Long."),
        (r"\def\v{1}", r"\ifnum\v=0 Old.\else New.\fi \ifdefined\v{} Yes.\fi", "New. Yes."),
        (
            r"\newtoggle{t}",
            r"\iftoggle{t}{On.}{Off.} \ifthenelse{\equal{a}{a}}{Same.}{No.}",
            "Off. Same.",
        ),
        ("", "Kept.\n\\begin{comment}\nHidden.\n\\end{comment}", "Kept."),
        ("", "Kept.\n\\end{document}\nNotes to self.", "Kept."),
    ],
)
def test_macros_and_conditionals_are_followed(preamble, source, text, prose):
    assert prose(source, preamble) == text


def test_inputs_of_every_kind_are_spliced_in(prose, article):
    files = {
        "a.tex": "A. \\endinput Hidden.",
        "B.tex": "B.",
        "c.tex": article("C.").replace("article", "subfiles"),
        "sub/d.tex": r"D. \input{e}",
        "sub/e.tex": "E.",
        "mine.sty": r"\newcommand{\last}{F.}\renewcommand{\emph}[1]{lost}",
    }
    source = r"\input a \include{b} \subfile{c} \import{sub/}{d} \emph{\last}"
    assert prose(source, r"\usepackage{mine}", files) == "A. B. C. D. E. F."


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        (r"\input{absent}", "absent is not in the source"),
        (r"\input{main}", "includes itself"),
        (r"\def\again{\again\again}\again", r"\again nests too deeply"),
        (r"\cite{nowhere}", "in no bibliography: nowhere"),
        (r"\mystery{words}", r"\mystery"),
    ],
)
def test_what_is_skipped_is_reported(body, warning, latex):
    document = latex(f"\\section{{A}} The text before {body} and the text after.")
    assert document.paragraphs[0].text.endswith("and the text after.")
    assert any(warning in each for each in document.warnings)


def test_raw_latex_is_what_the_author_wrote(latex):
    body = "\\section{A}\nWe use \\tool{} here. % secret\n\n\\tool{} ends with \\tool"
    document = latex(body, r"\newcommand{\tool}{\textsc{Tide}}")
    assert [p.latex for p in document.paragraphs] == [
        r"We use \tool{} here.",
        r"\tool{} ends with \tool",
    ]
    assert document.sections[0].latex.startswith("\\section{A}\nWe use \\tool{}")


FRAGMENTS = r"""
    \begin{figure} \end{figure} \begin{table} \end{table} \begin{tabular} \end{tabular} \caption
    \begin{align} \end{align} \begin{enumerate} \end{enumerate} \item \section \label \ref \cite
    \citet \footnote \def \let \newcommand \x #1 \iffalse \ifx \else \fi \input \author \title \and
    \thanks \affiliation \abstract \bibitem \begin{thebibliography} \end{thebibliography} \verb
    \captionof \multicolumn \newtheorem \begin \end \bf \' \\ { } {a} {a} [ ] $ $$ \[ & ^ * a 1. %
""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*FRAGMENTS, " ", "\n", "\n\n"]), max_size=40))
def test_any_soup_of_commands_gives_a_consistent_document(latex, fragments):
    document = latex("\\section{A} The first sentence is here.\n\n" + "".join(fragments))
    assert document.paragraphs[0].text.startswith("The first sentence is here.")
    for paragraph in document.paragraphs:
        assert paragraph.section in range(len(document.sections))
        assert all(0 <= m.start < m.end <= len(paragraph.text) for m in paragraph.mentions)


def test_a_warning_quotes_verbatim_text_as_it_was_written(latex):
    [warning] = latex(r"Tides. \input{\url{high-water}}").warnings
    assert "high-water" in warning


def test_coloured_code_reads_as_code(prose):
    code = r"\PY{k}{import} \PY{n}{tide\PYZus{}table}"
    body = rf"\begin{{Verbatim}}[commandchars=\\\{{\}}]{code}\end{{Verbatim}}"
    assert prose(body) == "import tide_table"
