"""What the commands of plain TeX and of common packages mean in the converter's LaTeX.

A signature such as "som" lists a command's arguments in the letters of `Cursor.arguments`.
"""

from papertide.parsing.latex.vocabulary import by_name, name_set

_RENAMED = {
    "mathbbm mathds mathbbmss": r"\mathbb",
    "pmb mathbold mathbfit boldmath vectorbold vb": r"\boldsymbol",
    "mathnormal mit": r"\mathit",
    "mathpzc EuScript scr": r"\mathscr",
    "mathsfit": r"\mathsf",
    "Hat vu": r"\hat",
    "Tilde": r"\tilde",
    "Bar": r"\bar",
    "Dot": r"\dot",
    "Ddot": r"\ddot",
    "Vec va vv": r"\vec",
    "Check": r"\check",
    "Breve": r"\breve",
    "widebar": r"\overline",
    "accentset": r"\overset",
    "underaccent": r"\underset",
    "hdots dotsc dotso mathellipsis": r"\ldots",
    "centerdot vdot dotproduct": r"\cdot",
    "cross crossproduct": r"\times",
    "smallsetminus": r"\setminus",
    "smallfrown": r"\frown",
    "smallsmile": r"\smile",
    "la lsim": r"\lesssim",
    "varpropto": r"\propto",
    "ga gsim": r"\gtrsim",
    "intop": r"\int",
    "grad gradient": r"\nabla",
    "curl": r"\nabla\times",
    "laplacian": r"\nabla^2",
    "openone": r"\mathbb{1}",
    "sp": "^",
    "sb": "_",
    "cr": r"\\",
    "varlimsup": r"\mathop{\overline{\lim}}",
    "varliminf": r"\mathop{\underline{\lim}}",
    "varinjlim": r"\mathop{\underrightarrow{\lim}}",
    "varprojlim": r"\mathop{\underleftarrow{\lim}}",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "mathclap mathllap mathrlap lefteqn vcenter shoveleft shoveright cramped oldstyle displaybreak"
    " mathstrut hfill hfil hss let ( )": "",
}
_OPERATORS = "tr Tr rank sgn erf Res sech csch arcsinh arccosh arctanh"

_TEMPLATES = {
    "nicefrac sfrac flatfrac": ("omm", "{#2}/{#3}"),
    "substack": ("m", r"\begin{subarray}{c}#1\end{subarray}"),
    "eqalign eqalignno leqalignno": ("m", r"\begin{aligned}#1\end{aligned}"),
    "displaylines": ("m", r"\begin{gathered}#1\end{gathered}"),
    "matrix": ("m", r"\begin{matrix}#1\end{matrix}"),
    "pmatrix bordermatrix pmqty": ("m", r"\begin{pmatrix}#1\end{pmatrix}"),
    "cases": ("m", r"\begin{cases}#1\end{cases}"),
    "multicolumn": ("mmm", "{#3}"),
    "hdotsfor": ("om", r"\cdots"),
    "mathchoice": ("mmmm", "{#2}"),
    "mathpalette": ("mm", r"#1\textstyle{#2}"),
    "stackon": ("omm", r"\overset{#3}{#2}"),
    "stackunder": ("omm", r"\underset{#3}{#2}"),
    "cancelto": ("mm", r"\overset{#1}{\cancel{#2}}"),
    "intertext shortintertext": ("m", r"\text{#1}\\"),
    "tag": ("sm", r"\qquad\text{(#2)}"),
    "eqno leqno": ("", r"\qquad "),
    "color textcolor": ("om", ""),
    "skew leftroot uproot": ("m", ""),
    "hspace mspace": ("sm", r"\ "),
    "hskip mskip": ("d", r"\ "),
    "kern mkern": ("d", ""),
    "ensuremath": ("m", "{#1}"),
    "ce ch": ("m", r"\mathrm{#1}"),
    "abs absolutevalue": ("sm", r"\left|#2\right|"),
    "norm": ("sm", r"\left\|#2\right\|"),
    "order": ("sm", r"\mathcal{O}\left(#2\right)"),
    "comm commutator": ("smm", r"\left[#2,#3\right]"),
    "acomm anticommutator poissonbracket": ("smm", r"\left\{#2,#3\right\}"),
    "mel matrixel matrixelement": ("smmm", r"\langle #2|#3|#4\rangle "),
    "eval evaluated": ("sm", r"\left.#2\right|"),
    "pqty": ("m", r"\left(#1\right)"),
    "bqty": ("m", r"\left[#1\right]"),
    "dd differential": ("o", r"\mathrm{d}^{#1}"),
}

TEMPLATES: dict[str, tuple[str, str]] = {
    **{name: ("", rf"\operatorname{{{name}}}") for name in _OPERATORS.split()},
    **{name: ("", f"{command} ") for name, command in by_name(_RENAMED).items()},
    **by_name(_TEMPLATES),
}
"""The signature of each command, and the LaTeX that replaces it."""

ONE_OR_TWO = by_name(
    {
        "braket innerproduct ip": (r"\langle #3\rangle ", r"\langle #3|#4\rangle "),
        "ketbra dyad outerproduct op": (r"|#3\rangle\langle #3|", r"|#3\rangle\langle #4|"),
        "expval ev expectationvalue": (r"\langle #3\rangle ", r"\langle #4|#3|#4\rangle "),
        "dv derivative": (r"\frac{\dd[#2]}{\dd #3^{#2}}", r"\frac{\dd[#2]#3}{\dd #4^{#2}}"),
        "pdv partialderivative": (
            r"\frac{\partial^{#2}}{\partial #3^{#2}}",
            r"\frac{\partial^{#2}#3}{\partial #4^{#2}}",
        ),
        "fdv": (r"\frac{\delta}{\delta #3}", r"\frac{\delta #3}{\delta #4}"),
        "tensor": (r"\overleftrightarrow{#3}", r"\indices{#2}{#3}\indices{#4}"),
    }
)
"""Commands with the signature "somg": what they mean without the last argument, and with it."""

BOXES = by_name(
    {
        "text textnormal textrm textup textmd textsc mbox hbox vbox fbox rlap llap clap textbf"
        " textit textsl emph texttt textsf": "m",
        "raisebox": "moom",
        "scalebox adjustbox": "mom",
        "resizebox": "smmm",
        "rotatebox colorbox": "omm",
        "makebox framebox": "oom",
        "parbox": "ooomm",
    }
)
"""Commands whose last argument is text."""

FONTS = by_name(
    {
        "textbf bf bfseries": "textbf",
        "textit textsl emph it sl em itshape": "textit",
        "texttt tt ttfamily": "texttt",
        "textsf sf sffamily": "textsf",
    }
)

ENVIRONMENTS = by_name(
    {
        "aligned split align flalign eqnarray": ("aligned", "o"),
        "alignat alignedat IEEEeqnarray": ("aligned", "om"),
        "gathered gather multline multlined equation displaymath": ("gathered", "o"),
        "smallmatrix": ("matrix", ""),
        "psmallmatrix": ("pmatrix", ""),
        "bsmallmatrix": ("bmatrix", ""),
        "tabular": ("array", ""),
    }
)
"""The environment that stands in for each, and the arguments to pass over."""

DIAGRAMS = name_set("xymatrix tikz tikzcd tikzpicture picture CD xy includegraphics Qcircuit")
"""Commands and environments that draw."""
