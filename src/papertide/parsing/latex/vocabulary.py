"""The commands and environments that give a paper its structure.

Signatures are those of `Cursor.arguments`. Commands inside prose are in `commands`.
"""

import re
from functools import cache

from papertide.parsing.latex.commands import COMMANDS, names, spread, symbol

HEADINGS = spread(
    {
        "part": -1,
        "chapter": 0,
        "section addsec newsec bmsection bmhead beginsection head": 1,
        "subsection subsec subhead": 2,
        "subsubsection subsubhead": 3,
        "paragraph": 4,
        "subparagraph": 5,
    }
)
"""Each with its rank."""

TITLES = names("title Title TITLE icmltitle mlsystitle aistatstitle papertitle articletitle")
AUTHORS = names("author authors Author AUTHOR name authorname aistatsauthor")
AFFILIATIONS = names(
    "affiliation Affiliation affiliations affil AFF address Address institute institution"
    " aistatsaddress authoraddr"
)
NOTES = names("thanks altaffiliation fntext date")
FRONT = {
    **dict.fromkeys(TITLES | AUTHORS | AFFILIATIONS | NOTES | {"subtitle"}, "so"),
    **spread({"icmlauthor mlsysauthor icmlaffiliation mlsysaffiliation altaffiltext": "m"}),
    **spread({"abstract Abstract ABSTRACT abst": "", "twoauthors": "mmm"}),
}
"""Commands of the title matter, each with the arguments that come before its last."""

FIGURES = names(
    "figure wrapfigure sidewaysfigure SCfigure marginfigure floatingfigure teaserfigure"
    " figwindow figurehere plate"
)
FLOATS = FIGURES | names(
    "table wraptable sidewaystable SCtable margintable deluxetable splitdeluxetable planotable"
    " tablehere specialtable"
)
TABULARS = spread(
    {
        "tabular longtable supertabular xtabular NiceTabular array tblr longtblr": "omo",
        "tabular* tabularx tabulary xltabular": "mom",
        "tabu": "dm",
    }
)
DISPLAYS = names(
    "equation align alignat flalign eqnarray gather multline displaymath math dmath IEEEeqnarray"
    " empheq xalignat mathpar"
)
DRAWINGS = names("tikzpicture picture pspicture pgfpicture forest circuitikz fmffile")
DRAWING_FILES = (".pgf", ".tikz", ".pdf_tex", ".pstex_t", ".eps_tex", ".pdf_t")
ALGORITHMS = names("algorithm algorithmic algorithm2e procedure listing")
LISTS = names("itemize enumerate description compactitem compactenum inparaenum list trivlist")
BIBLIOGRAPHIES = names("thebibliography references mcitethebibliography biblist")
ACKNOWLEDGMENTS = names("acknowledgments acknowledgements acknowledgment acknowledgement acks ack")
NOT_BODY = DRAWINGS | names(
    "keywords keyword IEEEkeywords AMS MSCcodes PACS classification highlights graphicalabstract"
    " tocentry IEEEbiography IEEEbiographynophoto biography tikzcd"
)
THEOREMS = names(
    "theorem lemma proposition corollary definition remark example conjecture claim assumption"
    " problem"
)
"""Those that classes define. A paper declares others with `\\newtheorem`."""

CROSS_REFERENCES = names(
    "ref Ref eqref pageref autoref Autoref cref Cref vref Vref subref nameref labelcref cpageref"
    " crefrange Crefrange fref Fref prettyref zcref thref footref"
)

_ENVIRONMENT_ARGUMENTS = TABULARS | spread(
    {
        "minipage subfigure subtable": "ooom",
        "multicols spacing otherlanguage adjustbox tcblisting minted turn rotate addmargin": "om",
        "CJK adjustwidth list changemargin": "mm",
        "restatable": "omm",
    }
)
_CITATION = re.compile(
    r"(?!nocite|defcite|bibcite|newcites|mcite[A-Zb]|Declare|AtEvery|[a-z]*xcite)"
    r"[a-zA-Z]*[cC]ite(?!style|text|name|dash|punct|form|index|authoryear)[a-zA-Z]*"
)
_STRUCTURAL = names(
    "begin end input include section subsection subsubsection paragraph chapter appendix title"
    " author affiliation abstract thanks maketitle caption captionof label ref cref Cref autoref"
    " cite citep citet item bibitem reference bibliography footnote par includegraphics newblock"
    " bibinfo bibfield url href and And AND inst email keywords date newtheorem ensuremath"
    " tableofcontents plotone plottwo qed"
)
_STRUCTURAL_ENVIRONMENTS = names("abstract document proof").union(
    FLOATS, DISPLAYS, ALGORITHMS, LISTS, NOT_BODY, BIBLIOGRAPHIES, ACKNOWLEDGMENTS
)


@cache
def is_citation(name: str) -> bool:
    """Packages and multiple bibliographies coin such names without end."""
    return bool(_CITATION.fullmatch(name))


def is_structural(name: str) -> bool:
    """Whether the paper's own definition of this command or environment is to be ignored."""
    edge, _, environment = name.partition(" ")
    if edge in ("begin", "end") and environment:
        return environment.rstrip("*") in _STRUCTURAL_ENVIRONMENTS
    return name in _STRUCTURAL


def is_known(name: str) -> bool:
    """Whether the reader has a meaning for it, which a template's definition should not hide."""
    known = name in COMMANDS or name in FRONT or name in HEADINGS or name in ACKNOWLEDGMENTS
    return known or is_citation(name) or symbol(name) is not None


def environment_signature(name: str) -> str:
    """What to pass over after `\\begin{name}`."""
    return _ENVIRONMENT_ARGUMENTS.get(name) or _ENVIRONMENT_ARGUMENTS.get(name.rstrip("*"), "o")
