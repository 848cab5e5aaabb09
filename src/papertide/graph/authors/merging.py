"""Merging the stored authors who are one person, as they arrive."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from papertide.core.progress import Progress
from papertide.core.records.graph import (
    Citation,
    Submission,
    SubmissionAuthor,
    Version,
    VersionAuthor,
    VersionCategory,
)
from papertide.core.records.kinds import kind_of
from papertide.graph.authors.evidence import Byline, Team
from papertide.graph.authors.grouping import Namesake, same_people
from papertide.graph.authors.names import PersonName, person_name
from papertide.store.database import Connection, Database
from papertide.store.graph import authors, queries
from papertide.store.graph.authors import Credit
from papertide.store.graph.works import UNDATED

_COMPARED_OF_AN_AUTHOR = 20
_COMPARED_OF_A_NAME = 300
_TEAMS_KEPT = 20_000
_YEAR = re.compile(r"\d{4}")


def merge_authors(database: Database, progress: Progress) -> None:
    """Compare each author who is new, or has a new paper, with their namesakes."""
    with database.reading() as connection:
        if not authors.any_waiting(connection):
            return
    teams = _Teams()

    def merge_batch() -> bool:
        """Returns whether more authors are waiting."""
        with database.writing() as connection:
            if names := authors.names_without_key(connection):
                keys = {id: person_name(name).key for id, name in names.items()}
                authors.set_keys(connection, keys)
                return True
            authors.merge(connection, _heirs(connection, authors.take_waiting(connection), teams))
            return authors.any_waiting(connection)

    for _ in progress.track(iter(merge_batch, False), "Merging authors, in batches"):
        pass


def is_made_up(author_id: str) -> bool:
    """Whether it was made from a paper's or a submission's id, for want of a service's."""
    return "/" in author_id


def _heirs(connection: Connection, credits: Iterable[Credit], teams: "_Teams") -> dict[str, str]:
    """For each author who is to go, the one who stays: the identified one, or else the first."""
    by_key = defaultdict(list)
    for credit in sorted(credits, key=lambda one: (one.time or UNDATED, one.paper, one.author_id)):
        by_key[credit.key].append(credit)
    compared = {key: _worth_comparing(near) for key, near in by_key.items()}
    teams.load(connection, [credit for chosen in compared.values() for credit in chosen])
    heirs: dict[str, str] = {}
    for key, near in by_key.items():
        namesakes = list(_namesakes(near, compared[key], teams))
        for group in same_people(namesakes):
            heir = min(group, key=lambda one: (not one.is_identified, namesakes.index(one)))
            heirs |= {one.id: heir.id for one in group if one is not heir}
    return heirs


def _worth_comparing(credits: Sequence[Credit]) -> list[Credit]:
    """The latest whose names fit those of others, and all on papers that name two of them."""
    bearers, on_paper = defaultdict(set), defaultdict(set)
    for credit in credits:
        bearers[person_name(credit.name)].add(credit.author_id)
        on_paper[credit.paper].add(credit.author_id)
    wanted = set()
    for name in {person_name(credit.name) for credit in credits if credit.is_waiting}:
        fitting = [other for other in bearers if name.fits(other)]
        if len(fitting) > 1 or len(bearers[name]) > 1:
            wanted.update(fitting)
    chosen = []
    taken: Counter[str | PersonName] = Counter()
    for credit in reversed(credits):
        name, author = person_name(credit.name), credit.author_id
        has_room = taken[author] < _COMPARED_OF_AN_AUTHOR and taken[name] < _COMPARED_OF_A_NAME
        is_first_of_new = credit.is_waiting and not taken[author]
        if name in wanted and (has_room or is_first_of_new or len(on_paper[credit.paper]) > 1):
            chosen.append(credit)
            taken.update((author, name))
    return chosen


def _namesakes(
    credits: Iterable[Credit], compared: Iterable[Credit], teams: "_Teams"
) -> Iterator[Namesake]:
    by_author, bylines = defaultdict(list), defaultdict(list)
    for credit in credits:
        by_author[credit.author_id].append(credit)
    for credit in compared:
        bylines[credit.author_id].append(teams.byline(credit))
    for id, own in by_author.items():
        if id in bylines:
            yield Namesake(
                id,
                bylines[id],
                names=frozenset(person_name(credit.name) for credit in own),
                lists=frozenset(f"{credit.table}:{credit.list_id}" for credit in own),
                # An import's rows are exported as they came.
                is_identified=own[0].is_imported or not is_made_up(id),
                is_new=own[0].is_waiting,
            )


class _Teams:
    """Those read so far. A team has members in many batches."""

    def __init__(self) -> None:
        self._teams: dict[tuple[str, str], Team] = {}
        self._affiliations: dict[tuple[str, PersonName], tuple[str, ...]] = {}

    def byline(self, credit: Credit) -> Byline:
        name = person_name(credit.name)
        own = (*self._affiliations.get((credit.list_id, name), ()), credit.affiliation)
        return Byline(name, self._teams[credit.table, credit.list_id], tuple(filter(None, own)))

    def load(self, connection: Connection, credits: Iterable[Credit]) -> None:
        if len(self._teams) > _TEAMS_KEPT:
            self._teams.clear()
            self._affiliations.clear()
        papers: Mapping[str, dict[str, str]] = defaultdict(dict)
        for credit in credits:
            if (credit.table, credit.list_id) not in self._teams:
                papers[credit.table][credit.list_id] = credit.paper
        self._load_versions(connection, papers["versions"])
        self._load_submissions(connection, papers["submissions"])

    def _load_versions(self, connection: Connection, papers: Mapping[str, str]) -> None:
        names = _values(connection, VersionAuthor, papers, "version_id", "name")
        categories = _values(connection, VersionCategory, papers, "version_id", "category_id")
        cited = _values(connection, Citation, papers, "version_id", "paper_id", "arxiv_id")
        for version in queries.find(connection, Version, placeholders=True, id=set(papers)):
            self._teams["versions", version.id] = Team(
                papers[version.id],
                names[version.id],
                f"{version.title} {version.abstract}",
                frozenset(categories[version.id]),
                cites=frozenset(cited[version.id]),
            )
            for author in version.byline:
                self._affiliations[version.id, person_name(author.name)] = author.affiliations

    def _load_submissions(self, connection: Connection, papers: Mapping[str, str]) -> None:
        names = _values(connection, SubmissionAuthor, papers, "submission_id", "name")
        for row in queries.find(connection, Submission, placeholders=True, id=set(papers)):
            text, venue = f"{row.title} {row.abstract}", _YEAR.sub("", row.venue)
            self._teams["submissions", row.id] = Team(
                papers[row.id], names[row.id], text, venue=venue
            )


def _values(
    connection: Connection, record: type, ids: Collection[str], owner: str, *fields: str
) -> Mapping[str, list[Any]]:
    """For each of these owners, what its rows have in the fields."""
    found: Mapping[str, list[Any]] = defaultdict(list)
    for row in queries.stored_values(connection, kind_of(record), owner, ids, (owner, *fields)):
        found[row[owner]].extend(row[field] for field in fields if row[field])
    return found
