"""Mathematics is kept as LaTeX, in one pair of dollar signs, without its labels and tags."""

import re
from itertools import cycle

from papertide.parsing.latex.syntax import Cursor, calls
from papertide.parsing.latex.vocabulary import DISPLAYS

OPENERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_TOKEN = re.compile(r"\\.|[{}$]|\n[ \t]*\n", re.DOTALL)
_NOT_MATHEMATICS = r"label|tag|nonumber|notag|xspace|ensuremath|qedhere|protect|[vh]space|footnote"
_HAS_EXTRAS = re.compile(rf"\\(?:{_NOT_MATHEMATICS})")
_DOLLAR = re.compile(r"\\.|\$", re.DOTALL)
_COLUMN_COUNT = {"alignat": "m", "xalignat": "m", "IEEEeqnarray": "om", "empheq": "om"}
_ONE_LINE = ("equation", "displaymath", "math", "dmath")


def read_delimited(cursor: Cursor, opener: str) -> str | None:
    """The formula that has just opened. None if its paragraph ends first."""
    closer, depth = OPENERS[opener], 0
    for token in _TOKEN.finditer(cursor.text, cursor.pos):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0][0] == "\n" and closer == "$":
            break
        if depth <= 0 and cursor.text.startswith(closer, token.start()):
            formula = cursor.text[cursor.pos : token.start()]
            cursor.pos = token.start() + len(closer)
            return formula
    return None


def read_display(cursor: Cursor, environment: str) -> str | None:
    """The formula in an environment that has just begun, if it is one of mathematics."""
    name = environment.rstrip("*")
    if name not in DISPLAYS:
        return None
    cursor.arguments(_COLUMN_COUNT.get(name, ""))
    formula = cursor.environment(environment)
    if formula is None or name in _ONE_LINE or not ("&" in formula or "\\\\" in formula):
        return formula
    return f"\\begin{{aligned}} {formula} \\end{{aligned}}"


def bare_formula(formula: str) -> str:
    if _HAS_EXTRAS.search(formula):
        parts, start = [], 0
        for command, cursor in calls(formula, _NOT_MATHEMATICS):
            parts.append(formula[start : command.start()])
            if command[1] in ("label", "tag", "vspace", "hspace", "footnote"):
                cursor.arguments("sm")
            start = cursor.pos
        formula = "".join([*parts, formula[start:]])
    if "$" in formula:  # Mathematics within `\text` must not close the outer pair.
        marks = cycle(("\\(", "\\)"))
        formula = _DOLLAR.sub(lambda token: next(marks) if token[0] == "$" else token[0], formula)
    # A line break or a control space at the end would now escape the closing dollar sign.
    return formula.lstrip().rstrip("\\ \t\n")
