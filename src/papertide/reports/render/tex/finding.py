"""Take the formulas out of a text, and the LaTeX commands that authors leave between them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from papertide.core.text import FORMULA
from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.prose import Renderer, known_command
from papertide.parsing.latex.syntax import Cursor, comma_list, replace_commands

MATHEMATICS = re.compile(
    r"(?s)(?<!\\)\$\$(?P<display>(?:[^$\\]|\\.)+)\$\$"
    r"|\\\[(?P<brackets>(?:(?!\\\[).)+?)\\\]|\\\((?P<inline>(?:(?!\\\().)+?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|eqnarray|gather|multline)\*?)\}"
    rf"(?:(?!\\begin\{{(?P=name)).)+?\\end\{{(?P=name)\}})|{FORMULA.pattern}"
)
# Each formula gives way to one character of the two planes that Unicode leaves for private use.
_FIRST_MARK, _MARKS = 0xF0000, 0x20000
_MARK = re.compile(f"([{chr(_FIRST_MARK)}-{chr(_FIRST_MARK + _MARKS - 1)}])")
_FONT_GROUP = re.compile(r"\{\\(?:it|bf|em|rm|sc|sf|sl|tt)\b\s*([^{}]*)\}")
_ESCAPED = re.compile(r"\\([%&#_])|\\[ ,;]")
_ACCENTED = re.compile(r"""\{\\['"^`~][a-zA-Z]\}|\\['"^`~](?:[a-zA-Z]|\{[a-zA-Z]\})""")
_DEEPEST = 8


class Formula(NamedTuple):
    latex: str
    is_display: bool
    written: str
    """With its delimiters."""


class MaskedText:
    """A text in which each formula is one character, which no other markup can cut or change."""

    def __init__(self, text: str, is_formula: Callable[[Formula], bool] = bool) -> None:
        self._formulas: list[Formula] = []
        text, parts, reached, position = _MARK.sub("", text), [], 0, 0
        while (found := MATHEMATICS.search(text, position)) and len(self._formulas) < _MARKS:
            display = found["display"] or found["brackets"] or found["environment"]
            formula = Formula(display or found["inline"] or found[0][1:-1], bool(display), found[0])
            position = found.start() + 1  # The end of a false formula may open a true one.
            if is_formula(formula):
                parts += [text[reached : found.start()], chr(_FIRST_MARK + len(self._formulas))]
                self._formulas.append(formula)
                reached = position = found.end()
        self.text = "".join(parts) + text[reached:]

    def pieces(self, text: str) -> Iterator[str | Formula]:
        """The words and formulas of a text that was made from the masked one."""
        for place, piece in enumerate(_MARK.split(text)):
            if not place % 2:
                yield piece
            else:
                yield from self._formulas[ord(piece) - _FIRST_MARK :][:1]


def words_and_formulas(text: str, *, is_verbatim: bool = False) -> Iterator[str | Formula]:
    """Unless it is verbatim, as code and paths are, commands between the formulas are obeyed."""
    masked = MaskedText(text)
    words = masked.text if is_verbatim else without_commands(masked.text)
    return masked.pieces(words.replace("\\$", "$"))


def without_commands(text: str, depth: int = 0) -> str:
    if "\\" not in text or depth > _DEEPEST:
        return text
    text = _ESCAPED.sub(lambda sign: sign[1] or " ", _FONT_GROUP.sub(r"\1", text))
    text = _ACCENTED.sub(lambda letter: Renderer().text(letter[0]), text)
    return replace_commands(text, "[a-zA-Z]+", partial(_obeyed, depth))


def _obeyed(depth: int, name: str, cursor: Cursor) -> str:
    """A command that nothing defines leaves its argument, or else its name."""
    if name in vocabulary.CROSS_REFERENCES or vocabulary.is_citation(name):
        return f"[{', '.join(comma_list(cursor.arguments('soog')[-1])) or name}]"
    command = known_command(name, cursor)
    words = Renderer().text(command or "")
    if not cursor.text.startswith("{", cursor.pos):
        return words if command else name if name[1:] else f"\\{name}"
    group = without_commands(cursor.argument(), depth + 1)
    return f" ({group})" if name == "footnote" else words + group
