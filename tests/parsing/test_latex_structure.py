"""Sections, floats, cross-references and title matter."""

import pytest

from papertide.core.records.document import Author
from papertide.parsing.child import read_source


def spans(paragraph):
    return [(m.kind, paragraph.text[m.start : m.end], m.target) for m in paragraph.mentions]


def test_sections_form_a_tree_with_appendices(latex):
    document = latex(
        r"""\sect{One}\label{s} Text. \subsubsection{Deep} \subsection*{Aside} \section{Two}
        \begin{acknowledgments} Thanks. \end{acknowledgments} \section*{References}
        \appendix \section{Proofs} \subsection{First} More.""",
        r"\newcommand{\sect}[1]{\section{#1}}\renewcommand{\section}[1]{\textbf{#1}}",
    )
    assert [(s.number, s.title, s.level, s.parent, s.appendix) for s in document.sections] == [
        ("1", "One", 1, None, False),
        ("1.1", "Deep", 2, 0, False),
        ("", "Aside", 2, 0, False),
        ("2", "Two", 1, None, False),
        ("", "Acknowledgments", 1, None, False),
        ("A", "Proofs", 1, None, True),
        ("A.1", "First", 2, 5, True),
    ]
    assert document.sections[0].label == "s"
    assert [paragraph.section for paragraph in document.paragraphs] == [0, 4, 6]


def test_cross_references_are_spans_with_targets(latex):
    document = latex(
        r"""\section{A}\label{s} See \cref{f,t}, Fig.~\ref{right}, \autoref{s}, \eqref{e},
        \Cref{l} and \ref{gone}.
        \begin{figure}
          \begin{subfigure}{2cm}\includegraphics{a}\caption{Left.}\end{subfigure}
          \subfloat[Right.]{\includegraphics[width=1cm]{b.png}\label{right}}
          \caption{Both \emph{panels}.}\label{f}
        \end{figure} It goes on.
        \begin{table}\caption{Data.\label{t}}\end{table}

        \begin{lem}[Key]\label{l} So \begin{align} a \\ b \nonumber \\ c \label{e}\end{align}
        \end{lem}""",
        r"\newtheorem{lem}{Lemma}[section]\graphicspath{{img/}}",
        {"img/a.pdf": "%PDF-1.4"},
    )
    first, lemma = document.paragraphs
    assert first.text == (
        "See Figure 1 and Table 1, Fig. 1b, Section 1, (2), Lemma 1.1 and ?. It goes on."
    )
    assert first.refs == ("f", "t", "right", "s", "e", "l", "gone")
    assert spans(first)[:5] == [
        ("figure", "1", 0),
        ("table", "1", 0),
        ("figure", "1b", 0),
        ("section", "1", 0),
        ("equation", "(2)", None),
    ]
    assert lemma.text.startswith("Lemma 1.1 (Key). So $")
    (figure,) = document.figures
    assert (figure.caption, figure.caption_latex) == ("Both panels.", r"Both \emph{panels}.")
    assert (figure.label, figure.images, figure.section) == ("f", ("img/a.pdf", "b.png"), 0)


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{figure*}\plotone{a.eps}\figcaption{Tide.\label{f}}\end{figure*}",
        r"\begin{figure}\epsfig{file=a.eps,width=3cm}\caption[]{Tide.}\label{f}\end{figure}",
        r"\begin{wrapfigure}{r}{2cm}\epsfbox{a.eps}\caption{Tide.}\label{f}\end{wrapfigure}",
        r"\begin{center}\includegraphics{a.eps}\captionof{figure}{Tide.}\label{f}\end{center}",
        r"\includegraphics{a.eps}\captionof{figure}{Tide.}\label{f}",
    ],
)
def test_figures_in_every_dress(source, latex):
    document = latex(f"\\section{{A}} Text.\n\n{source}")
    assert [(f.caption, f.label, f.images) for f in document.figures] == [
        ("Tide.", "f", ("a.eps",))
    ]
    assert [paragraph.text for paragraph in document.paragraphs] == ["Text."]


def test_one_float_may_hold_a_figure_and_a_table(latex):
    document = latex(
        r"""Text. \begin{figure}
        \begin{minipage}{1cm}\includegraphics{a}\caption{Plot.}\label{f}\end{minipage}
        \begin{minipage}{1cm}\captionof{table}{Data.}\label{t}
          \begin{tabular}{l}x\end{tabular}\end{minipage}\end{figure}"""
    )
    assert [(f.label, f.images) for f in document.figures] == [("f", ("a",))]
    assert [(t.label, t.cells) for t in document.tables] == [("t", (("x",),))]


@pytest.mark.parametrize(
    "source",
    [
        r"""\begin{table}[h]\caption{Ports.}\begin{tabular}{@{}ll@{}}\toprule
        \multicolumn{2}{c}{Port} \\[2pt] \cmidrule(lr){1-2}
        \makecell{A \\ \& B} & $1$ \\ \bottomrule\end{tabular}\end{table}""",
        r"""\begin{deluxetable}{ll}\tablecaption{Ports.}\tablehead{\colhead{Port} & }
        \startdata A \& B & $1$ \enddata\end{deluxetable}""",
        r"""\begin{longtable}{ll}\caption{Ports.}\\ Port & \\ \endfirsthead
        \caption{Continued.}\\ Port & \\ \endhead A \& B & $1$\end{longtable}""",
    ],
)
def test_tables_give_their_cells(source, latex):
    (table,) = latex(f"Text. {source}").tables
    assert (table.caption, table.cells) == ("Ports.", (("Port", ""), ("A & B", "$1$")))
    assert table.latex == source


def test_footnotes_and_listings_follow_their_paragraph(latex):
    document = latex(
        "\\section{A} One\\footnote{A note.\n\nIn two parts.} sentence\n"
        "\\begin{verbatim}\nx = {1} % \\section{no}\n\\end{verbatim}\nends.\n"
        r"\begin{enumerate}\item First point. \item Second point.\end{enumerate}"
    )
    assert [(p.kind, p.text) for p in document.paragraphs] == [
        ("prose", "One sentence ends."),
        ("footnote", "A note. In two parts."),
        ("listing", r"x = {1} % \section{no}"),
        ("prose", "(1) First point."),
        ("prose", "(2) Second point."),
    ]


NORTH, SOUTH = "North University", "South Institute"


@pytest.mark.parametrize(
    "byline",
    [
        r"\author{Ana L\'opez \\ North University \\ \texttt{a@b.org} \And Bo Li\\South Institute}",
        r"\author{Ana L\'opez$^{1,*}$, Bo Li$^2$ \\ $^1$North University "
        r"\quad $^2$South Institute}",
        r"\author[a]{Ana L\'opez}\author[b]{Bo Li}\affil[a]{North University}"
        r"\affil[b]{South Institute}",
        r"\author{Ana L\'opez}\email{a@b.org}\affiliation{North University}\author{Bo Li}"
        r"\affiliation{South Institute}",
        r"\author{Ana L\'opez\inst{1} \and Bo Li\inst{2}}"
        r"\institute{North University \and South Institute}",
        r"\author{Ana L\'opez}\affiliation{\institution{North University}}\author{Bo Li}"
        r"\affiliation{organization={South Institute}}",
        r"\icmlauthor{Ana L\'opez}{n}\icmlauthor{Bo Li}{s}"
        r"\icmlaffiliation{s}{South Institute}\icmlaffiliation{n}{North University}",
        r"\author{Ana L\'opez, \IEEEmembership{Fellow, IEEE}, : and Bo Li"
        r"\thanks{A. L\'opez is with North University.}"
        r"\thanks{B. Li is with the South Institute.}}",
    ],
)
def test_bylines_in_the_common_classes(byline, latex):
    document = latex("Text.", rf"\title{{Tides}}{byline}")
    assert document.authors == (Author("Ana López", (NORTH,)), Author("Bo Li", (SOUTH,)))
    assert set(document.affiliations) == {NORTH, SOUTH}


def test_a_collaboration_keeps_all_its_names(latex):
    names = [
        f"A. Name{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}{'x' * (n // 676)}" for n in range(1900)
    ]
    document = latex("Text.", r"\author{The TIDE Collaboration, " + ", ".join(names) + "}")
    assert [author.name for author in document.authors] == ["The TIDE Collaboration", *names]


@pytest.mark.parametrize(
    "front",
    [
        r"\def\name{Spring Tides}\title[Short]{\name\thanks{Funded.}}\abstract{We measure tides.}",
        r"\title{CERN-TH-24-01 \\ Spring \\ Tides}"
        r"\begin{abstract}We measure tides. Keywords: sea\end{abstract}",
        r"\twocolumn[\icmltitle{Spring Tides}]\section*{Abstract} We measure tides.",
        "\\begin{center}{\\Large Spring Tides}\\end{center}\n\n{\\bf Abstract.} We measure tides.",
    ],
)
def test_title_and_abstract_however_they_are_set(front, latex):
    document = latex(front + r"\section{Start} Text.", "")
    assert (document.title, document.abstract) == ("Spring Tides", "We measure tides.")
    assert [paragraph.text for paragraph in document.paragraphs] == ["Text."]


def test_plain_tex_set_wholly_by_hand():
    document = read_source(
        rb"""\magnification=1200 \font\big=cmr10 scaled 1440
        \centerline{\bf On Spring Tides}

        \centerline{Ana Lopez and Bo Li}

        \noindent{\bf 1. Introduction.} The moon pulls the sea\footnote{*}{And the land.} [AB].

        \centerline{REFERENCES}
        \item{[AB]} A. Brown, The pull of the moon, J. Tides 3 (1990), 1--9.
        \bye Notes."""
    )
    assert document.title == "On Spring Tides"
    assert [author.name for author in document.authors] == ["Ana Lopez", "Bo Li"]
    assert [(s.number, s.title) for s in document.sections] == [("1", "Introduction")]
    assert [p.text for p in document.paragraphs] == [
        "The moon pulls the sea [AB].",
        "And the land.",
    ]
    assert spans(document.paragraphs[0]) == [("citation", "AB", 0)]
    assert document.references[0].title == "The pull of the moon"


def test_ams_tex_closes_its_commands():
    document = read_source(
        rb"""\input amstex \documentstyle{amsppt} \topmatter \title Spring Tides \endtitle
        \author Ana Lopez \endauthor \abstract We measure tides. \endabstract \endtopmatter
        \document \head Start \endhead The moon pulls the sea. \enddocument"""
    )
    assert (document.title, document.abstract) == ("Spring Tides", "We measure tides.")
    assert document.section_title(document.paragraphs[0].section) == "Start"


@pytest.mark.parametrize(
    ("declaration", "warnings"),
    [
        (r"\def\input@path{{old/}{sections/}}", ()),
        (r"\def\top{sections}\providecommand*{\input@path}{{\top/}}", ()),
        (r"\g@addto@macro\input@path{{./sections/}}", ()),
        ("", ("The input intro is taken to be sections/intro.tex.",)),
    ],
)
def test_inputs_are_found_in_further_folders(latex, declaration, warnings):
    document = latex(
        r"\begin{abstract}Dunes drift.\end{abstract}\input{intro}",
        rf"\makeatletter{declaration}\makeatother\title{{Dune drift}}",
        {"sections/intro.tex": r"\section{Introduction}Wind moves sand."},
    )
    assert (document.title, document.abstract) == ("Dune drift", "Dunes drift.")
    assert [section.title for section in document.sections] == ["Introduction"]
    assert document.warnings == warnings


def test_reading_another_file_than_the_main_one_is_said(latex):
    document = latex(r"\input{lost}", files={"notes.tex": r"\section{Notes}Wind moves sand."})
    assert document.warnings == (
        "main.tex seemed to be the paper, but its TeX has no body text; its input files are"
        " missing. notes.tex is read.",
    )
