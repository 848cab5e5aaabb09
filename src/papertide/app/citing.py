"""New papers that cite a reader's own: finding them, and telling of each in one digest."""

import dataclasses
import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from papertide.app import own_papers, references, subscriptions
from papertide.app.candidates import Candidates
from papertide.app.home import Home
from papertide.core.errors import ServiceError
from papertide.core.records.digest import Digest, Entry, own_papers_named
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import counted, short_title
from papertide.sources.openalex.citations import works_citing
from papertide.sources.openalex.client import OpenAlex, WorksPage
from papertide.store import catalogue, papers, readers

_MOST_NOTED = 3
_MOST_FETCHED = _MOST_WEIGHED = 200
_OVERLAP = dt.timedelta(days=30)
"""OpenAlex learns of works late, and can be asked only by their dates of publication."""
_WEEK = dt.timedelta(days=7)


@dataclass(frozen=True, slots=True)
class CitingNews:
    """What one digest can tell."""

    new: Sequence[Paper]
    cited: Mapping[str, Sequence[Paper]]
    """For each of those, the reader's papers that it cites."""
    known: Mapping[str, str]
    """A paper that the reader has met is not listed again. It gets a sentence, by its id."""
    has_failed: bool

    def added_to(self, candidates: Candidates) -> Candidates:
        pool = {paper.id: paper for paper in (*candidates.papers, *self.new)}
        return dataclasses.replace(candidates, papers=list(pool.values()), cites_own=self.cited)

    def remarks(self, listed: Sequence[Entry]) -> tuple[str, ...]:
        said = list(self.known.values())
        if left := len(self.cited.keys() - {entry.paper.id for entry in listed}):
            said.append(f"The next digests have {counted(left, 'more paper')} citing yours.")
        if self.has_failed:
            said.append("OpenAlex did not say who has cited you, so the next digest asks again.")
        return tuple(said)


def news_for(
    home: Home, reader_id: int, profile: Profile, day: dt.date, *, may_fetch: bool
) -> CitingNews:
    has_failed = False
    if may_fetch and not home.settings.offline:
        try:
            _fetch(home, reader_id, subscriptions.own_authors(profile))
        except ServiceError as error:
            references.note_failure(home, error)
            has_failed = True
    with home.database.reading() as connection:
        found = catalogue.citing_for(connection, reader_id, day, _MOST_WEIGHED)
        shown = readers.days_shown(connection, reader_id, [one.paper_id for one in found])
    stored = home.papers(id for one in found for id in (one.paper_id, *one.cited))
    met = profile.paper_ids() | {id for id, first in shown.items() if first != day}
    cited = {
        one.paper_id: own
        for one in found
        if (own := [stored[id] for id in one.cited if id in stored])
    }
    known = [id for id in cited if id in met][:_MOST_NOTED]
    return CitingNews(
        [stored[id] for id in cited if id not in met],
        {id: own for id, own in cited.items() if id not in met},
        {id: _sentence(stored[id], cited[id]) for id in known},
        has_failed,
    )


def count_as_told(home: Home, reader_id: int, news: CitingNews, digest: Digest) -> None:
    told = [id for id in digest.ids() if id in news.cited]
    told += [id for id, sentence in news.known.items() if sentence in digest.citing]
    if told:
        with home.database.writing() as connection:
            catalogue.set_told(connection, reader_id, told, digest.date)


def _fetch(home: Home, reader_id: int, authors: Sequence[str]) -> None:
    """Once a day. The reader's own new papers are looked for once a week."""
    today, key = home.now().date(), f"citing {' '.join(sorted(authors))} for {reader_id}"
    cursors = subscriptions.cursors_of(home, [key, *map(own_papers.cursor_of_works, authors)])
    if cursors[key] == today:
        return
    home.impatient_http.forget_outages()
    client = OpenAlex(home.impatient_http)
    for author in authors:
        if (last := cursors[own_papers.cursor_of_works(author)]) is None:
            own_papers.fetch_own(home, client, author, own_papers.MOST_WORKS)
        elif today - last >= _WEEK:
            own_papers.fetch_own(home, client, author)
    longest = dt.timedelta(days=home.settings.digest.catch_up_days)
    since = max(cursors[key] or today, today - longest) - _OVERLAP
    _fetch_citing(home, client, reader_id, authors, since)
    with home.database.writing() as connection:
        papers.set_cursors(connection, {key: today}, home.now())
    references.note_success(home)


def _fetch_citing(
    home: Home, client: OpenAlex, reader_id: int, authors: Sequence[str], since: dt.date
) -> None:
    with home.database.reading() as connection:
        own = catalogue.authored_by(connection, authors)
    most = 0
    for page in works_citing(client, sorted(own), since, _MOST_FETCHED):
        _store(home, reader_id, page, authors, own)
        most = max(most, page.total)
    if most > _MOST_FETCHED:
        home.progress.notice(
            f"At least {most:,} works have cited yours since {since}. "
            "Only the newest of them were fetched."
        )


def _store(
    home: Home, reader_id: int, page: WorksPage, authors: Sequence[str], own: Mapping[str, str]
) -> None:
    """The reader needs no telling where they cite themselves."""
    pairs = [
        (work, paper)
        for work, paper in page.scholarly
        if not any(one.author.id in authors for one in work.authorships)
    ]
    with home.database.writing() as connection:
        kept = papers.put(connection, [paper for _, paper in pairs])
        cited = {
            paper.id: sorted({own[id] for id in work.referenced_works if id in own})
            for (work, _), paper in zip(pairs, kept, strict=True)
            if paper.id not in own.values()
        }
        catalogue.put_links(connection, page.links, home.now().date())
        catalogue.add_citing(connection, reader_id, cited, home.now().date())


def _sentence(paper: Paper, cited: Sequence[Paper]) -> str:
    own = own_papers_named([one.title for one in cited])
    return f"“{short_title(paper.title)}” ({paper.id}), which you have seen, cites {own}."
