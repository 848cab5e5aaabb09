"""Finding a work by a name other than its id."""

from papertide.core.records.graph import Work
from papertide.core.records.paper import arxiv_id, doi
from papertide.store.database import Connection
from papertide.store.graph import queries, works
from papertide.store.graph.queries import Moment
from papertide.store.privacy import PRIVATE_WORK


def work_named(connection: Connection, name: str, as_of: Moment) -> Work | None:
    """By its arXiv id, its DOI, or the id of a work that was merged into it."""
    if on_arxiv := arxiv_id(name):
        found = queries.find(connection, Work, as_of, arxiv_id=on_arxiv)
    elif given_doi := doi(name):
        found = queries.find(connection, Work, as_of, doi=given_doi)
    else:
        found = queries.find(connection, Work, as_of, id=works.heir_of(connection, name) or "")
    return min(found, key=lambda work: work.id.startswith(PRIVATE_WORK), default=None)
