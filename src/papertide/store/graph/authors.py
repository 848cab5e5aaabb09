"""Authors by the keys of their names, the ones that wait to be compared, and former ids."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, or_, select, update

from papertide.core.records.graph import (
    Author,
    Submission,
    SubmissionAuthor,
    Version,
    VersionAuthor,
)
from papertide.core.records.kinds import kind_of
from papertide.store.database import chunks, touching
from papertide.store.graph import queues
from papertide.store.graph.schema import IMPORTED, TABLES, author_keys, former_authors
from papertide.store.schema import private_papers, private_texts

_authors, _versions, _submissions, _on_versions, _on_submissions = (
    TABLES[kind_of(record)]
    for record in (Author, Version, Submission, VersionAuthor, SubmissionAuthor)
)
_NAMES_AT_A_TIME = 5_000
_KEYS_AT_A_TIME = 500
_DETAILS = ("homepage", "email", "affiliation", "dblp")


class Credit(NamedTuple):
    """An author's place on a version or a submission."""

    key: str
    author_id: str
    is_waiting: bool
    is_imported: bool
    affiliation: str
    name: str
    table: str
    list_id: str
    """The id of that version or submission."""
    paper: str
    """The id of its paper; or of the submission, if that has no paper."""
    time: dt.datetime | None


def queue(connection: Connection, ids: Iterable[str]) -> None:
    """Have these stored authors compared with their namesakes."""
    queues.add(connection, author_keys, ids)


def queue_rest(connection: Connection) -> None:
    """Queue those who never were, such as the authors of imported tables."""
    is_filed = select(author_keys).where(author_keys.c.author_id == _authors.c.id).exists()
    rest = select(_authors.c.id).where(~is_filed)
    connection.execute(insert(author_keys).from_select(["author_id"], rest))


def any_waiting(connection: Connection) -> bool:
    first = select(author_keys.c.author_id).filter_by(waiting=True).limit(1)
    return connection.scalar(first) is not None


def names_without_key(connection: Connection) -> dict[str, str]:
    """The next of them, by their ids."""
    query = select(_authors.c.id, _authors.c.name).join(author_keys)
    unfiled = query.where(author_keys.c.key.is_(None)).limit(_NAMES_AT_A_TIME)
    return {row.id: row.name for row in connection.execute(unfiled)}


def set_keys(connection: Connection, keys: Mapping[str, str]) -> None:
    statement = update(author_keys).where(author_keys.c.author_id == bindparam("id"))
    connection.execute(statement, [{"id": id, "key": key} for id, key in keys.items()])


def take_waiting(connection: Connection) -> list[Credit]:
    """The credits of all who share a key with the next waiting authors, who then wait no more.

    Those on private papers and texts are left out: a join would tell others of them.
    """
    waiting = select(author_keys.c.key).filter_by(waiting=True).distinct()
    keys = connection.scalars(waiting.order_by(author_keys.c.key).limit(_KEYS_AT_A_TIME)).all()
    credits = list(_credits(connection, keys))
    connection.execute(update(author_keys).where(author_keys.c.key.in_(keys)).values(waiting=False))
    return credits


def merge(connection: Connection, heirs: Mapping[str, str]) -> None:
    """Give all that each author has, and their id, to the heir."""
    if not heirs:
        return
    pairs = [{"former": former, "heir": heir} for former, heir in heirs.items()]
    connection.execute(
        delete(former_authors).where(former_authors.c.id == bindparam("former")), pairs
    )
    with touching(connection, ()):  # No name changes.
        for table in (_on_versions, _on_submissions, former_authors):
            theirs = update(table).where(table.c.author_id == bindparam("former"))
            twin, owner = table.alias(), table.primary_key.columns[0]
            # A private text may name both.
            is_taken = (twin.c[owner.name] == owner) & (twin.c.author_id == bindparam("heir"))
            moved = theirs.where(~select(twin).where(is_taken).exists())
            connection.execute(moved.values(author_id=bindparam("heir")), pairs)
    _pass_on_details(connection, heirs)
    connection.execute(delete(_authors).where(_authors.c.id == bindparam("former")), pairs)
    rows = [{"id": former, "author_id": heir} for former, heir in heirs.items()]
    connection.execute(insert(former_authors), rows)


def heirs_of(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """The present id of each of these authors who was merged into another."""
    is_in_use = select(_authors).where(_authors.c.id == former_authors.c.id).exists()
    query = select(former_authors).where(~is_in_use)
    return {
        row.id: row.author_id
        for chunk in chunks(list(ids))
        for row in connection.execute(query.where(former_authors.c.id.in_(chunk)))
    }


def with_heirs(connection: Connection, record: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """These values of a table's fields, with the present id of each author that they name."""
    name = "id" if record is Author else "author_id"
    given = values.get(name)
    if isinstance(given, str):
        return {**values, name: heirs_of(connection, [given]).get(given, given)}
    if isinstance(given, list | set | frozenset):
        heirs = heirs_of(connection, given)
        return {**values, name: {heirs.get(id, id) for id in given}}
    return dict(values)


def remove_lone(connection: Connection, paper_id: str) -> None:
    """Delete the paper's authors whom no service knows, and no version or submission names now."""
    id, prefix = _authors.c.id, f"{paper_id}/"
    was_own = former_authors.c.id.startswith(prefix, autoescape=True)
    is_heir = id.in_(select(former_authors.c.author_id).where(was_own)) & id.contains("/")
    unnamed = (
        ~select(edges).where(edges.c.author_id == id).exists()
        for edges in (_on_versions, _on_submissions)
    )
    is_own = id.startswith(prefix, autoescape=True) | is_heir
    connection.execute(delete(_authors).where(is_own, *unnamed))


def _pass_on_details(connection: Connection, heirs: Mapping[str, str]) -> None:
    """What a user has noted about an author fills the heir's gaps."""
    noted = select(_authors).where(or_(*(_authors.c[name] != "" for name in _DETAILS)))
    for chunk in chunks(sorted(heirs)):
        for row in connection.execute(noted.where(_authors.c.id.in_(chunk))).mappings().all():
            filled = {
                name: func.coalesce(func.nullif(_authors.c[name], ""), row[name])
                for name in _DETAILS
            }
            connection.execute(update(_authors).filter_by(id=heirs[row["id"]]).values(filled))


def _credits(connection: Connection, keys: Collection[str]) -> Iterator[Credit]:
    version, submission = _versions.c, _submissions.c
    for edges, lists, paper in (
        (_on_versions, _versions, func.coalesce(version.paper_id, version.submission_id)),
        (_on_submissions, _submissions, func.coalesce(submission.paper_id, submission.id)),
    ):
        query = (
            select(
                *author_keys.c["key", "author_id", "waiting"],
                _authors.c[IMPORTED].is_not(None),
                _authors.c.affiliation,
                edges.c.name,
                literal(lists.name),
                lists.c.id,
                func.coalesce(paper, lists.c.id),
                lists.c.time,
            )
            .select_from(author_keys.join(_authors).join(edges).join(lists))
            .where(author_keys.c.key.in_(keys))
        )
        if lists is _versions:
            query = query.where(
                ~select(private_texts).where(private_texts.c.version_id == version.id).exists(),
                ~select(private_papers).where(private_papers.c.paper_id == paper).exists(),
            )
        yield from map(Credit._make, connection.execute(query))
