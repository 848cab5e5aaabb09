"""Headings in reading order become a tree."""

from dataclasses import dataclass, field, replace

from papertide.core.records.document import Section


@dataclass
class SectionTree:
    sections: list[Section] = field(default_factory=list)
    _open: list[tuple[int, int]] = field(default_factory=list)
    """The rank and position of each section that the next one could fall under."""

    @property
    def current(self) -> int | None:
        return len(self.sections) - 1 if self.sections else None

    def add(self, section: Section, rank: int) -> None:
        """A lower rank is a more important heading. Ranks may be skipped; levels never are."""
        while self._open and (
            self._open[-1][0] >= rank
            or self.sections[self._open[-1][1]].appendix != section.appendix
        ):
            self._open.pop()
        parent = self._open[-1][1] if self._open else None
        self._open.append((rank, len(self.sections)))
        self.sections.append(replace(section, level=len(self._open), parent=parent))
