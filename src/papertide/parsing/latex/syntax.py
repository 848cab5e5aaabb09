"""TeX's surface: comments, verbatim text, groups, arguments and environments.

Malformed input is read, never refused.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

COMMAND = re.compile(r"\\([a-zA-Z@]+|.)", re.DOTALL)
BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SPACE = re.compile(r"[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?")
_FLAT_GROUP = re.compile(r"\{[^{}\\]*\}")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_BRACKET = re.compile(r"\\.|[{}\]]", re.DOTALL)
_UNIT = r"(?:true\s*)?(?:pt|p[cx]|in|[cm]m|e[mx]|[bs]p|mu|fil+)|\\\w{2,}(?:skip|width|size|height)"
_LENGTH = rf"[-+]?\s*(?:[\d.,]*\d\.?\s*(?:{_UNIT})?|\\[a-zA-Z@]+)"
_DIMENSIONS = {
    "d": re.compile(rf"\s*(?:=|to\b)?\s*{_LENGTH}(?:\s*(?:plus|minus)\s*{_LENGTH})*"),
    "a": re.compile(r"\s*`?(?:\\\w+|\\?[^\s=])\s*=?\s*\\?\w+(?:\s+(?:scaled|at)\s*\S+)?"),
    "r": re.compile(rf"(?:\s*(?:width|height|depth)\s*{_LENGTH})*"),
}
_LONGEST_VALUE = 3000
DEPTH_STEPS = {"{": 1, "}": -1}

_LISTINGS = "verbatim Verbatim lstlisting minted spverbatim tcblisting BVerbatim"
_HIDDEN = ("comment", "filecontents", "CCSXML")
_SPECIAL = "\\{}$&#^_~%`'-\n"
_SHIELD = {ord(character): 0xE100 + ord(character) for character in _SPECIAL}
_UNSHIELD = {private: special for special, private in _SHIELD.items()}
_SHIELDED = re.compile("[\ue100-\ue17f]")
# Control characters mean nothing in a paper, and a database may refuse them.
_RESERVED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\ue17f]")
_OWN_LISTING = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)(?:\[[^\]]*\])?\{(\w+)\}"
)
_EMBEDDED_FILE = re.compile(
    r"(?sm)^[ \t]*\\begin\{filecontents\*?\}(?:\[[^\]]*\])?\{([^{}]+)\}(.*?)\\end\{filecontents"
)


@dataclass(slots=True)
class Cursor:
    """A position in LaTeX, which moves past whatever its methods read."""

    text: str
    pos: int = 0

    def peek(self) -> str:
        """The next character after spaces, which a blank line is not."""
        start = self._after_space()
        return self.text[start : start + 1]

    def take(self, literal: str) -> bool:
        """Move past this text if it comes next, and say whether it did."""
        start = self._after_space()
        found = self.text.startswith(literal, start)
        if found:
            self.pos = start + len(literal)
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.pos)
        if found:
            self.pos = found.end()
        return found

    def argument(self) -> str:
        """A group without its braces, or else one token."""
        start = self._after_space()
        first = self.text[start : start + 1]
        if first == "{":
            end = group_end(self.text, start)
            self.pos = min(end + 1, len(self.text))
            return self.text[start + 1 : end]
        if first in ("", "}", "\n"):
            return ""
        command = COMMAND.match(self.text, start)
        self.pos = command.end() if command else start + 1
        return self.text[start : self.pos]

    def optional(self) -> str | None:
        start = self._after_space()
        if not self.text.startswith("[", start) or self.text.find("]", start) < 0:
            return None
        depth = 0
        for token in _BRACKET.finditer(self.text, start):
            depth += DEPTH_STEPS.get(token[0], 0)
            if depth < 0:
                break
            if token[0] == "]" and not depth:
                self.pos = token.end()
                return self.text[start + 1 : token.start()]
        return None

    def until(self, delimiter: str) -> str | None:
        """The text before a delimiter, which is passed as well."""
        end = self.text.find(delimiter, self.pos)
        if end < 0:
            return None
        found, self.pos = self.text[self.pos : end], end + len(delimiter)
        return found

    def arguments(self, signature: str) -> list[str]:
        """One argument for each letter of the signature; what is absent is empty.

        The letters are `m`andatory, `o`ptional, `g`roup if there is one, `s`tar, `p`arenthesised,
        a bare `d`imension, the dimensions of a `r`ule, and an `a`ssignment.
        """
        return [self._argument_of(kind) for kind in signature]

    def environment(self, name: str) -> str | None:
        """The rest of an environment that has just begun. None if it never ends."""
        depth = 1
        edges = re.compile(rf"\\(begin|end)\s*\{{{re.escape(name)}\}}")
        for edge in edges.finditer(self.text, self.pos):
            depth += 1 if edge[1] == "begin" else -1
            if not depth:
                content, self.pos = self.text[self.pos : edge.start()], edge.end()
                return content
        return None

    def _argument_of(self, kind: str) -> str:
        match kind:
            case "m":
                return self.argument()
            case "o":
                return self.optional() or ""
            case "g":
                return self.argument() if self.peek() == "{" else ""
            case "s":
                return "*" if self.take("*") else ""
            case "p":
                return (self.until(")") or "") if self.take("(") else ""
        dimension = self.match(_DIMENSIONS[kind])
        return dimension[0] if dimension else ""

    def _after_space(self) -> int:
        space = _SPACE.match(self.text, self.pos)
        return space.end() if space else self.pos


class SourceCleaner:
    """The first pass over a file: it drops comments and shields verbatim text.

    Shielding swaps each special character for a private one, so that no later pass needs to know
    where verbatim text is. `unshield` swaps them back. Each paper has its own cleaner, since a
    paper may declare verbatim environments.
    """

    def __init__(self) -> None:
        self.listings = set(_LISTINGS.split())
        self.embedded_files: dict[str, str] = {}

    def clean(self, source: str) -> str:
        self.listings.update(_OWN_LISTING.findall(source))
        if "{filecontents" in source:
            self.embedded_files.update(_EMBEDDED_FILE.findall(source))
        environments = "|".join([*sorted(self.listings), *_HIDDEN])
        tokens = re.compile(
            r"%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?|\\(?:[\\%]|(?P<word>[a-zA-Z]+)(?=%)"
            rf"|begin\s*\{{(?P<name>(?:{environments})\*?)\}}(?:\[[^\]]*\])?"
            r"(?P<block>(?s:.*?))\\end\s*\{(?P=name)\}"
            r"|(?:verb\*?|lstinline(?:\[[^\]]*\])?)(?P<edge>[^\sa-zA-Z*{}\\])(?P<code>.*?)(?P=edge)"
            r"|(?:url|href|path|nolinkurl|lstinline)\{(?P<link>[^{}#\n]*(?:#[^\d{}\n][^{}\n]*)?)\})"
        )
        return tokens.sub(_clean_token, without_reserved(source))


def without_reserved(text: str) -> str:
    return _RESERVED.sub("", text)


def unshield(text: str) -> str:
    return text.translate(_UNSHIELD) if _SHIELDED.search(text) else text


def find_commands(text: str, names: str) -> Iterator[tuple[re.Match[str], Cursor]]:
    """Each use of the commands that the pattern `names` matches, and a cursor at its arguments.

    The search goes on from wherever the caller leaves the cursor.
    """
    pattern, cursor = re.compile(rf"\\({names})(?![a-zA-Z])"), Cursor(text)
    while found := pattern.search(text, cursor.pos):
        cursor.pos = found.end()
        yield found, cursor


def replace_commands(text: str, names: str, replacement: Callable[[str, Cursor], str]) -> str:
    """Replace each command that `names` matches, with the arguments that `replacement` reads."""
    parts, start = [], 0
    for command, cursor in find_commands(text, names):
        parts += [text[start : command.start()], replacement(command[1], cursor)]
        start = cursor.pos
    return "".join(parts) + text[start:]


def group_end(text: str, start: int) -> int:
    """Where the brace at `start` closes; if it never does, where its paragraph ends."""
    if flat := _FLAT_GROUP.match(text, start):
        return flat.end() - 1
    depth = 0
    for token in _BRACE.finditer(text, start):
        depth += DEPTH_STEPS.get(token[0], 0)
        if not depth:
            return token.start()
    blank = BLANK_LINE.search(text, start)
    return blank.start() if blank else len(text)


def deepest_nesting(text: str) -> int:
    """The most braces that are open at once."""
    steps = (DEPTH_STEPS.get(token, 0) for token in _BRACE.findall(text))
    return max(accumulate(steps), default=0)


def read_value(cursor: Cursor, command: str) -> str:
    """The argument of `\\title{...}`, or of AMS-TeX's `\\title ... \\endtitle`."""
    closer = f"\\end{command}"
    if closer in cursor.text[cursor.pos : cursor.pos + _LONGEST_VALUE]:
        return cursor.until(closer) or ""
    return cursor.argument()


def split_outside_groups(text: str, separator: str) -> list[str]:
    """Split at a pattern, except inside braces and environments."""
    tokens = re.compile(rf"(?P<cut>{separator})|(?P<open>\{{|\\begin\b)|(?P<close>\}}|\\end\b)|\\.")
    parts = []
    start = depth = 0
    for token in tokens.finditer(text):
        depth = max(depth + bool(token["open"]) - bool(token["close"]), 0)
        if token["cut"] and not depth:
            parts.append(text[start : token.start()])
            start = token.end()
    return [*parts, text[start:]]


def key_values(text: str) -> list[tuple[str, str]]:
    """`a={x}, b=y` as pairs, with the keys in lower case."""
    pairs = (item.partition("=") for item in split_outside_groups(text, ","))
    return [(key.strip().lower(), _unbraced(value)) for key, equals, value in pairs if equals]


def _unbraced(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.startswith("{") and group_end(text, 0) == len(text) - 1 else text


def comma_list(text: str) -> list[str]:
    return [item for part in text.split(",") if (item := " ".join(part.split()))]


def _clean_token(token: re.Match[str]) -> str:
    if token[0][0] == "%":
        return ""
    if token["word"]:  # The comment that follows was what ended the command's name.
        return token[0] + " "
    if token["name"] and token["name"].rstrip("*") in _HIDDEN:
        return ""
    if token["name"] and "commandchars=\\" in token[0][: token.start("block") - token.start()]:
        return token[0]  # Coloured code, whose special characters are commands already.
    for group in ("block", "code", "link"):
        literal = token[group]
        # A link may be built from a macro, and its authors may have escaped what needs no escape.
        if literal and not (group == "link" and "\\" in literal):
            start, end = (place - token.start() for place in token.span(group))
            return token[0][:start] + literal.translate(_SHIELD) + token[0][end:]
    return token[0]
