"""Follow a paper's inputs, conditionals and own macros, to give one text in standard LaTeX."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from papertide.parsing.bundle import Bundle
from papertide.parsing.latex import macros, syntax, vocabulary
from papertide.parsing.latex.macros import DEFINERS, TWO_WAY, Conditionals, Macro
from papertide.parsing.latex.syntax import COMMAND, Cursor, SourceCleaner
from papertide.parsing.limits import Limits, too_much_text

_PACKAGE_TOKEN = re.compile(rf"{COMMAND.pattern}|\{{", re.DOTALL)
_INTERNAL = re.compile(r"\\[a-zA-Z]*@[a-zA-Z]|\\(?:futurelet|catcode|afterassignment|[a-z]@)")
_BARE_FILE_NAME = re.compile(r"\s*([^\s{}\\]+)")
_OWN_DOCUMENT = re.compile(r"(?s)\\documentclass.*?\\begin\s*\{document\}(.*)\\end\s*\{document\}")
_ACRONYM = re.compile(r"(?i:gls|ac[sfl]?|acr(?:short|long|full)|glsxtr(?:short|long|full))(pl?)?")
_COUNTER_FORMATS = ("theequation", "thefigure", "thetable")
_GROUP = re.compile(r"\{([^{}]*)\}")
# In characters. Without it, macros that expand to little would take millions of calls to refuse.
_COST_OF_A_CALL = 50
_MOST_FOLDERS = 50

_Handler = Callable[[str], None]


@dataclass(frozen=True)
class ExpandedText:
    """A paper as one text with its macros expanded, beside the same text as it was written."""

    text: str
    written: str
    anchors: list[tuple[int, int]]
    """Pairs of positions that correspond: one in `text`, and one in `written`."""

    def source(self, start: int, end: int) -> str:
        """What the author wrote for `text[start:end]`, without comments."""
        first = self._written_position(start, is_end=False)
        return syntax.unshield(
            self.written[first : self._written_position(end, is_end=True)]
        ).strip()

    def _written_position(self, position: int, is_end: bool) -> int:
        index = bisect_right(self.anchors, position, key=lambda anchor: anchor[0]) - 1
        here, there = self.anchors[index]
        if position == here or index + 1 == len(self.anchors):
            return there
        following = self.anchors[index + 1][1]
        if self.text[here:position] == self.written[there : there + position - here]:
            return min(there + position - here, following)
        return following if is_end else there  # Inside an expansion: take the whole call.


@dataclass(slots=True)
class _Frame(Cursor):
    """A file or a macro's expansion that is being read."""

    depth: int = 0
    path: str = ""
    """Empty for an expansion."""
    folder: str = ""
    """Where `\\import` has said that inputs are."""
    is_package: bool = False
    """Only its definitions matter."""
    copied: int = 0
    """How much of a file is already in the transcript."""


@dataclass
class _Transcript:
    """Collects an `ExpandedText` piece by piece."""

    _parts: list[str] = field(default_factory=list)
    _written: list[str] = field(default_factory=list)
    _anchors: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0)])
    _length: int = 0

    def write(self, text: str) -> None:
        if not text:
            return
        if text[0].isalpha() and self._parts and macros.ends_in_command(self._parts[-1]):
            text = " " + text
        self._parts.append(text)
        self._length += len(text)

    def anchor(self, frame: _Frame, position: int) -> None:
        """Note that all written so far stands for a file's text up to this position."""
        if frame.path and position > frame.copied:
            self._written.append(frame.text[frame.copied : position])
            self._anchors.append((self._length, self._anchors[-1][1] + position - frame.copied))
            frame.copied = position

    def finish(self) -> ExpandedText:
        return ExpandedText("".join(self._parts), "".join(self._written), self._anchors)


class Expander:
    """Copies a stack of files and macro expansions to one text, obeying the commands in them."""

    def __init__(self, bundle: Bundle, main: str, limits: Limits) -> None:
        self.warnings: list[str] = []
        self.cleaner = SourceCleaner()
        self._bundle, self._main, self._limits = bundle, main, limits
        self._macros: dict[str, Macro] = {}
        self._conditions = Conditionals(self._macros)
        self._frames: list[_Frame] = []
        self._out = _Transcript()
        self._characters_left = limits.text_size
        self._seen: set[str] = set()
        """Packages that are loaded, and acronyms that have been spelled out."""
        self._input_folders: list[str] = []
        self._in_document = False
        self._caller = _Frame("")
        """The frame that holds the command being obeyed."""
        self._handlers: dict[str, _Handler] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(TWO_WAY, self._choose),
            **dict.fromkeys(("input", "include", "subfile", "InputIfFileExists"), self._input),
            **dict.fromkeys(("import", "subimport", "inputfrom", "subinputfrom"), self._import),
            **dict.fromkeys(("usepackage", "RequirePackage"), self._use_package),
            **dict.fromkeys(("newif", "newtoggle", "newbool", "newboolean"), self._new_flag),
            **dict.fromkeys(("setboolean", "setbool", "settoggle"), self._set_flag),
            **dict.fromkeys(("toggletrue", "togglefalse", "booltrue", "boolfalse"), self._set_flag),
            **dict.fromkeys(("else", "fi", "endinput", "bye", "expandafter"), self._control),
            **dict.fromkeys(("g@addto@macro", "appto", "gappto", "preto"), self._add_to_macro),
            "let": self._let,
            "csname": self._csname,
            "IfFileExists": self._if_file_exists,
        }

    def expand_file(self, path: str) -> ExpandedText:
        self._out = _Transcript()
        self._push(_Frame(self.cleaner.clean(self._bundle.tex(path, self._limits)), path=path))
        return self._run()

    def expand(self, text: str) -> str:
        """A text from elsewhere, such as a BibTeX field, under the paper's macros."""
        if "\\" not in text:
            return text
        self._out = _Transcript()
        self._push(_Frame(text))
        return self._run().text

    def locate(self, name: str, *suffixes: str) -> str | None:
        """TeX looks beside the main file; authors also count from the top, or the current file."""
        beside = posixpath.dirname(self._main)
        declared = (posixpath.join(beside, folder) for folder in self._input_folders)
        files = [frame.path for frame in self._frames if frame.path][-1:]
        for folder in (beside, *declared, "", *map(posixpath.dirname, files)):
            for suffix in (*suffixes, ""):
                if path := self._bundle.find(posixpath.join(folder, name + suffix)):
                    return path
        return None

    def _run(self) -> ExpandedText:
        while self._frames:
            frame = self._frames[-1]
            if frame.is_package:
                self._read_package(frame)
            else:
                self._read(frame)
        return self._out.finish()

    def _read(self, frame: _Frame) -> None:
        """Copy text up to the next command that means something here, and obey it."""
        self._out.anchor(frame, frame.pos)
        for command in COMMAND.finditer(frame.text, frame.pos):
            if handler := self._handler(command[1], frame, command.end()):
                self._out.write(frame.text[frame.pos : command.start()])
                self._out.anchor(frame, command.start())
                frame.pos, self._caller = command.end(), frame
                handler(command[1])
                return
        self._out.write(frame.text[frame.pos :])
        self._out.anchor(frame, len(frame.text))
        self._frames.pop()

    def _read_package(self, frame: _Frame) -> None:
        while token := _PACKAGE_TOKEN.search(frame.text, frame.pos):
            frame.pos, self._caller = token.end(), frame
            if token[1] is None:
                frame.pos = syntax.group_end(frame.text, token.start())
            elif token[1] in DEFINERS or token[1] in ("RequirePackage", "usepackage", "newif"):
                self._handlers[token[1]](token[1])
                return
            elif token[1] == "newtheorem":
                frame.arguments("smomo")
                self._out.write(frame.text[token.start() : frame.pos])
        self._frames.pop()

    def _handler(self, name: str, frame: _Frame, after: int) -> _Handler | None:
        if name in self._macros:
            return self._call
        if name in self._handlers:
            return self._handlers[name]
        if name in ("begin", "end"):
            return self._environment
        if name.startswith("if"):
            before_brace = frame.text.startswith("{", after)
            return self._branch if self._conditions.is_conditional(name, before_brace) else None
        if name.endswith(("true", "false")) and self._conditions.switch(name):
            return self._control
        return self._acronym if name[0] in "gGaA" and _ACRONYM.fullmatch(name) else None

    def _cursor(self) -> _Frame:
        """Where the next argument is: it may follow the macro whose text has just ended."""
        while len(self._frames) > 1 and not (top := self._frames[-1]).path and not top.peek():
            self._frames.pop()
        return self._frames[-1]

    def _push(self, frame: _Frame) -> None:
        self._characters_left -= len(frame.text) + _COST_OF_A_CALL
        if self._characters_left < 0:
            raise too_much_text(self._limits)
        self._frames.append(frame)

    def _insert(self, text: str) -> None:
        self._push(_Frame(text, depth=self._caller.depth + 1, folder=self._caller.folder))

    def _call(self, name: str) -> None:
        macro = self._macros[name]
        if macro.is_alias:
            self._obey_alias(macro.body)
        elif self._caller.depth >= self._limits.macro_depth:
            self.warnings.append(f"The macro \\{name} nests too deeply, and is not expanded.")
            del self._macros[name]
        else:
            if macro.prefix:
                self._cursor().take(macro.prefix)
            arguments = [parameter.read(self._cursor()) for parameter in macro.parameters]
            self._insert(macros.substitute(macro.body, arguments))

    def _obey_alias(self, command: str) -> None:
        if command[1:] in self._handlers:
            self._handlers[command[1:]](command[1:])
        else:
            self._out.write(command)

    def _environment(self, edge: str) -> None:
        cursor = self._cursor()
        name = cursor.argument().strip()
        if (alias := self._macros.get(name[1:])) and name.startswith("\\"):
            name = alias.body
        if f"{edge} {name}" in self._macros:
            self._call(f"{edge} {name}")
            return
        self._out.write(f"\\{edge}{{{name}}}")
        if edge == "begin" and name in vocabulary.DRAWINGS:
            # A drawing's definitions are local, and often reuse the paper's short names.
            self._out.write(f"{cursor.environment(name) or ''}\\end{{{name}}}")
        elif edge == "begin" and name == "document":
            self._in_document = True
        elif name == "document":
            self._out.anchor(cursor, cursor.pos)
            self._frames.clear()

    def _define(self, definer: str) -> None:
        only_if_new = self._caller.is_package or definer.lower().startswith("provide")
        for name, macro in DEFINERS[definer](self._cursor()):
            if name == "input@path":
                self._add_folders(macro.body)
            taken = name in self._handlers or (name in self._macros and not self._caller.is_package)
            if name in _COUNTER_FORMATS:  # It holds from here on, so numbering must meet it here.
                self._out.write(f"\\counterformat{{{name.removeprefix('the')}}}{{{macro.body}}}")
            elif not (only_if_new and (taken or vocabulary.is_known(name))):
                self._store(name, macro)

    def _store(self, name: str, macro: Macro) -> None:
        """What the reader understands is worth more than how a template would typeset it."""
        if name and not vocabulary.is_structural(name) and not _INTERNAL.search(macro.body):
            self._macros[name] = macro

    def _add_to_macro(self, _: str) -> None:
        name, addition = self._cursor().arguments("mm")
        if name.strip() == "\\input@path":
            self._add_folders(addition)

    def _add_folders(self, groups: str) -> None:
        """`\\input@path` lists further folders for inputs, each in braces."""
        self._input_folders += _GROUP.findall(self._with_plain_macros(groups))
        del self._input_folders[_MOST_FOLDERS:]

    def _with_plain_macros(self, text: str) -> str:
        return COMMAND.sub(lambda use: self._macros.get(use[1], Macro(use[0])).body, text)

    def _let(self, _: str) -> None:
        cursor = self._cursor()
        name = macros.read_name(cursor)
        cursor.take("=")
        target = cursor.argument()
        if name.startswith("if") and target in ("\\iftrue", "\\iffalse"):
            self._conditions.flags[name[2:]] = target == "\\iftrue"
        elif target in ("\\relax", "\\undefined"):
            self._macros.pop(name, None)
        else:
            self._store(name, self._macros.get(target[1:]) or Macro(target, is_alias=True))

    def _csname(self, _: str) -> None:
        name = (self._cursor().until("\\endcsname") or "").strip()
        if name in self._macros:
            self._call(name)

    def _acronym(self, command: str) -> None:
        _, _, key = self._cursor().arguments("som")
        short, long = (self._macros.get(f"acronym {form}{key}") for form in ("", "long "))
        plural = "s" if command.endswith(("p", "pl")) else ""
        text = (short.body if short else key) + plural
        if long and re.search(r"long|^.cl", command):
            text = long.body + plural
        elif long and f"acronym {key}" not in self._seen and not re.search(r"short|^.cs", command):
            self._seen.add(f"acronym {key}")
            text = f"{long.body}{plural} ({text})"
        self._insert(text)

    def _branch(self, name: str) -> None:
        cursor = self._caller
        if name == "ifmmode":  # The mode is not known yet, and `\ensuremath` suits both.
            in_mathematics = self._conditions.skip(cursor, to_else=True) or ""
            if cursor.text.endswith("\\else", 0, cursor.pos):
                self._conditions.skip(cursor, to_else=False)
            self._insert(f"\\ensuremath{{{in_mathematics.strip()}}}")
        elif not self._conditions.holds(name, cursor):
            self._conditions.skip(cursor, to_else=True)

    def _control(self, name: str) -> None:
        if name == "else":
            self._conditions.skip(self._caller, to_else=False)
        elif name in ("endinput", "bye"):
            self._caller.pos = self._caller.copied = len(self._caller.text)

    def _choose(self, name: str) -> None:
        self._insert(self._conditions.branch(name, self._cursor()))

    def _new_flag(self, _: str) -> None:
        self._conditions.flags[self._cursor().argument().strip().removeprefix("\\if")] = False

    def _set_flag(self, command: str) -> None:
        flag = self._cursor().argument()
        value = self._cursor().argument() if command.startswith("set") else command
        self._conditions.flags[flag] = value.endswith("true")

    def _if_file_exists(self, _: str) -> None:
        name, present, absent = self._cursor().arguments("mmm")
        self._insert(present if self.locate(name, ".tex") else absent)

    def _use_package(self, _: str) -> None:
        for name in syntax.comma_list(self._cursor().arguments("om")[1]):
            path = self.locate(f"{name}.sty")
            if path and path not in self._seen:
                self._seen.add(path)
                self._open(path, self._caller.folder)

    def _input(self, _: str) -> None:
        cursor = self._cursor()
        cursor.take("*")
        bare = cursor.match(_BARE_FILE_NAME)
        self._open_named(bare[1] if bare else cursor.argument(), self._caller.folder)

    def _import(self, command: str) -> None:
        _, folder, name = self._cursor().arguments("smm")
        base = self._caller.folder if command.startswith("sub") else ""
        self._open_named(name, posixpath.join(base, folder))

    def _open_named(self, name: str, folder: str) -> None:
        name = self._with_plain_macros(name).strip(' "')
        name = name.replace("\\jobname", posixpath.splitext(posixpath.basename(self._main))[0])
        path = self.locate(posixpath.join(folder, name), ".tex") or self.locate(name, ".tex")
        path = path or self._only_file_named(name)
        is_open = any(frame.path == path for frame in self._frames)
        if path is None:
            self.warnings.append(f"The input {name} is not in the source.")
        elif is_open or self._caller.depth >= self._limits.macro_depth:
            self.warnings.append(f"The input {name} includes itself or nests too deeply.")
        elif not path.endswith(vocabulary.DRAWING_FILES):
            self._open(path, folder)

    def _only_file_named(self, name: str) -> str | None:
        """A class or a build script may have told TeX of more folders."""
        ending = f"/{name.lower()}"
        paths = self._bundle.ending(f"{ending}.tex") or self._bundle.ending(ending)
        if len(paths) != 1:
            return None
        self.warnings.append(f"The input {name} is taken to be {paths[0]}.")
        return paths[0]

    def _open(self, path: str, folder: str) -> None:
        text = self.cleaner.clean(self._bundle.tex(path, self._limits))
        if "\\documentclass" in text and self._in_document:
            own = _OWN_DOCUMENT.search(text)
            text = own[1] if own else text
        is_package = path.endswith(".sty")
        self._push(_Frame(text, 0, self._caller.depth + 1, path, folder, is_package))
