"""Macros, the commands that define them, and conditionals."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from papertide.parsing.latex.syntax import Cursor
from papertide.parsing.latex.vocabulary import by_name, math_alphabet, name_set

_PARAMETER = re.compile(r"(\\[a-zA-Z]+(?=#)|\\#)|#(#|\d)")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_CSNAME = re.compile(r"\s*\\csname\s*([^\\]*)\\endcsname")
_PARAMETER_TEXT = re.compile(r"[^{}]{0,200}(?=\{)")
_BLANKS = re.compile(r"\s*")
_XPARSE = re.compile(r"[mosgO]")

_BRANCH = re.compile(r"\\newif\s*\\\w+|\\(if[a-zA-Z@]*|else|fi)(?![a-zA-Z@])(\s*\{)?|\\.")
_PRIMITIVES = name_set(
    "if ifcase ifcat ifcsname ifdefined ifdim ifeof iffalse ifhmode ifinner ifmmode ifnum ifodd"
    " iftrue ifvmode ifvoid ifx"
)
_STANDARD_ALPHABETS = name_set("mathbb mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt")
_OPERAND = r"\s*(\\[a-zA-Z@]+(?:\{[^{}]*\})?\d*|-?[\d.]+(?:pt|em|[cm]m)?)"
_COMPARISON = re.compile(rf"{_OPERAND}\s*([<=>]){_OPERAND}")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SWITCH = re.compile(r"(.+)(true|false)")
_TEST = re.compile(r"\s*(\\(?:not|NOT)\s*)?\\(boolean|equal|isempty|isundefined)")

TWO_WAY = name_set(
    "ifthenelse iftoggle ifbool ifdef ifundef ifcsdef @ifundefined ifstrequal ifstrempty ifblank"
    " IfValueTF IfNoValueTF IfBooleanTF IfValueT IfNoValueT IfBooleanT IfNoValueF"
)
"""Conditionals whose branches are arguments."""


@dataclass(frozen=True, slots=True)
class _Parameter:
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
    parameters: tuple[_Parameter, ...] = ()
    prefix: str = ""
    """What must follow the name, as in `\\def\\etal/{...}`."""
    is_alias: bool = False
    """Its body is a command that was no macro when `\\let` copied it."""


_Definition = tuple[str, Macro]
"""A name and its macro. An environment has two, named `begin NAME` and `end NAME`."""
_ParameterReader = Callable[[Cursor], tuple[_Parameter, ...]]


def substitute(body: str, arguments: Sequence[str]) -> str:
    """Put the arguments in place of `#1`, `#2` and so on in a macro's body."""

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


@dataclass
class Conditionals:
    """Decides TeX's conditionals, as far as that can be done without typesetting anything."""

    macros: Mapping[str, Macro]
    flags: dict[str, bool] = field(default_factory=lambda: {"true": True, "pdf": True})

    def is_conditional(self, name: str, before_brace: bool) -> bool:
        """`\\iff` is an arrow, and many packages' `\\if...{` are ordinary macros."""
        if name in _PRIMITIVES or name[2:] in self.flags:
            return True
        return name != "iff" and name not in self.macros and not before_brace

    def switch(self, name: str) -> bool:
        """Obey a command such as `\\drafttrue`, if it is one."""
        found = _SWITCH.fullmatch(name)
        if found is None or found[1] not in self.flags:
            return False
        self.flags[found[1]] = found[2] == "true"
        return True

    def holds(self, name: str, cursor: Cursor) -> bool:
        """Read the test of a conditional that ends in `\\fi`. What cannot be known is false."""
        if name in ("if", "ifx", "ifcat"):
            return self._meaning(cursor) == self._meaning(cursor)
        if name == "ifdefined":
            return read_name(cursor) in self.macros
        if name == "ifcsname":
            return (cursor.until("\\endcsname") or "").strip() in self.macros
        if name in ("ifnum", "ifdim"):
            return self._compare(cursor)
        if name in ("ifodd", "ifcase", "ifvoid", "ifeof"):
            cursor.arguments("d")
        return self.flags.get(name[2:], False)

    def branch(self, name: str, cursor: Cursor) -> str:
        """Read a conditional in `TWO_WAY`, and return the text that it chooses."""
        test = cursor.argument().strip()
        match name.rstrip("TF"):
            case "ifthenelse":
                holds = self._ifthen(Cursor(test))
            case "iftoggle" | "ifbool":
                holds = self.flags.get(test, False)
            case "ifstrequal":
                holds = test == cursor.argument()
            case "ifdef" | "ifcsdef":
                holds = test.lstrip("\\") in self.macros
            case "ifundef" | "@ifundefined":
                holds = test.lstrip("\\") not in self.macros
            case other:
                holds = bool(test) == (other in ("IfValue", "IfBoolean"))
        wanted = name[len(name.rstrip("TF")) :] or "TF"
        branches = dict(zip(wanted, cursor.arguments("m" * len(wanted)), strict=True))
        return branches.get("T" if holds else "F", "")

    def skip(self, cursor: Cursor, to_else: bool) -> str | None:
        """Pass over a branch and return it. None, without moving, if it has no end."""
        depth = 0
        for token in _BRANCH.finditer(cursor.text, cursor.pos):
            name = token[1]
            if not depth and (name == "fi" or (name == "else" and to_else)):
                skipped, cursor.pos = cursor.text[cursor.pos : token.start()], token.end(1)
                return skipped
            if name == "fi":
                depth -= 1
            elif name and name != "else" and self.is_conditional(name, bool(token[2])):
                depth += 1
        return None

    def _meaning(self, cursor: Cursor) -> str:
        """What `\\ifx` would compare of the next token."""
        start = cursor.pos
        name = read_name(cursor)
        if name in self.macros:
            return self.macros[name].body
        if not name:
            return cursor.text[start : cursor.pos].strip()
        return "" if name == "empty" else "undefined"

    def _value(self, text: str) -> str:
        text = text.strip()
        macro = self.macros.get(text[1:]) if text.startswith("\\") else None
        return macro.body.strip() if macro else text

    def _compare(self, cursor: Cursor) -> bool:
        found = cursor.match(_COMPARISON)
        if found is None:
            return False
        left, right = self._value(found[1]), self._value(found[3])
        numbers = left.isdecimal() and right.isdecimal()
        return numbers and bool(_RELATIONS[found[2]](int(left), int(right)))

    def _ifthen(self, test: Cursor) -> bool:
        found = test.match(_TEST)
        if found is None:
            return self._compare(test)
        first, second = test.arguments("mg")
        answers = {
            "boolean": self.flags.get(first, False),
            "equal": self._value(first) == self._value(second),
            "isempty": not first,
            "isundefined": first.lstrip("\\") not in self.macros,
        }
        return answers[found[2]] != bool(found[1])


def _latex_parameters(cursor: Cursor) -> tuple[_Parameter, ...]:
    count, default = (cursor.optional() or "").strip(), cursor.optional()
    parameters = [_Parameter("mandatory")] * (int(count[-1]) if count.isdecimal() else 0)
    if default is not None:
        parameters[:1] = [_Parameter("optional", default)]
    return tuple(parameters)


def _xparse_parameters(cursor: Cursor) -> tuple[_Parameter, ...]:
    signature, parameters = Cursor(cursor.argument()), []
    while letter := _XPARSE.search(signature.text, signature.pos):
        signature.pos = letter.end()
        if letter[0] in "oO":
            default = signature.argument() if letter[0] == "O" else ""
            parameters.append(_Parameter("optional", default))
        else:
            parameters.append(_Parameter("star" if letter[0] == "s" else "mandatory"))
    return tuple(parameters)


def _body(cursor: Cursor) -> str:
    cursor.match(_BLANKS)
    return cursor.argument()


def _command(read: _ParameterReader, cursor: Cursor) -> Iterator[_Definition]:
    cursor.take("*")
    name, parameters = read_name(cursor), read(cursor)
    yield name, Macro(_body(cursor), parameters)


def _environment(read: _ParameterReader, cursor: Cursor) -> Iterator[_Definition]:
    cursor.take("*")
    name, parameters = cursor.argument().strip(), read(cursor)
    opening, closing = _body(cursor), _body(cursor)
    if "@" not in opening + closing:
        yield f"begin {name}", Macro(opening, parameters)
        yield f"end {name}", Macro(closing)


def _def(cursor: Cursor) -> Iterator[_Definition]:
    name = read_name(cursor)
    pattern = cursor.match(_PARAMETER_TEXT) if name else None
    if pattern is not None:
        prefix, *delimiters = (part.strip() for part in re.split(r"#\d", pattern[0]))
        parameters = (_Parameter("delimited" if text else "mandatory", text) for text in delimiters)
        yield name, Macro(cursor.argument(), tuple(parameters), prefix)


def _operator(cursor: Cursor) -> Iterator[_Definition]:
    star, name = cursor.arguments("s")[0], read_name(cursor)
    yield name, Macro(rf"\operatorname{star}{{{cursor.argument()}}}")


def _alphabet(cursor: Cursor) -> Iterator[_Definition]:
    name, (_, *font) = read_name(cursor), cursor.arguments("mmmm")
    if name not in _STANDARD_ALPHABETS:
        yield name, Macro(math_alphabet(*font))


def _paired_delimiter(cursor: Cursor) -> Iterator[_Definition]:
    name, (left, right) = read_name(cursor), cursor.arguments("mm")
    parameters = _Parameter("star"), _Parameter("optional"), _Parameter("mandatory")
    yield name, Macro(f"{left} #3 {right}", parameters)


def _acronym(cursor: Cursor) -> Iterator[_Definition]:
    _, key, short, long = cursor.arguments("ommm")
    yield f"acronym {key}", Macro(short)
    yield f"acronym long {key}", Macro(long)


def _acro(cursor: Cursor) -> Iterator[_Definition]:
    key, short, long = cursor.arguments("mom")
    yield f"acronym {key}", Macro(short or key)
    yield f"acronym long {key}", Macro(long)


_latex_command = partial(_command, _latex_parameters)
_xparse_command = partial(_command, _xparse_parameters)
DEFINERS: dict[str, Callable[[Cursor], Iterator[_Definition]]] = by_name(
    {
        "def gdef edef xdef define redefine": _def,
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd": _latex_command,
        "NewDocumentCommand RenewDocumentCommand": _xparse_command,
        "ProvideDocumentCommand DeclareDocumentCommand": _xparse_command,
        "newenvironment renewenvironment": partial(_environment, _latex_parameters),
        "NewDocumentEnvironment": partial(_environment, _xparse_parameters),
        "DeclareMathOperator": _operator,
        "DeclareMathAlphabet": _alphabet,
        "DeclarePairedDelimiter": _paired_delimiter,
        "newacronym newabbreviation": _acronym,
        "acro acrodef newacro": _acro,
    }
)
"""The commands that define macros, each with the function that reads its definitions."""
