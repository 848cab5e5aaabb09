"""Working off the graph's queues: dates, works, the papers of submissions, and authors.

A write only queues what it changes. Each batch here is one transaction, which also takes its rows
off the queue, so any process can go on where another was stopped.
"""

from papertide.core.progress import Progress
from papertide.graph.authors.merging import merge_authors
from papertide.graph.dates import follow_records
from papertide.graph.submission_links import link_new_papers, link_new_submissions
from papertide.graph.titles import title_index_key
from papertide.graph.works.merging import merge_next
from papertide.store.database import Connection, Database
from papertide.store.graph import works, writing


def link_pending(database: Database, progress: Progress) -> int:
    """Link whatever has arrived, changed or gone since the last time.

    Returns how many of the submissions that waited have found their papers.
    """
    database = database.behind(None)  # Other readers' private texts wait for them too.
    _link_arrivals(database, progress)
    linked = link_new_submissions(database, progress)
    merge_authors(database, progress)
    return linked


def _link_arrivals(database: Database, progress: Progress) -> None:
    with database.reading() as connection:
        if not _any_waiting(connection):
            return

    def link_batch() -> bool:
        """Returns whether more is waiting."""
        with database.writing() as connection:
            arrived = writing.take_arrivals(connection)
            follow_records(connection, arrived)
            keys = {paper.id: title_index_key(paper.title) for paper in arrived}
            writing.index_titles(connection, keys)
            merge_next(connection, arrived)
            link_new_papers(connection, arrived)
            return _any_waiting(connection)

    for _ in progress.track(iter(link_batch, False), "Linking papers and references, in batches"):
        pass


def _any_waiting(connection: Connection) -> bool:
    return writing.any_arrivals(connection) or works.any_waiting(connection)
