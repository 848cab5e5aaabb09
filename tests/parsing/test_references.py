"""Bibliographies in every form, and the citations that point at them."""

import pytest

from papertide.parsing.references import read_entry

TITLE = "The pull of the moon"
BIB = r"""
@string{jt = "Journal of Tides"}
@article{unused, title = {Never cited}}
@Article{Moon, author = {L{\'o}pez, Ana and van Dam, Bo and others}, journal = jt,
  title = {The pull of the {m}oon}, year = 2020, eprint = {2001.00010v2}, doi = {10.1000/A\_b}}
"""
ITEM = r"""\begin{thebibliography}{9}\providecommand{\url}[1]{lost}
\bibitem[{L\'opez et~al.(2020)}]{moon} Ana L\'opez, Bo van Dam, et~al.
\newblock The pull of the moon. \newblock \emph{Journal of Tides}, 3:1--9, 2020.
\newblock \href{https://doi.org/10.1000/a_b}{Link}, arXiv:2001.00010.
\end{thebibliography}"""
BIBLATEX = r"""\entry{moon}{article}{}
\name{author}{2}{}{%
  {{hash=1}{family={L\'opez}, given={Ana}}}%
  {{hash=2}{family={Dam}, given={Bo}, prefix={van}}}%
}
\field{journaltitle}{Journal of Tides} \field{title}{The pull of the moon} \field{year}{2020}
\verb{doi}
\verb 10.1000/a_b
\endverb
\verb{eprint}
\verb 2001.00010
\endverb
\endentry"""
AMSREFS = r"""\begin{bibdiv}\begin{biblist}\bib{moon}{article}{author={L\'opez, Ana},
author={van Dam, Bo}, title={The pull of the moon}, journal={Journal of Tides}, date={2020},
eprint={arXiv:2001.00010}, doi={10.1000/a_b}}\end{biblist}\end{bibdiv}"""
EMBEDDED = f"\n\\begin{{filecontents}}{{own.bib}}{BIB}\\end{{filecontents}}\\bibliography{{own}}"


@pytest.mark.parametrize(
    ("ending", "files"),
    [
        (r"\bibliography{refs}", {"refs.bib": BIB}),
        (r"\bibliography{../elsewhere/refs}", {"renamed.bib": BIB}),
        (r"\bibliography{refs}", {"refs.bib": BIB.replace("2020,", "2020, year = 2020,")}),
        (r"\bibliography{refs}", {"main.bbl": ITEM}),
        (r"\bibliography{refs}", {"main.bbl": ITEM, "refs.bib": BIB}),
        (r"\printbibliography", {"main.bbl": BIBLATEX}),
        (ITEM, {}),
        (AMSREFS, {}),
        (EMBEDDED, {}),
    ],
    ids=["bib", "moved", "flawed", "bbl", "both", "biblatex", "inline", "amsrefs", "embedded"],
)
def test_every_form_gives_the_same_reference(ending, files, latex):
    document = latex(r"\section{A} It pulls \cite{moon}." + ending, files=files)
    (work,) = document.references
    assert (work.title, work.authors, work.year) == (TITLE, ("Ana López", "Bo van Dam"), 2020)
    assert (work.arxiv_id, work.doi) == ("2001.00010", "10.1000/a_b")
    assert work.venue == "Journal of Tides"
    assert [(p.text, p.cites) for p in document.paragraphs] == [("It pulls [1].", (work.key,))]


def test_masking_a_span_hides_what_names_the_work(latex):
    document = latex(
        r"\section{A} As \citet{moon} show \see[p.~3]{unused, moon}, $x \text{\cite{lost}}$."
        r"\begin{table}\caption{From \cite{unused}.}\end{table}\bibliography{refs}",
        r"\newcommand{\see}{\citep[see]}",
        {"refs.bib": BIB},
    )
    (paragraph,) = document.paragraphs
    assert paragraph.text == r"As López and Dam [1] show [see 2, 1, p. 3], $x \text{[?]}$."
    assert [(paragraph.text[m.start : m.end], m.target) for m in paragraph.mentions] == [
        ("López and Dam [1]", 0),
        ("2", 1),
        ("1", 0),
        ("?", None),
    ]
    assert document.tables[0].cites == ("unused",)


def test_nocite_star_lists_the_whole_database(latex):
    document = latex(r"Text.\nocite{*}\bibliography{refs}", files={"refs.bib": BIB})
    assert [work.key for work in document.references] == ["unused", "Moon"]


def test_a_rule_repeats_the_authors(latex):
    document = latex(
        r"""Text. \begin{thebibliography}{9} \bibitem{a} A. Brown, \emph{Neap tides}, Dover, 1990.
        \bibitem{b} \bysame, \emph{Spring tides}, Dover, 1991. \end{thebibliography}"""
    )
    assert [(work.authors, work.title) for work in document.references] == [
        (("A. Brown",), "Neap tides"),
        (("A. Brown",), "Spring tides"),
    ]


@pytest.mark.parametrize(
    ("text", "last_author", "title", "venue"),
    [
        (
            "Ana Lee and Bo K Li. 2020. The pull of the moon. In Tide Days.",
            "Bo K Li",
            TITLE,
            "Tide Days",
        ),
        (
            "Lee, A. and Li, B.-K. The pull of the moon. Tides, 3:1–9, 2020.",
            "B.-K. Li",
            TITLE,
            "Tides",
        ),
        (
            "Lee, A., & Li, B. (2020). The pull of the moon. Tides, 3(1), 1-9.",
            "B. Li",
            TITLE,
            "Tides",
        ),
        ("A. Lee and B. Li, “The pull of the moon,” Tides, vol. 3, 2020.", "B. Li", TITLE, "Tides"),
        ("Lee A, Li BK. The pull of the moon. Tides. 2020;3:1-9.", "BK Li", TITLE, "Tides"),
        ("Lee, A., Li, B.: The pull of the moon. Tides 3, 1–9 (2020)", "B. Li", TITLE, "Tides"),
        ("A. Lee, J. Yu. The pull of the moon. Tides, 2020.", "J. Yu", TITLE, "Tides"),
        (
            "Yu. Lee, The pull of the moon, J. Tid. 3 (2020), 1999–2001.",
            "Yu. Lee",
            TITLE,
            "J. Tid.",
        ),
        ("A. Lee and B. de Vries, Phys. Rev. D 3, 1999 (2020).", "B. de Vries", "", "Phys. Rev. D"),
        ("Lee, A., Li, B., et al. 2020, ApJ, 900, 12", "B. Li", "", "ApJ"),
        (
            "Li, B. 2020, Harbour Circulars Network, 32636, 1",
            "B. Li",
            "",
            "Harbour Circulars Network",
        ),
    ],
)
def test_printed_styles(text, last_author, title, venue):
    work = read_entry("key", text)
    assert (work.authors[-1], work.title, work.venue, work.year) == (
        last_author,
        title,
        venue,
        2020,
    )


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ("[hep-th/9901001]", "hep-th/9901001"),
        ("CoRR, abs/2001.00010, 2020.", "2001.00010"),
        ("arXiv preprint arXiv:1501.00010v3", "1501.00010"),
        ("doi:10.1145/1501.00010", ""),
    ],
)
def test_arxiv_ids_need_some_sign_of_being_one(ending, found):
    assert read_entry("key", f"A. Lee, Tides 3 (2020) {ending}").arxiv_id == found


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ("doi: 10.1000/tides. 2020.15.", "10.1000/tides.2020.15"),
        ("doi: 10.1000/2020.tides-main. 301. URL", "10.1000/2020.tides-main.301"),
        ("doi:10. 1000/tides.", "10.1000/tides"),
        ("doi:10.1000/978-3-000-00000-7 8", "10.1000/978-3-000-00000-7_8"),
        ("doi:10.1000/tides. 2020. In print.", "10.1000/tides"),
        ("doi:10.1000/tides. 2, 5", "10.1000/tides"),
    ],
)
def test_a_doi_that_a_line_broke_is_whole(ending, found):
    assert read_entry("key", f"A. Lee, Tides 3 (2020). {ending}").doi == found


def test_a_preprint_without_a_year_has_that_of_its_id():
    works = [read_entry("key", f"A. Lee, arXiv:{id}") for id in ("2001.00010", "hep-th/9901001")]
    assert [work.year for work in works] == [2020, 1999]


def test_the_book_in_quotes_is_no_part_of_a_chapters_title():
    text = f"A. Lee, {TITLE}, in “Surveys of Tides”, Springer, 2020."
    assert read_entry("key", text).title == TITLE


def test_citations_typed_as_author_and_year_are_linked(latex):
    document = latex(
        r"\section{Tides} As Lee \& Li (1998) say, tides turn (Marsh 1976; Fenn 1980)."
        r"\begin{references}\reference Lee, A., \& Li, B. 1998, ApJ, 434, 262."
        r"\reference Marsh, D. 1976, MNRAS, 175, 419.\end{references}"
    )
    assert document.paragraphs[0].cites == ("ref-1", "ref-2")


def test_co_authors_tell_apart_works_of_one_author_and_year(latex):
    document = latex(
        r"\section{Tides} They turn (Lee et al. 1995; Lee \& Li 1995; Lee 1995)."
        r"\begin{references}\reference Lee, A. 1995, ApJ, 1, 2."
        r"\reference Lee, A., \& Li, B. 1995, ApJ, 3, 4."
        r"\reference Lee, A., Li, B., \& Fenn, C. 1995, ApJ, 5, 6.\end{references}"
    )
    assert document.paragraphs[0].cites == ("ref-3", "ref-2", "ref-1")


def test_a_database_cannot_hold_the_readers_own_marks(latex):
    database = "@misc{a, title = {Spring\ue15c tides}}"
    document = latex(r"See \cite{a}.\bibliography{works}", files={"works.bib": database})
    assert document.references[0].title == "Spring tides"


def test_a_key_that_swallowed_a_link_is_plain_text(latex):
    items = r"\begin{thebibliography}{9}\bibitem{a\url{high-water}} Tides.\end{thebibliography}"
    assert "high-water" in latex(f"Text.{items}").references[0].key


def _printed(latex, entry):
    items = rf"\begin{{thebibliography}}{{9}}\bibitem{{a}} {entry}\end{{thebibliography}}"
    return latex(rf"See \cite{{a}}.{items}").references[0]


@pytest.mark.parametrize("gap", [r" \newblock ", " "])
@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Ana~R Lee, Bo~Li, and Cy~D Fenn. 2020.", ("Ana R Lee", "Bo Li", "Cy D Fenn")),
        ("Ana~R. Lee and Bo Li. 2020.", ("Ana R. Lee", "Bo Li")),
        ("Ana Lee, Bo min Li, and Cy Fenn.", ("Ana Lee", "Bo min Li", "Cy Fenn")),
        ("A.~Lee, b.~li, C.~Fenn, and D.~Ash.", ("A. Lee", "b. li", "C. Fenn", "D. Ash")),
        ("Lee, A., Li, B.d.O., Fenn, C., Ash, D.:", ("A. Lee", "B.d.O. Li", "C. Fenn", "D. Ash")),
    ],
)
def test_no_name_spills_into_the_title(byline, authors, gap, latex):
    work = _printed(latex, gap.join([byline, f"{TITLE}.", r"In \emph{Tide Days}, 2020."]))
    assert (work.authors, work.title, work.year) == (authors, TITLE, 2020)


@pytest.mark.parametrize(
    "entry",
    [
        f"A. Lee, ``{TITLE},'' arXiv preprint arXiv:2001.00010, 2020.",
        rf"A. Lee. \newblock {TITLE}, March 2020.",
        rf"A. Lee. \newblock {TITLE}. \newblock 3 2020.",
        f"A. Lee, {TITLE}, Journal of Tides, 33 (2020), 1--9.",
        rf"A. Lee, \emph{{{TITLE}}}. \newblock Dover, 2020.",
        rf"A. Lee. \bibinfo{{year}}{{2020}}. \newblock {TITLE}. \newblock \bibinfo{{journal}}{{T}}",
    ],
)
def test_a_title_is_parted_from_what_follows_it(entry, latex):
    work = _printed(latex, entry)
    assert (work.authors, work.title, work.year) == (("A. Lee",), TITLE, 2020)


def test_strings_are_no_references_and_the_last_one_counts(latex):
    files = {
        "names.bib": '@String{TD = {Old name}}\n@String{TD = "Tide Days"}',
        "works.bib": '@misc{a, title = {Neap tides}, booktitle = "Ninth " # td}\n'
        "@IEEEtranBSTCTL{style, CTLuse_url = {no}}",
    }
    document = latex(r"See \cite{a}.\nocite{*}\bibliography{names,works}", files=files)
    assert [(work.key, work.venue) for work in document.references] == [("a", "Ninth Tide Days")]


def test_an_entry_that_is_commented_out_hides_no_later_one(latex):
    database = "% @misc{a,\n%  title = {Old}\n% }\n@misc{a, title = {Neap tides}}"
    document = latex(r"See \cite{a}.\bibliography{works}", files={"works.bib": database})
    assert [work.title for work in document.references] == ["Neap tides"]


@pytest.mark.parametrize(
    "field",
    [
        "eprint = {2001.00010 [cs, eess]}",
        "arxivId = {2001.00010v2}",
        "booktitle = {arXiv preprint arXiv:2001.00010}",
        "journal = {CoRR}, volume = {abs/2001.00010}",
        "number = {arXiv:2001.00010 [cs.GR]}",
        "doi = {10.48550/ARXIV.2001.00010}",
    ],
)
def test_an_arxiv_id_is_found_in_any_field_that_locates_a_work(field, latex):
    database = f"@misc{{a, title = {{Neap tides}}, author = {{Ana Lee and et al.}}, {field}}}"
    [work] = latex(r"See \cite{a}.\bibliography{w}", files={"w.bib": database}).references
    assert (work.arxiv_id, work.authors) == ("2001.00010", ("Ana Lee",))


def test_addresses_after_a_typed_list_are_no_references(latex):
    items = ["[1] A. Lee, Tides 3 (2020).", "[2] B. Li, Tides 4 (2021).", "Harbour Road 3, Hull"]
    document = latex("\n\n".join([r"\section{A} See [1]. \section*{References}", *items]))
    assert [work.year for work in document.references] == [2020, 2021]


def test_a_text_left_over_from_another_project_is_not_the_paper(latex, article):
    paper = article(r"\include*{body}\bibliography{refs}")
    document = latex(
        r"A long text that was never deleted \cite{gone}. " * 9 + r"\bibliography{refs}",
        files={"paper.tex": paper, "body.tex": r"It pulls \cite{moon}.", "refs.bib": BIB},
    )
    assert [paragraph.text for paragraph in document.paragraphs] == ["It pulls [1]."]
