"""TeX's conditionals, decided as far as they can be without typesetting anything."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from papertide.parsing.latex.commands import names
from papertide.parsing.latex.macros import Macro, read_name
from papertide.parsing.latex.syntax import Cursor

_BRANCH = re.compile(r"\\newif\s*\\\w+|\\(if[a-zA-Z@]*|else|fi)(?![a-zA-Z@])(\s*\{)?|\\.")
_PRIMITIVES = names(
    "if ifcase ifcat ifcsname ifdefined ifdim ifeof iffalse ifhmode ifinner ifmmode ifnum ifodd"
    " iftrue ifvmode ifvoid ifx"
)
_OPERAND = r"\s*(\\[a-zA-Z@]+(?:\{[^{}]*\})?\d*|-?[\d.]+(?:pt|em|[cm]m)?)"
_COMPARISON = re.compile(rf"{_OPERAND}\s*([<=>]){_OPERAND}")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SWITCH = re.compile(r"(.+)(true|false)")
_TEST = re.compile(r"\s*(\\(?:not|NOT)\s*)?\\(boolean|equal|isempty|isundefined)")

TWO_WAY = names(
    "ifthenelse iftoggle ifbool ifdef ifundef ifcsdef @ifundefined ifstrequal ifstrempty ifblank"
    " IfValueTF IfNoValueTF IfBooleanTF IfValueT IfNoValueT IfBooleanT IfNoValueF"
)
"""Conditionals whose branches are arguments."""


@dataclass
class Conditions:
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
        start = cursor.pos
        name = read_name(cursor)
        if name in self.macros:
            return self.macros[name].body
        return (
            ""
            if name == "empty"
            else "undefined"
            if name
            else cursor.text[start : cursor.pos].strip()
        )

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
