"""A home, opened: its papers and its readers."""

import datetime as dt
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from papertide import app
from papertide.app.event_log import EventLog, event_logs
from papertide.app.home import Home, local_now
from papertide.app.reader import Reader, digest_number, log_of
from papertide.core.config import RESTORE_MARK, Settings, default_home, load_settings
from papertide.core.errors import NotFoundError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.answer import Answer
from papertide.core.records.author import AuthorRecord
from papertide.core.records.comparison import ComparisonTable
from papertide.core.records.document import Document
from papertide.core.records.draft import RelatedWork
from papertide.core.records.maintenance import Usage
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import Report
from papertide.core.records.search import Hit, IndexSize, Related, Scope
from papertide.store import papers, readers

if TYPE_CHECKING:
    from papertide.graph.figure_images import FigureImages
    from papertide.graph.graph import Graph
    from papertide.nlp.llm import LanguageModel


class Library:
    """Opens, or creates, a home. Use it in a `with` block, or call `close`."""

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        settings: Settings | None = None,
        progress: Progress = SILENT,
        clock: Callable[[], dt.datetime] = local_now,
    ) -> None:
        self.path = Path(home).expanduser() if home else default_home()
        if os.path.lexists(self.path / RESTORE_MARK):
            app.maintenance.restoring.settle(self.path, progress)
        self.settings = settings or load_settings(self.path)
        self._home = Home(self.path, self.settings, progress, clock)
        self._views: dict[str, Library] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._home.close()

    def seen_by(self, name: str | None = None) -> "Library":
        """This library without other readers' manuscripts. `name` is as for `reader`."""
        name = self._home.reader_name(name)
        if name not in self._views:
            view = Library.__new__(Library)  # A copy would bring this one's `graph` along.
            view.path, view.settings, view._views = self.path, self.settings, self._views
            view._home = self._home.seen_by(name)
            self._views[name] = view
        return self._views[name]

    @cached_property
    def graph(self) -> "Graph":
        """The academic graph, over the same papers."""
        from papertide.graph.graph import Graph
        from papertide.graph.linking import link_pending

        link_pending(self._home.database, self._home.progress)
        return Graph(self._home)

    def figure_images(self) -> "FigureImages":
        """The images of the figures in the graph, from the sources that are at hand."""
        from papertide.graph.figure_images import FigureImages

        return FigureImages(self._home)

    @cached_property
    def delivery(self) -> "app.delivery.Delivery":
        """The readers' channels, and the daily run that serves them."""
        return app.delivery.Delivery(self._home.seen_by(None))

    @cached_property
    def upkeep(self) -> "app.maintenance.upkeep.Upkeep":
        """Checks, backups, and the export or deletion of a reader."""
        return app.maintenance.upkeep.Upkeep(self._home.seen_by(None))

    @property
    def secrets(self) -> "app.guards.Secrets":
        """What opens the readers' pages from other machines."""
        return app.guards.Secrets(self._home)

    @property
    def language_model(self) -> "LanguageModel | None":
        """The one that the `llm` settings name, if any."""
        return self._home.language_model

    def usage(self, days: int = 30) -> list[Usage]:
        """The tokens spent on the last days, by day, purpose and model."""
        return self._home.usage(days)

    def zotero(self, name: str | None = None) -> "app.zotero.account.Zotero":
        """The link to Zotero of a reader, who need not exist yet. `name` is as for `reader`."""
        name = self._home.reader_name(name)
        home = self._home.seen_by(name)
        return app.zotero.account.Zotero(home, name, lambda: self._begin(name, Profile()))

    def import_listings(self, *paths: str | Path) -> "app.fetch.ImportResult":
        """Add the papers in listing files or folders. Importing twice adds nothing."""
        return app.fetch.import_listings(self._home, map(Path, paths))

    def paper(self, id: str) -> Paper:
        """By id, DOI or link: from the store, or else from its service."""
        return app.fetch.find_paper(self._home, id)

    def resolve_number(self, paper: str, *, name: str | None = None) -> str:
        """The id for a number in that reader's last digest. An id or a link needs no reader."""
        return paper if digest_number(paper) is None else self.reader(name).paper(paper).id

    def report(self, paper: str | Path) -> Report:
        """A reading report for no reader in particular. See `Reader.report`."""
        return app.reports.report_for_anyone(self._home, paper)

    def search(
        self,
        query: str,
        *,
        reader: Reader | None = None,
        paragraphs: bool = False,
        since: dt.date | None = None,
        until: dt.date | None = None,
        categories: Sequence[str] = (),
        author: str = "",
        full_text: bool = False,
        limit: int = 10,
        page: int = 1,
        quick: bool = False,
        beyond: bool = False,
    ) -> list[Hit]:
        """Papers or paragraphs, best first: of everything stored, or of a reader's library.

        A phrase in double quotes must occur. With an `author`, the query may be empty.
        A `page` has `limit` hits. A `quick` search waits for neither the embedder nor the index.
        One that goes `beyond` the store sends the query to OpenAlex, and stores nothing.
        """
        scope = Scope(_papers_of(reader), since, until, tuple(categories), author, full_text)
        home = self._home_of(reader)
        hits = app.search.search(
            home, query, scope, limit, paragraphs=paragraphs, page=page, quick=quick, beyond=beyond
        )
        held = in_zotero(self.seen_by(home.viewer), (hit.paper for hit in hits))
        return [replace(hit, in_zotero=hit.paper.id in held) for hit in hits]

    def similar(
        self,
        paper: str,
        *,
        reader: Reader | None = None,
        limit: int = 10,
        beyond: bool = False,
        works: bool = False,
    ) -> list[Related]:
        """The stored papers, or those of a reader's library, that are related to this one.

        With `works`, cited works that are not stored are listed too, as they always are for one.
        `beyond` the store, they are OpenAlex's, which is sent the paper's DOI and main topics.
        """
        home, scope = self._home_of(reader), Scope(_papers_of(reader))
        return app.search.similar(home, paper, scope, limit, beyond=beyond, works=works)

    def ask(
        self,
        question: str,
        *,
        papers: Sequence[str | Path | Paper] = (),
        reader: Reader | None = None,
        limit: int = 5,
        earlier: Sequence[str] = (),
    ) -> Answer:
        """Ask the named papers; else those of a reader's library; else all that are stored.

        A paper is an id, a link, a file or a number in the last digest. `limit` is the number
        of passages. `earlier` has the questions that this one follows up.
        """
        named = self._named(papers, reader)
        scope = Scope(None if named else _papers_of(reader))
        return app.questions.ask(self._home_of(reader), question, named, scope, limit, earlier)

    def compare(
        self,
        papers: Sequence[str | Path | Paper],
        *,
        questions: Sequence[str] = (),
        reader: Reader | None = None,
    ) -> ComparisonTable:
        """A row for each paper, named as for `ask`, with a further column for each question."""
        asked = [questions] if isinstance(questions, str) else questions
        return app.comparison.compare(self._home_of(reader), self._named(papers, reader), asked)

    def related(
        self,
        draft: str | Path | Document,
        *,
        reader: Reader | None = None,
        limit: int = 3,
        beyond: Sequence[str] | None = None,
    ) -> RelatedWork:
        """For each passage of a draft, up to `limit` papers that the draft does not cite yet.

        They are of all that is stored, or of a reader's library. A `Path` is a file, and a `str`
        is the text itself. Nothing of the draft is stored. To look `beyond` the store, give
        the queries that OpenAlex may be sent, as `draft_queries` proposes them.
        """
        home, scope = self._home_of(reader), Scope(_papers_of(reader))
        return app.drafts.related(home, draft, scope, limit, beyond)

    def draft_queries(self, draft: str | Path | Document) -> list[str]:
        """A few topic words for each of a draft's main passages. Nothing is sent."""
        return app.drafts.queries_for(draft)

    def index(self, *, embed: bool = False) -> IndexSize:
        """Update the search index now. With `embed`, every paper can be found by meaning alone."""
        return app.search.index(self._home, embed=embed)

    def days(self) -> list[dt.date]:
        """The days for which papers are stored."""
        with self._home.database.reading() as connection:
            return papers.listing_days(connection, dt.date.min, dt.date.max)

    def readers(self) -> list[str]:
        return list(event_logs(self._home))

    def reader(self, name: str | None = None) -> Reader:
        """With no name: the `reader` setting, else the only reader, else the one called default."""
        known = event_logs(self._home)
        name = self._home.reader_name(name)
        if name in known:
            return Reader(name, known[name])
        if not known:
            raise NotFoundError(
                'There is no reader yet. Start with `papertide init --about "..."`.'
            )
        raise NotFoundError(
            f"There is no reader {name!r}. Choose with --reader: {', '.join(known)}."
        )

    def start(
        self,
        about: str = "",
        *,
        name: str | None = None,
        categories: Sequence[str] = (),
        feeds: Sequence[str] = (),
        journals: Sequence[str] = (),
        papers: Sequence[str] = (),
        libraries: Iterable[str | Path] = (),
        pdfs: Iterable[str | Path] = (),
        pages: Iterable[str | Path] = (),
        author: str = "",
        replace: bool = False,
    ) -> Reader:
        """Make a reader from any mix of evidence. One who exists gains it, unless `replace`.

        `author` is their ORCID, or the ids of those of `find_authors` who are they.
        """
        known = event_logs(self._home)
        name = self._home.reader_name(name)
        inputs = app.onboarding.StartInputs(
            about,
            categories,
            feeds,
            papers,
            libraries=list(map(Path, libraries)),
            pdfs=list(map(Path, pdfs)),
            pages=list(map(str, pages)),
            journals=journals,
            author=author,
        )
        is_added = name in known and not replace
        home = self._home.seen_by(name)
        profile, rest = app.onboarding.first_profile(home, inputs, is_added=is_added)
        if known and name not in known:
            self._home.progress.notice(f"{name} is a new reader, beside {', '.join(known)}.")
        if is_added:
            profile = app.onboarding.added_to(known[name].home, known[name].profile(), profile)
            self._home.progress.notice(f"Added to the existing profile of {name}.")
        return self._begin(name, profile, rest, replace=replace)

    def find_authors(self, name: str) -> list[AuthorRecord]:
        """Those whom a name, an ORCID or an id may mean at OpenAlex. If none: NotFoundError."""
        return app.own_papers.find_authors(self._home, name)

    def import_profile(self, path: str | Path, *, name: str | None = None) -> Reader:
        """Give a reader, new or not, an exported profile. `Reader.undo` brings the old one back."""
        name = self._home.reader_name(name)
        return self._begin(name, app.onboarding.import_profile(self._home, Path(path), name))

    def _begin(
        self, name: str, profile: Profile, rest: Sequence[Paper] = (), *, replace: bool = False
    ) -> Reader:
        home = self._home.seen_by(None)
        with home.database.writing() as connection:
            if (reader_id := readers.names(connection).get(name)) is None:
                reader_id = readers.add(connection, name, home.now())
                app.own_files.unindex_private_texts(home, connection)
            app.holdings.log_start(home, connection, reader_id, profile, rest, replace=replace)
        reader = Reader(name, EventLog(home.seen_by(name), reader_id))
        reader.profile()
        return reader

    def _home_of(self, reader: Reader | None) -> Home:
        return self._home.seen_by(reader.name) if reader else self._home

    def _named(
        self, papers: Sequence[str | Path | Paper], reader: Reader | None
    ) -> list[str | Path | Paper]:
        """With what was typed told apart into files and ids, also for numbers in a digest."""
        named: list[str | Path | Paper] = []
        for paper in [papers] if isinstance(papers, str) else papers:
            named += app.reports.papers_in(paper) if isinstance(paper, str) else [paper]
        name = reader.name if reader else None
        return [
            self.resolve_number(one, name=name) if isinstance(one, str) else one for one in named
        ]


def in_zotero(library: Library, found: Iterable[Paper]) -> set[str]:
    """The ids of those papers that are in the Zotero library of the reader whose view this is."""
    log = event_logs(library._home).get(library._home.viewer)
    return app.holdings.in_zotero(log, list(found)) if log else set()


def home_of(library: Library) -> Home:
    """For the views, which need more of the home than `Library` offers."""
    return library._home


def _papers_of(reader: Reader | None) -> frozenset[str] | None:
    """The ids of the papers that a reader started with, has, selected or read."""
    if reader is None:
        return None
    brought = app.holdings.brought_ids(log_of(reader))
    return frozenset([*brought, *(paper.id for paper in reader.reading_list())])
