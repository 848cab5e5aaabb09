"""What a person wants to know about a node at first sight."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from papertide.core.records.graph import Citation, Node, Review, Submission, Version
from papertide.core.records.neighbourhood import Neighbourhood
from papertide.core.records.paper import Paper
from papertide.store.database import Connection
from papertide.store.graph import reading
from papertide.store.graph.dating import Moment

_TELLING_FIELDS = ("title", "name", "caption", "text", "description", "kind")


class Post(NamedTuple):
    depth: int
    note: Review


@dataclass(frozen=True, slots=True)
class Overview:
    type: str
    node: Node | Paper
    versions: tuple[Version, ...]
    cites: tuple[Paper, ...]
    """Those that are stored, as is true of `cited_by`."""
    cited_by: tuple[Paper, ...]
    submissions: tuple[Submission, ...]
    thread: tuple[Post, ...]
    linked: dict[str, int]
    """How many nodes of each type are one hop away."""


def overview(
    connection: Connection, around: Neighbourhood, versions: Sequence[Version], as_of: Moment
) -> Overview:
    """`around` reaches one hop from the node."""
    start = next(iter(around.hops))
    node = around.nodes[start]
    own = [node.id] if isinstance(node, Paper) else []
    citing = reading.find(connection, Citation, as_of, paper_id=own)
    by = reading.find(connection, Version, as_of, id={each.version_id or "" for each in citing})
    cited = reading.find(connection, Citation, as_of, version_id=[each.id for each in versions])

    def papers(rows: Iterable[Citation | Version]) -> tuple[Paper, ...]:
        return tuple(reading.find(connection, Paper, as_of, id={r.paper_id or "" for r in rows}))

    return Overview(
        start.table,
        node,
        tuple(versions),
        papers(cited),
        papers(by),
        tuple(reading.find(connection, Submission, as_of, paper_id=own)),
        threaded(around.of(Review) if isinstance(node, Submission) else []),
        dict(Counter(each.table for each, hops in around.hops.items() if hops)),
    )


def threaded(notes: Sequence[Review]) -> tuple[Post, ...]:
    """Each note followed by its replies, oldest first. A hidden parent starts a thread."""
    by_time = sorted(notes, key=lambda note: str(note.time))
    ids = {note.id for note in notes}
    replies: Mapping[str | None, list[Review]] = defaultdict(list)
    for note in by_time:
        replies[note.parent_id].append(note)
    posts: dict[str, Post] = {}
    # Going on to the other notes shows those, too, that reply to each other in a circle.
    for first in sorted(by_time, key=lambda note: note.parent_id in ids):
        pending = [Post(0, first)]
        while pending:
            post = pending.pop()
            if posts.setdefault(post.note.id, post) is post:
                pending += (
                    Post(post.depth + 1, reply) for reply in reversed(replies[post.note.id])
                )
    return tuple(posts.values())


def label(node: Node | Paper) -> str:
    if isinstance(node, Node) and node.placeholder:
        return "(placeholder)"
    if isinstance(node, Review):
        verdict = (node.content or {}).get("decision") or node.raw_score
        writer = f" by {node.writer}" if node.writer else ""
        return f"{node.kind}{writer}" + (f" ({verdict})" if verdict else "")
    return next(filter(None, (getattr(node, name, "") for name in _TELLING_FIELDS)), "")
