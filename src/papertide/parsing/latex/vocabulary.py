"""The commands and environments that give a paper its structure.

Signatures are those of `Cursor.arguments`. Commands inside prose are in `commands`.
"""

import re
from functools import cache

from papertide.parsing.latex.commands import COMMANDS, spread, symbol

HEADINGS = {
    "part": -1,
    "chapter": 0,
    **spread({"section addsec newsec bmsection": 1, "subsection subsec": 2, "subsubsection": 3}),
    **spread({"bmhead": 1, "paragraph": 4, "subparagraph": 5}),
}
"""Each with its rank."""

TITLES = spread(
    {
        "title icmltitle mlsystitle aistatstitle papertitle articletitle TITLE": "som",
        "Title": "omg",
    }
)
AUTHORS = spread({"author authors Author name AUTHOR authorname aistatsauthor": "som"})
AFFILIATIONS = spread(
    {
        "affiliation affiliations affil address Address institute institution aistatsaddress"
        " authoraddr AFF Affiliation": "som"
    }
)
FRONT = {
    **TITLES,
    **AUTHORS,
    **AFFILIATIONS,
    **spread(
        {
            "icmlauthor mlsysauthor icmlaffiliation mlsysaffiliation altaffiltext": "mm",
            "abstract Abstract ABSTRACT abst": "ggggg",
            "subtitle": "om",
            "thanks": "om",
            "twoauthors": "mmmm",
        }
    ),
}

FIGURES = frozenset(
    "figure wrapfigure sidewaysfigure SCfigure marginfigure floatingfigure teaserfigure"
    " figwindow figurehere plate".split()
)
TABLES = frozenset(
    "table wraptable sidewaystable SCtable margintable deluxetable splitdeluxetable planotable"
    " longtable xltabular longtblr tablehere specialtable".split()
)
TABULARS = spread(
    {
        "tabular longtable supertabular xtabular NiceTabular array tblr longtblr": "omo",
        "tabular* tabularx tabulary xltabular": "mom",
        "tabu": "dm",
    }
)
DISPLAYS = frozenset(
    "equation align alignat flalign eqnarray gather multline displaymath math dmath IEEEeqnarray"
    " empheq xalignat mathpar".split()
)
DRAWINGS = frozenset("tikzpicture picture pspicture pgfpicture forest circuitikz fmffile".split())
DRAWING_FILES = (".pgf", ".tikz", ".pdf_tex", ".pstex_t", ".eps_tex", ".pdf_t")
ALGORITHMS = frozenset("algorithm algorithmic algorithm2e procedure listing".split())
LISTS = frozenset(
    "itemize enumerate description compactitem compactenum inparaenum list trivlist".split()
)
ACKNOWLEDGMENTS = frozenset(
    "acknowledgments acknowledgements acknowledgment acknowledgement acks ack".split()
)
NOT_BODY = DRAWINGS | frozenset(
    "keywords keyword IEEEkeywords AMS MSCcodes PACS classification highlights graphicalabstract"
    " tocentry IEEEbiography IEEEbiographynophoto biography tikzcd".split()
)
THEOREMS = frozenset(
    "theorem lemma proposition corollary definition remark example conjecture claim assumption"
    " problem".split()
)
"""Those that classes define. A paper declares others with `\\newtheorem`."""

ENVIRONMENT_ARGUMENTS = TABULARS | spread(
    {
        "minipage subfigure subtable": "ooom",
        "multicols spacing otherlanguage adjustbox tcblisting minted turn rotate addmargin": "om",
        "CJK adjustwidth list changemargin": "mm",
        "wrapfigure wraptable": "omom",
    }
)
"""What to pass over after `\\begin`, where that is more than one optional argument."""

CROSS_REFERENCES = frozenset(
    "ref eqref pageref autoref Autoref cref Cref vref Vref subref nameref labelcref cpageref"
    " crefrange Crefrange fref Fref prettyref zcref thref".split()
)
_CITATION = re.compile(
    r"(?:[a-zA-Z]*[cC]ite(?!style|text|namefont|dash|punct|form|index)[a-zA-Z]*)"
)
_NOT_CITATIONS = re.compile(
    r"nocite|defcite|newcite(?=s)|mcite(?=[A-Zb])|Declare|^AtEvery|^bibcite"
)
_STRUCTURAL = frozenset(
    "begin end caption captionof label item bibitem bibliography appendix maketitle footnote par"
    " includegraphics newblock bibinfo bibfield url href and And AND inst email keywords"
    " newtheorem ensuremath ref eqref cref Cref autoref tableofcontents date".split()
) | {*HEADINGS, *FRONT} - {"name", "institution", "abst", "newsec", "subsec", "Title", "part"}
_STRUCTURAL_ENVIRONMENTS = FIGURES | TABLES | DISPLAYS | ALGORITHMS | LISTS | NOT_BODY | {
    "abstract", "document", "proof", "thebibliography", *ACKNOWLEDGMENTS
}  # fmt: skip


@cache
def is_citation(name: str) -> bool:
    """Packages and multiple bibliographies coin such names without end."""
    return bool(_CITATION.fullmatch(name)) and not _NOT_CITATIONS.search(name)


def is_structural(name: str) -> bool:
    """Whether the paper's own definition of this command or environment is to be ignored."""
    edge, _, environment = name.partition(" ")
    if edge in ("begin", "end") and environment:
        return environment.rstrip("*") in _STRUCTURAL_ENVIRONMENTS
    return name in _STRUCTURAL or name in ("cite", "citep", "citet")


def is_known(name: str) -> bool:
    """Whether the reader has a meaning for it, which a template's definition should not hide."""
    known = name in COMMANDS or name in FRONT or name in ACKNOWLEDGMENTS
    return known or is_citation(name) or symbol(name) is not None


def environment_signature(name: str) -> str:
    return ENVIRONMENT_ARGUMENTS.get(name) or ENVIRONMENT_ARGUMENTS.get(name.rstrip("*"), "o")
