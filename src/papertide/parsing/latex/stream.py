"""What the expander reads from and writes to."""

from bisect import bisect_right
from dataclasses import dataclass, field

from papertide.parsing.latex.macros import ends_in_command
from papertide.parsing.latex.syntax import Cursor
from papertide.parsing.latex.verbatim import unshield


@dataclass(slots=True)
class Frame(Cursor):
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


@dataclass(frozen=True)
class Expanded:
    """A paper as one text with its macros expanded, beside the same text as it was written."""

    text: str
    written: str
    anchors: list[tuple[int, int]]
    """Positions that correspond in the two."""

    def source(self, start: int, end: int) -> str:
        """What the author wrote for `text[start:end]`, without comments."""
        return unshield(self.written[self._place(start, False) : self._place(end, True)]).strip()

    def _place(self, position: int, is_end: bool) -> int:
        index = bisect_right(self.anchors, position, key=lambda anchor: anchor[0]) - 1
        here, there = self.anchors[index]
        if position == here or index + 1 == len(self.anchors):
            return there
        following = self.anchors[index + 1][1]
        if self.text[here:position] == self.written[there : there + position - here]:
            return min(there + position - here, following)
        return following if is_end else there  # Inside an expansion: take the whole call.


@dataclass
class Transcript:
    _parts: list[str] = field(default_factory=list)
    _written: list[str] = field(default_factory=list)
    _anchors: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0)])
    _length: int = 0

    def write(self, text: str) -> None:
        if not text:
            return
        if text[0].isalpha() and self._parts and ends_in_command(self._parts[-1]):
            text = " " + text
        self._parts.append(text)
        self._length += len(text)

    def catch_up(self, frame: Frame, position: int) -> None:
        """Note that all written so far stands for a file's text up to this position."""
        if frame.path and position > frame.copied:
            self._written.append(frame.text[frame.copied : position])
            self._anchors.append((self._length, self._anchors[-1][1] + position - frame.copied))
            frame.copied = position

    def finish(self) -> Expanded:
        return Expanded("".join(self._parts), "".join(self._written), self._anchors)
