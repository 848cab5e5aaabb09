"""An author as OpenAlex describes them, so that a reader can tell themselves from a namesake."""

from papertide.core.records.base import Record
from papertide.core.text import counted


class AuthorRecord(Record):
    id: str
    """OpenAlex's, such as A5023888391."""
    name: str
    orcid: str = ""
    works: int = 0
    institutions: tuple[str, ...] = ()
    """The latest first."""
    topics: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        facts = (", ".join(self.institutions), ", ".join(self.topics), counted(self.works, "work"))
        return " · ".join(filter(None, [*facts, self.orcid and f"ORCID {self.orcid}"]))
