"""The tables of what the reader knows: what commands leave in prose, and which give structure.

A signature such as "som" lists a command's arguments in the letters of `Cursor.arguments`.
"""

import re
from functools import cache
from typing import TypeVar

from pylatexenc.latex2text import get_default_latex_context_db

from papertide.parsing.latex.syntax import COMMAND

_T = TypeVar("_T")
_pylatexenc_table = cache(get_default_latex_context_db)


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def by_name(table: dict[str, _T]) -> dict[str, _T]:
    """Give an entry of its own to each of the names that a key lists."""
    return {name: value for key, value in table.items() for name in key.split()}


_MARKS = (
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331"
)
ACCENTS = dict(zip("`'^~=u.\"rHvdckb", _MARKS, strict=True))
LETTERS = {
    **{"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "ı", "j": "ȷ", "aa": "å", "AA": "Å"},
    **{"ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "dj": "đ", "DJ": "Đ"},
}

# Each signature lists the arguments to pass over. A group after them is read as ordinary text, so
# it may hold anything, even whole sections.
_SILENT = {
    "textbf textit textsl textsc texttt textrm textsf textup textmd textnormal emph text mbox"
    " underline uline ul hl em bf it sl sc tt rm sf bfseries itshape slshape scshape ttfamily"
    " rmfamily sffamily upshape mdseries normalfont tiny scriptsize footnotesize small normalsize"
    " large Large LARGE huge Huge boldmath unboldmath selectfont centering raggedright raggedleft"
    " noindent indent protect relax xspace unskip ignorespaces leavevmode sloppy fussy nobreak"
    " allowbreak maketitle tableofcontents listoffigures listoftables makeatletter makeatother"
    " begingroup endgroup bgroup egroup global long centerline leftline rightline fbox"
    " MakeUppercase MakeLowercase uppercase lowercase url path nolinkurl qedhere qed"
    " FloatBarrier onecolumn onecolumngrid twocolumngrid normalem IEEEpubidadjcol bsp rlap llap"
    " uuline samepage startlongtable narrower bye topmatter endtopmatter document enddocument"
    " proof endproof big Big bigg Bigg"
    " endRefs by paper jour vol yr pages book publ proclaim endproclaim demo enddemo funding"
    " dataavailability authorcontributions conflictsofinterest LinesNumbered SetAlgoVlined"
    " frenchspacing linenumbers nolinenumbers phantomsection hline null strut balance nonumber"
    " IEEEpeerreviewmaketitle IEEEoverridecommandlockouts frontmatter mainmatter backmatter"
    " singlespacing onehalfspacing doublespacing flushbottom raggedbottom displaystyle natexlab"
    " bibnamefont bibfnamefont citenamefont urlprefix doibase IEEEauthorblockN IEEEauthorblockA"
    " fnm sur pfx particle binits bsnm bauthor beditor batitle bjtitle btitle bbtitle bctitle byear"
    " bvolume bfpage blpage bpublisher blocation bcomment oauthor botherref endbibitem betal"
    " EndOfBibitem BIBentryALTinterwordspacing BIBentrySTDinterwordspacing PrintBackRefs"
    " mathrm mathbf mathit mathsf mathtt mathcal bm boldsymbol nohyphens arraybackslash"
    " startdata enddata endhead endfirsthead endfoot endlastfoot colhead tablehead citetext"
    " object objectname dataset software facility facilities textls nobreakdash / - @ !": "",
    "vspace label index pagestyle thispagestyle bibliographystyle pagenumbering hypersetup"
    " graphicspath vphantom hphantom phantom nocite stepcounter refstepcounter newcounter newlength"
    " tikzset lstset pgfplotsset usetikzlibrary urlstyle fontfamily fontseries fontshape"
    " cline hhline Xhline linethickness RestyleAlgo algtext SetAlFnt biboptions reftitle newsavebox"
    " fontencoding linespread setstretch selectlanguage enlargethispage noalign typeout message"
    " newgeometry hyphenation theoremstyle setcitestyle BibitemShut bibAnnoteFile sout st"
    " arabic roman alph Alph Roman value the noopsort SortNoop special needspace Needspace": "sm",
    "color pagecolor rowcolor cellcolor columncolor arrayrulecolor textcolor colorbox captionsetup"
    " includegraphics includesvg includepdf epsfig psfig epsfbox epsffile plotone todo marginpar"
    " rotatebox hyperlink hypertarget foreignlanguage setlist lstinputlisting addbibresource"
    " bibliography href Eprint bibinfo bibfield BIBforeignlanguage usepackage documentclass"
    " documentstyle Description deleted tnote tablenotemark orcid orcidlink orcidID orcidicon"
    " email emailAdd ead homepage urladdr curraddr keywords Keywords keyword pacs PACS"
    " subjclass eads runtitle acmBooktitle conference copyrightclause"
    " ccsdesc preprint received revised accepted published submitted pubyear pagerange journal"
    " shorttitle shortauthors titlerunning authorrunning runningtitle runningauthor markright"
    " icmltitlerunning icmlkeywords printAffiliationsAndNotice correspondingauthor cortext"
    " tnotetext corref fnref tnoteref thanksref authornote dedicatory offprints"
    " collaboration submitjournal IEEEpubid IEEEmembership arxivnumber copyrightyear tabletypesize"
    " tablewidth tablecolumns tablenum lhead rhead chead cfoot lfoot rfoot fancyhead fancyfoot"
    " equalcont cormark fnmark authornotemark credit editor corresp": "som",
    "setlength addtolength setcounter addtocounter markboth fontsize addtocontents numberwithin"
    " counterformat"
    " counterwithin plottwo icmlcorrespondingauthor icmlsetsymbol crefname Crefname defcitealias"
    " settowidth multicolumn algblock fancypagestyle sbox": "smm",
    "algrenewtext algnewcommand algrenewcommand newcolumntype": "mom",
    "tikzstyle": "mmo",
    "hrule vrule": "r",
    "font textfont scriptfont scriptscriptfont catcode": "a",
    "newdimen newcount newskip newbox newfam": "m",
    "addcontentsline definecolor specialrule": "ommm",
    "pagebreak nopagebreak nolinebreak footnotemark hyperref printbibliography allowdisplaybreaks"
    " toprule midrule bottomrule addlinespace hdashline makecell shortstack thead added smash"
    " tcbox mathversion": "o",
    "makebox framebox": "poo",
    "resizebox fcolorbox": "smm",
    "scalebox adjustbox": "mo",
    "raisebox": "moo",
    "parbox": "ooom",
    "rule": "omm",
    "cmidrule": "opm",
    "multirow": "omomo",
    "kern penalty raise lower parindent parskip baselineskip looseness tabcolsep itemsep hsize"
    " spacefactor tolerance hangindent leftskip rightskip epsfxsize epsfysize magnification": "d",
}

_TEMPLATES = {
    "quad qquad enspace enskip thinspace space hfill hfil hss vfill newline par break smallskip"
    " medskip bigskip newpage clearpage cleardoublepage eject newblock and And AND nobreakspace"
    " cr tabularnewline hrulefill dotfill bibinitdelim bibnamedelima bibnamedelimb"
    " bibnamedelimd bibnamedelimi , ; : >": ("", " "),
    "hspace": ("sm", " "),
    "vskip hskip": ("d", " "),
    "linebreak item": ("o", " #1 "),
    "\\": ("so", " "),
    "texorpdfstring": ("mm", "#1"),
    "PY PYG": ("mm", "#2"),
    "caption": ("som", "#3: "),
    "key": ("m", "[#1] "),
    "replaced": ("omm", "#2"),
    "IEEEPARstart PARstart lettrine": ("omm", "#2#3"),
    "enquote say textquote": ("som", "“#3”"),
    "textsuperscript inst IEEEauthorrefmark altaffilmark affmark authormark": ("m", "$^{#1}$"),
    "textsubscript": ("m", "$_{#1}$"),
    "ensuremath": ("m", "$#1$"),
    "frac nicefrac sfrac": ("mm", "#1/#2"),
    "ce ch": ("m", r"$\mathrm{#1}$"),
    "ion": ("mm", "#1 #2"),
    "num si unit numprint": ("om", "#2"),
    "SI qty": ("omom", "#2 #3#4"),
    "SIrange qtyrange": ("ommm", "#2–#3 #4"),
    "numrange": ("omm", "#2–#3"),
    "ang": ("om", "#2°"),
    "doi doiurl DOI": ("m", " #1"),
    "mn@doi": ("om", "#1 doi:#2 "),
    "eprint arxiv arXiv showeprint arxivurl": ("om", " arXiv:#2"),
    "mn@eprint": ("mm", "#1:#2"),
    "MR": ("m", ""),
    "APACyear APACrefYear": ("m", "(#1)"),
    "APACrefYearMonthDay": ("mmm", "(#1)"),
    "APACrefatitle APACrefbtitle": ("mm", "#2"),
    "APACjournalVolNumPages": ("mmmm", "#1, #2, #4"),
    "APACinsertmetastar": ("m", ""),
    "department institution orgdiv orgname": ("om", "#2, "),
    "city state country streetaddress postcode street": ("om", "#2, "),
    "orgaddress": ("", ""),
    "State STATE Statex EndFor ENDFOR EndIf ENDIF EndWhile ENDWHILE EndFunction EndProcedure"
    " BlankLine DontPrintSemicolon SetAlgoLined": ("", " "),
    "For FOR ForAll FORALL ForEach": ("m", " for #1: "),
    "If IF uIf eIf lIf": ("m", " if #1: "),
    "ElsIf ELSIF ElseIf uElseIf lElseIf": ("m", " else if #1: "),
    "While WHILE lWhile": ("m", " while #1: "),
    "Function Procedure Call": ("mm", " #1(#2) "),
    "Comment COMMENT tcp tcc": ("som", " (#3) "),
    "SetKwInOut SetKwInput SetKw SetKwFunction SetKwData": ("mm", ""),
}

_WORDS = {
    "Require REQUIRE KwIn KwData Input INPUT": " Input: ",
    "Ensure ENSURE KwOut KwResult Output OUTPUT": " Output: ",
    "Else ELSE lElse": " else: ",
    "Return RETURN KwRet": " return ",
    "Repeat REPEAT": " repeat: ",
    "Until UNTIL": " until ",
    "KwTo TO": " to ",
    "etal BOthers": "et al.",
    "eg": "e.g.",
    "ie": "i.e.",
    "etc": "etc.",
    "onedot bibinitperiod BPBI": ".",
    "bibinithyphendelim BHBI": ".-",
    "BBA": "&",
    "BCBL BCBT sep addcomma": ",",
    "bibrangedash": "–",
    "bysame": "———",
    "LaTeX LaTeXe": "LaTeX",
    "TeX": "TeX",
    "BibTeX": "BibTeX",
    "figurename": "Figure",
    "tablename": "Table",
    "appendixname": "Appendix",
    "today": "",
    "textgreater": ">",
    "lq": "‘",
    "rq": "’",
    "cf": "cf.",
    "slash per": "/",
    "S": "§",
    "P": "¶",
    "dag": "†",
    "ddag": "‡",
    "checkmark Checkmark cmark": "✓",
    "xmark XSolidBrush": "✗",
    "nodata": "…",
    "arcsec": "″",
    "arcmin": "′",
    "farcs": ".″",
    "fs": ".ˢ",
    "farcm": ".′",
    "fdg": ".°",
    "degr arcdeg degree deg": "°",
    "celsius degreeCelsius": "°C",
    "sun": "☉",
    "earth": "⊕",
    "micron": "µm",
    "percent": "%",
    "angstrom": "Å",
    "squared": "²",
    "cubed": "³",
}
_UNITS = (
    "nano=n micro=µ milli=m centi=c kilo=k mega=M giga=G tera=T pico=p femto=f meter=m metre=m"
    " second=s minute=min hour=h gram=g hertz=Hz kelvin=K volt=V watt=W joule=J ampere=A tesla=T"
    " ohm=Ω newton=N pascal=Pa liter=L litre=L mole=mol decibel=dB byte=B electronvolt=eV"
)
# Astronomy and physics classes name the journals with commands.
_JOURNALS = (
    "aj=AJ apj=ApJ apjl=ApJL apjs=ApJS aap=A&A aaps=A&AS aapr=A&ARv araa=ARA&A mnras=MNRAS"
    " pasp=PASP pasj=PASJ pasa=PASA nat=Nature apss=Ap&SS ssr=Space~Sci.~Rev. solphys=Sol.~Phys."
    " icarus=Icarus jcap=JCAP physrep=Phys.~Rep. procspie=Proc.~SPIE prl=Phys.~Rev.~Lett."
    " pra=Phys.~Rev.~A prb=Phys.~Rev.~B prc=Phys.~Rev.~C prd=Phys.~Rev.~D pre=Phys.~Rev.~E"
    " rmp=Rev.~Mod.~Phys. jcp=J.~Chem.~Phys. grl=Geophys.~Res.~Lett. jgr=J.~Geophys.~Res."
    " na=New~Astron. nar=New~Astron.~Rev. actaa=Acta~Astron. planss=Planet.~Space~Sci. baas=BAAS"
    " ao=Appl.~Opt. psj=PSJ memsai=Mem.~Soc.~Astron.~Ital. rmxaa=RMxAA nphysa=Nucl.~Phys.~A"
)
# Pygments has a command for each special character of the code that it colours.
_PYGMENTS = "us_ hy- sq' dq\" lt< gt> sh# pc% am& ob{ cb} ti~ ca^"

COMMANDS: dict[str, tuple[str, str]] = {
    **{name: (signature, "") for name, signature in by_name(_SILENT).items()},
    **by_name(_TEMPLATES),
}
"""The signature of each command, and the LaTeX that replaces it."""

WITH_UNITS = name_set("si unit SI qty SIrange qtyrange")

_SYMBOLS = {
    **{name: name for name in ("%", "&", "#", "_", "{", "}")},
    **dict(pair.replace("~", " ").split("=") for pair in f"{_UNITS} {_JOURNALS}".split()),
    **{f"PYZ{entry[:2]}": entry[2] for entry in _PYGMENTS.split()},
    **by_name(_WORDS),
    "$": "\\$",  # It stays escaped, or it would open mathematics.
}


_HEADING_RANKS = {
    "part": -1,
    "chapter": 0,
    "section addsec newsec bmsection bmhead beginsection head": 1,
    "subsection subsec subhead": 2,
    "subsubsection subsubhead": 3,
    "paragraph": 4,
    "subparagraph": 5,
}
HEADINGS = by_name(_HEADING_RANKS)

TITLES = name_set("title Title TITLE icmltitle mlsystitle aistatstitle papertitle articletitle")
AUTHORS = name_set("author authors Author AUTHOR name authorname aistatsauthor")
AFFILIATIONS = name_set(
    "affiliation Affiliation affiliations affil AFF address Address institute institution"
    " aistatsaddress authoraddr"
)
NOTES = name_set("thanks altaffiliation fntext date")
FRONT = {
    **dict.fromkeys(TITLES | AUTHORS | AFFILIATIONS | NOTES | {"subtitle"}, "so"),
    **by_name({"icmlauthor mlsysauthor icmlaffiliation mlsysaffiliation altaffiltext": "m"}),
    **by_name({"abstract Abstract ABSTRACT abst": "", "twoauthors": "mmm"}),
}
"""Commands of the title matter, each with the arguments that come before its last."""

FIGURES = name_set(
    "figure wrapfigure sidewaysfigure SCfigure marginfigure floatingfigure teaserfigure"
    " figwindow figurehere plate"
)
FLOATS = FIGURES | name_set(
    "table wraptable sidewaystable SCtable margintable deluxetable splitdeluxetable planotable"
    " tablehere specialtable"
)
TABULARS = by_name(
    {
        "tabular longtable supertabular xtabular NiceTabular array tblr longtblr": "omo",
        "tabular* tabularx tabulary xltabular": "mom",
        "tabu": "dm",
    }
)
DISPLAYS = name_set(
    "equation align alignat flalign eqnarray gather multline displaymath math dmath IEEEeqnarray"
    " empheq xalignat mathpar"
)
DRAWINGS = name_set("tikzpicture picture pspicture pgfpicture forest circuitikz fmffile")
DRAWING_FILES = (".pgf", ".tikz", ".pdf_tex", ".pstex_t", ".eps_tex", ".pdf_t")
ALGORITHMS = name_set("algorithm algorithmic algorithm2e procedure listing")
LISTS = name_set("itemize enumerate description compactitem compactenum inparaenum list trivlist")
BIBLIOGRAPHIES = name_set("thebibliography references mcitethebibliography biblist")
ACKNOWLEDGMENTS = name_set(
    "acknowledgments acknowledgements acknowledgment acknowledgement acks ack"
)
NOT_BODY = DRAWINGS | name_set(
    "keywords keyword IEEEkeywords AMS MSCcodes PACS classification highlights graphicalabstract"
    " tocentry IEEEbiography IEEEbiographynophoto biography tikzcd"
)
THEOREMS = name_set(
    "theorem lemma proposition corollary definition remark example conjecture claim assumption"
    " problem"
)
"""The theorem environments that classes define. A paper declares others with `\\newtheorem`."""

CROSS_REFERENCES = name_set(
    "ref Ref eqref pageref autoref Autoref cref Cref vref Vref subref nameref labelcref cpageref"
    " crefrange Crefrange fref Fref prettyref zcref thref footref"
)

_ENVIRONMENT_ARGUMENTS = TABULARS | by_name(
    {
        "minipage subfigure subtable": "ooom",
        "multicols spacing otherlanguage adjustbox tcblisting minted turn rotate addmargin": "om",
        "CJK adjustwidth list changemargin": "mm",
        "restatable": "omm",
    }
)
_ALPHABETS = {
    "msb|bb|dsrom": r"\mathbb",
    "euf|frak|goth": r"\mathfrak",
    "rsfs|zc|eus|cmb?sy|cal|scr": r"\mathcal",
    "ss|phv": r"\mathsf",
    "tt|pcr": r"\mathtt",
}
_CITATION = re.compile(
    r"(?!nocite|bstctl|defcite|bibcite|newcites|mcite[A-Zb]|Declare|AtEvery|[a-z]*xcite)"
    r"[a-zA-Z]*[cC]ite(?!style|text|name|dash|punct|form|index|authoryear|mize)[a-zA-Z]*"
)
_STRUCTURAL = name_set(
    "begin end input include section subsection subsubsection paragraph chapter appendix title"
    " author affiliation abstract thanks maketitle caption captionof label ref cref Cref autoref"
    " cite citep citet item bibitem reference bibliography footnote par includegraphics newblock"
    " bibinfo bibfield url href and And AND inst email keywords date newtheorem ensuremath"
    " tableofcontents plotone plottwo qed"
)
_STRUCTURAL_ENVIRONMENTS = name_set("abstract document proof").union(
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


@cache
def symbol(name: str) -> str | None:
    """The text of a command that takes no argument."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    spec = _pylatexenc_table().get_macro_spec(name)
    text = spec.simplify_repl if spec else None
    return text if isinstance(text, str) and len(text) in (1, 2, 3) and "%" not in text else None


def math_alphabet(family: str, series: str = "m", shape: str = "n") -> str:
    """The standard command whose letters come nearest to those of a font."""
    for pattern, command in _ALPHABETS.items():
        if re.search(pattern, family):
            return command
    is_bold, is_italic = series.startswith("b"), shape in ("it", "sl")
    if is_bold:
        return r"\boldsymbol" if is_italic else r"\mathbf"
    return r"\mathit" if is_italic else r"\mathrm"


def spell_units(latex: str) -> str:
    """siunitx has a command for every abbreviation, such as `\\mV`, which prints its own name."""

    def spell(command: re.Match[str]) -> str:
        return command[0] if command[1] in COMMANDS or symbol(command[1]) else command[1]

    return latex if "$" in latex else COMMAND.sub(spell, latex)
