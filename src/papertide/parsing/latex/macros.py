"""Macros, and the commands that define them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from papertide.parsing.latex.syntax import Cursor

_PARAMETER = re.compile(r"(\\[a-zA-Z]+(?=#)|\\#)|#(#|\d)")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_CSNAME = re.compile(r"\s*\\csname\s*([^\\]*)\\endcsname")
_PARAMETER_TEXT = re.compile(r"[^{}]{0,200}(?=\{)")
_BLANKS = re.compile(r"\s*")
_XPARSE = re.compile(r"[mosgO]")


@dataclass(frozen=True, slots=True)
class Parameter:
    kind: Literal["mandatory", "optional", "star", "delimited"]
    text: str = ""
    """The default, or the delimiter."""

    def read(self, cursor: Cursor) -> str:
        if self.kind == "optional":
            given = cursor.optional()
            return self.text if given is None else given
        if self.kind == "star":
            return "*" if cursor.take("*") else ""
        if self.kind == "delimited":
            return cursor.until(self.text) or ""
        return cursor.argument()


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""
    """What must follow the name, as in `\\def\\etal/{...}`."""
    is_alias: bool = False
    """Its body is a command that was no macro when `\\let` copied it."""


Definition = tuple[str, Macro]
"""An environment is two of them, named `begin NAME` and `end NAME`."""


def substitute(body: str, arguments: Sequence[str]) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[1]:
            return match[1] if match[1] == "\\#" else match[1] + " "
        if match[2] == "#":
            return "#"
        argument = "".join(arguments[int(match[2]) - 1 : int(match[2])])
        follows = body[match.end() : match.end() + 1]
        return argument + " " if follows.isalpha() and ends_in_command(argument) else argument

    return _PARAMETER.sub(fill, body) if "#" in body else body


def ends_in_command(text: str) -> bool:
    """Whether a letter put after this text would lengthen a command's name."""
    return bool(_ENDS_IN_COMMAND.search(text[-40:]))


def read_name(cursor: Cursor) -> str:
    """The command that comes next, without its backslash. Empty if something else does."""
    if built := cursor.match(_CSNAME):
        return built[1].strip()
    name = cursor.argument().strip()
    if name.startswith("{"):  # LaTeX forgives a second pair of braces.
        name = name.strip("{} ")
    return name[1:] if name.startswith("\\") else ""


def _latex_parameters(cursor: Cursor) -> tuple[Parameter, ...]:
    count, default = (cursor.optional() or "").strip(), cursor.optional()
    parameters = [Parameter("mandatory")] * (int(count[-1]) if count.isdecimal() else 0)
    if default is not None:
        parameters[:1] = [Parameter("optional", default)]
    return tuple(parameters)


def _xparse_parameters(cursor: Cursor) -> tuple[Parameter, ...]:
    signature, parameters = Cursor(cursor.argument()), []
    while letter := _XPARSE.search(signature.text, signature.pos):
        signature.pos = letter.end()
        if letter[0] in "oO":
            parameters.append(
                Parameter("optional", signature.argument() if letter[0] == "O" else "")
            )
        else:
            parameters.append(Parameter("star" if letter[0] == "s" else "mandatory"))
    return tuple(parameters)


def _body(cursor: Cursor) -> str:
    cursor.match(_BLANKS)
    return cursor.argument()


def _command(read: Callable[[Cursor], tuple[Parameter, ...]]) -> "Definer":
    def define(cursor: Cursor) -> Iterator[Definition]:
        cursor.take("*")
        name, parameters = read_name(cursor), read(cursor)
        yield name, Macro(_body(cursor), parameters)

    return define


def _environment(read: Callable[[Cursor], tuple[Parameter, ...]]) -> "Definer":
    def define(cursor: Cursor) -> Iterator[Definition]:
        cursor.take("*")
        name, parameters = cursor.argument().strip(), read(cursor)
        opening, closing = _body(cursor), _body(cursor)
        if "@" not in opening + closing:
            yield f"begin {name}", Macro(opening, parameters)
            yield f"end {name}", Macro(closing)

    return define


def _def(cursor: Cursor) -> Iterator[Definition]:
    name = read_name(cursor)
    pattern = cursor.match(_PARAMETER_TEXT) if name else None
    if pattern is not None:
        prefix, *delimiters = (part.strip() for part in re.split(r"#\d", pattern[0]))
        parameters = (Parameter("delimited" if text else "mandatory", text) for text in delimiters)
        yield name, Macro(cursor.argument(), tuple(parameters), prefix)


def _operator(cursor: Cursor) -> Iterator[Definition]:
    star, name = cursor.arguments("s")[0], read_name(cursor)
    yield name, Macro(rf"\operatorname{star}{{{cursor.argument()}}}")


def _paired_delimiter(cursor: Cursor) -> Iterator[Definition]:
    name, (left, right) = read_name(cursor), cursor.arguments("mm")
    parameters = Parameter("star"), Parameter("optional"), Parameter("mandatory")
    yield name, Macro(f"{left} #3 {right}", parameters)


def _acronym(cursor: Cursor) -> Iterator[Definition]:
    _, key, short, long = cursor.arguments("ommm")
    yield f"acronym {key}", Macro(short)
    yield f"acronym long {key}", Macro(long)


def _acro(cursor: Cursor) -> Iterator[Definition]:
    key, short, long = cursor.arguments("mom")
    yield f"acronym {key}", Macro(short or key)
    yield f"acronym long {key}", Macro(long)


Definer = Callable[[Cursor], Iterator[Definition]]

DEFINERS: dict[str, Definer] = {
    **dict.fromkeys(("def", "gdef", "edef", "xdef", "define", "redefine"), _def),
    **dict.fromkeys(
        ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "newrobustcmd"),
        _command(_latex_parameters),
    ),
    **dict.fromkeys(
        (f"{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")),
        _command(_xparse_parameters),
    ),
    **dict.fromkeys(("newenvironment", "renewenvironment"), _environment(_latex_parameters)),
    "NewDocumentEnvironment": _environment(_xparse_parameters),
    "DeclareMathOperator": _operator,
    "DeclarePairedDelimiter": _paired_delimiter,
    "newacronym": _acronym,
    "newabbreviation": _acronym,
    **dict.fromkeys(("acro", "acrodef", "newacro"), _acro),
}
