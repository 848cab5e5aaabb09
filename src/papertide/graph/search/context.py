"""What a search works with."""

from dataclasses import dataclass

from papertide.core.records.paper import Paper
from papertide.core.records.progress import Progress
from papertide.nlp.embedding.vectors import Embeddings
from papertide.store.database import Database
from papertide.store.search.index import Index, Text


@dataclass(frozen=True, slots=True)
class SearchContext:
    database: Database
    index: Index
    embeddings: Embeddings
    progress: Progress


def wording(text: Text) -> str:
    """A paper's is the one that digests embed, so that their cached vectors serve here too."""
    return Paper("", text.title, text.body).text if text.title else text.body
