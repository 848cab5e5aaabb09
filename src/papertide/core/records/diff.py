"""What changed between two versions of a paper."""

from dataclasses import dataclass

from papertide.core.records.graph import Review, Revision


@dataclass(frozen=True, slots=True)
class ParagraphEdit:
    kind: str
    section: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Diff:
    revision: Revision
    edits: tuple[ParagraphEdit, ...]
    reviews: tuple[Review, ...]
    """The notes written between the two versions, oldest first."""
    has_full_text: bool
    """False if a version's text is not stored, so that only title and abstract were compared."""
