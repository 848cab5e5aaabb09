"""Rewrite a formula as authors write it into the core of LaTeX that the converter knows."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import cycle

from math_core import LatexError, LatexToMathML

from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.macros import DEFINERS, substitute
from papertide.parsing.latex.prose import DIAGRAM, Renderer, known_command
from papertide.parsing.latex.syntax import COMMAND, Cursor, split_outside_groups
from papertide.reports.render.tex import packages

CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
LONGEST_FORMULA = 20_000

_TOKEN = re.compile(rf"{COMMAND.pattern}|[%#$]", re.DOTALL)
_ROW_SPACE = re.compile(r"\*?(?:\s*\[\s*-?[\d.]*\s*(?:pt|e[mx]|[cm]m|in|\\[a-z]+)\s*\])?")
_POSITION = re.compile(r"\s*\[[tcblr]\]")
_SIZED = re.compile(r"left|right|middle|[bB]igg?[lrm]?")
_DELIMITER = re.compile(r"\s*(?:\{\s*(\\[a-zA-Z]+|\\?[^\s{}]|\\[{}])\s*\}|([<>.]))")
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_LIMITS = re.compile(r"\s*\\(?:no)?limits(?![a-zA-Z])")
_REPEATED_COLUMNS = re.compile(r"\*\{?(\d{1,2})\}?\{([^{}]*)\}")
_NOT_COLUMNS = re.compile(r"\{[^{}]*\}|[^lcrpmb|]")
_FONT_SWITCH = re.compile(
    rf"^(\{{?)\\(rm|sc|boldmath|(?!text|emph)(?:{'|'.join(packages.FONTS)}))\b *"
)
_SPECIAL_IN_TEXT = re.compile(r"[&%#_{}$]")
_LOOKALIKES = str.maketrans("^~\\", "ˆ˜∖")


def in_core_latex(formula: str) -> str:
    latex = _rewritten(formula)
    if ("&" in latex or "\\\\" in latex) and split_outside_groups(latex, r"&|\\\\")[1:]:
        return rf"\begin{{aligned}}{latex}\end{{aligned}}"
    return latex


def as_text(words: str, font: str = "text") -> str:
    """LaTeX that sets these very characters."""
    escaped = _SPECIAL_IN_TEXT.sub(r"\\\g<0>{}", words.replace("\\$", "$").translate(_LOOKALIKES))
    return rf"\{font}{{{escaped}}}" if words else ""


def _rewritten(latex: str) -> str:
    cursor, parts = Cursor(latex), []
    while token := _TOKEN.search(latex, cursor.pos):
        parts.append(latex[cursor.pos : token.start()])
        cursor.pos = token.end()
        parts.append(_command(token[1], cursor) if token[1] else f"\\{token[0]}")
    if sum(map(len, parts)) > 2 * LONGEST_FORMULA:  # Templates that repeat an argument can nest.
        raise OverflowError
    return "".join(parts) + latex[cursor.pos :]


def _command(name: str, cursor: Cursor) -> str:
    if name in _HANDLERS:
        return _HANDLERS[name](name, cursor)
    if name in packages.TEMPLATES:
        signature, template = packages.TEMPLATES[name]
        return _filled(template, cursor.arguments(signature))
    if name in packages.ONE_OR_TWO:
        arguments = cursor.arguments("somg")
        return _filled(packages.ONE_OR_TWO[name][bool(arguments[-1])], arguments)
    if _SIZED.fullmatch(name) and (delimiter := cursor.match(_DELIMITER)):
        sign = delimiter[1] or delimiter[2]
        return "" if sign == "." and name[0] in "bB" else f"\\{name}{_ANGLES.get(sign, sign)} "
    # Without the space, the converter would read a star as a part of the name.
    return (None if _converter_knows(name) else _from_prose(name, cursor)) or f"\\{name} "


def _filled(template: str, arguments: list[str]) -> str:
    return _rewritten(substitute(template, arguments).replace("^{}", " "))


@lru_cache(maxsize=5_000)
def _converter_knows(name: str) -> bool:
    try:
        CONVERTER.convert_with_local_state(f"\\{name} ", displaystyle=False)
    except LatexError as error:
        return not re.search("Unknown command|Not valid in math mode", str(error))
    return True


def _from_prose(name: str, cursor: Cursor) -> str | None:
    """A command that the reader of prose knows means the same in a formula."""
    if name.startswith("up") and _converter_knows(name[2:]):  # An upright Greek letter.
        return rf"\mathrm{{\{name[2:]}}}"
    if name in vocabulary.CROSS_REFERENCES or vocabulary.is_citation(name):
        return as_text(f"[{cursor.arguments('soom')[-1]}]")
    command = known_command(name, cursor)
    return command and (_text(command, "text") or " ")


def _box(name: str, cursor: Cursor) -> str:
    if name in ("hbox", "vbox") and cursor.take("to"):
        cursor.arguments("d")
    content = cursor.arguments(packages.BOXES[name])[-1]
    switch = first[2] if (first := _FONT_SWITCH.match(content)) else ""
    content = _FONT_SWITCH.sub(r"\1", content)
    text = _text(content, packages.FONTS.get(switch) or packages.FONTS.get(name, "text"))
    return rf"\boldsymbol{{{text}}}" if switch == "boldmath" else f"{{{text}}}"


def _text(latex: str, font: str) -> str:
    """Text may hold formulas again, which the converter takes only beside it."""
    if "\\" not in latex and "$" not in latex:
        return as_text(re.sub("[{}]", "", latex).replace("~", " "), font)
    if any(name in packages.DIAGRAMS for name in re.findall(r"\\(?:begin\{)?(\w+)", latex)):
        return as_text(DIAGRAM)
    prose = Renderer().text(f"|{latex}{{}}|")[1:-1]  # The bars keep the spaces at its ends.
    pieces = zip(re.split(r"(?<!\\)\$", prose), cycle((False, True)))
    return "".join(
        f"{{{_rewritten(piece)}}}" if is_formula else as_text(piece, font)
        for piece, is_formula in pieces
    )


def _begin(_: str, cursor: Cursor) -> str:
    written = cursor.argument()
    name = written.rstrip("*")
    if name in packages.DIAGRAMS:
        cursor.environment(written)
        return as_text(DIAGRAM)
    cursor.match(_POSITION)
    standing_in, signature = packages.ENVIRONMENTS.get(name, (name, ""))
    cursor.arguments(signature)
    opening = rf"\begin{{{standing_in}}}"
    if standing_in == "array":
        columns = _REPEATED_COLUMNS.sub(lambda run: run[2] * int(run[1]), cursor.argument())
        opening += f"{{{re.sub('[pmb]', 'l', _NOT_COLUMNS.sub('', columns)) or 'c'}}}"
    if name == "tabular":
        rows = split_outside_groups(cursor.environment(written) or "", r"\\\\")
        cells = (map(_text, split_outside_groups(row, "&"), cycle(["text"])) for row in rows)
        return opening + r"\\".join(map("&".join, cells)) + r"\end{array}"
    return opening


def _end(_: str, cursor: Cursor) -> str:
    name = cursor.argument().rstrip("*")
    return rf"\end{{{packages.ENVIRONMENTS.get(name, (name,))[0]}}}"


def _diagram(_: str, cursor: Cursor) -> str:
    cursor.match(re.compile(r"[^{}\[]*"))
    cursor.arguments("om")
    return as_text(DIAGRAM)


def _row_end(_: str, cursor: Cursor) -> str:
    cursor.match(_ROW_SPACE)
    return "\\\\"


def _operator(name: str, cursor: Cursor) -> str:
    """The converter takes only letters for an operator's name, and no `\\limits` after it."""
    star, content = cursor.arguments("sm")
    has_limits = bool(cursor.match(_LIMITS))
    if name == "operatorname" and re.fullmatch(r"(?:[\w -]|\\[,;! ])+", content):
        return rf"\operatorname{'*' if has_limits else star}{{{content}}}"
    font = r"\mathrm" if name == "operatorname" else ""
    return rf"\mathop{{{font}{{{_rewritten(content)}}}}}"


def _indices(_: str, cursor: Cursor) -> str:
    """A tensor's indices stand one after the other, each above or below."""
    scripts, parts = Cursor(cursor.arguments("sm")[1]), []
    while sign := scripts.argument():
        parts.append(f"{{}}{sign}{{{scripts.argument()}}}" if sign in "^_" else sign)
    return _rewritten("".join(parts))


def _infix(name: str, cursor: Cursor) -> str:
    """Plain TeX's `\\root 3 \\of x` and `\\buildrel def \\over =`."""
    middle, template = (
        (r"\of", r"\sqrt[#1]{#2}") if name == "root" else (r"\over", r"\overset{#1}{#2}")
    )
    return _filled(template, [cursor.until(middle) or "", cursor.argument()])


def _definition(name: str, cursor: Cursor) -> str:
    """The converter would obey it, and no limit could then be checked beforehand."""
    list(DEFINERS[name](cursor))
    return " "


def _family(_: str, cursor: Cursor) -> str:
    """Plain TeX's `\\fam\\msbfam R`."""
    return f"{vocabulary.math_alphabet(cursor.argument())} "


def _quantity(name: str, cursor: Cursor) -> str:
    """It takes a number and a unit in siunitx, and only sizes the next brackets in physics."""
    return (_from_prose(name, cursor) or "") if cursor.peek() == "{" else ""


_HANDLERS: dict[str, Callable[[str, Cursor], str]] = {
    **dict.fromkeys(DEFINERS, _definition),
    **dict.fromkeys(packages.BOXES, _box),
    **dict.fromkeys(("xymatrix", "tikz", "includegraphics", "Qcircuit"), _diagram),
    **dict.fromkeys(("operatorname", "mathop"), _operator),
    **dict.fromkeys(("root", "buildrel"), _infix),
    **{"begin": _begin, "end": _end, "\\": _row_end, "indices": _indices, "qty": _quantity},
    "fam": _family,
}
