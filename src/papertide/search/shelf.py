"""What a search works with."""

from dataclasses import dataclass

from papertide.features.meaning import Meaning
from papertide.records.paper import Paper
from papertide.records.progress import Progress
from papertide.store.database import Database
from papertide.store.search.index import Index, Text


@dataclass(frozen=True, slots=True)
class Shelf:
    database: Database
    index: Index
    meaning: Meaning
    progress: Progress


def wording(text: Text) -> str:
    """A paper's is the one that digests embed, so that their cached vectors serve here too."""
    return Paper("", text.title, text.body).text if text.title else text.body
