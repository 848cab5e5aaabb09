"""The works that a reader's library cites most and they have not read, and acting on one."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from papertide.app import feedback, fetch, holdings, reading_list
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.app.library_references import LibraryReferences, fetch_references
from papertide.app.search import MOST_RESULTS
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.events import Feedback
from papertide.core.records.paper import CITED_ONLY, Paper, family_names, title_id
from papertide.core.records.profile import BEGINNING
from papertide.core.records.unread import UnreadWork, UnreadWorks
from papertide.core.text import counted, short_title, tidy, title_key
from papertide.graph.citation_links import id_of_cited, papers_or_works
from papertide.store import papers, references
from papertide.store.holdings import telling_title


class Acquaintance:
    """What a reader has of a paper or a work, under whichever of its names."""

    def __init__(self, log: EventLog) -> None:
        items = reading_list.items(log.home, log)
        brought = log.home.papers(holdings.brought_ids(log))
        self.library = brought | {item.paper.id: item.paper for item in items}
        self._saved = _names_of(item.paper for item in items if item.state == "unread")
        self._had = _names_of(self.library.values())
        # What they brought is taken as read, unless they have put it on their list to read.
        self._settled = self._had - self._saved
        verdicts = log.verdicts(BEGINNING)
        self._settled |= {id for id, verdict in verdicts.items() if verdict == "rejected"}
        for event in log.events():
            self._settled.update(event.known if isinstance(event, Feedback) else ())

    def has(self, paper: Paper) -> bool:
        return not self._had.isdisjoint(_names_of([paper]))

    def has_saved(self, paper: Paper) -> bool:
        return not self._saved.isdisjoint(_names_of([paper]))

    def is_done_with(self, paper: Paper) -> bool:
        """Whether they have brought it, read it, rejected it or said that they know it."""
        return not self._settled.isdisjoint(_names_of([paper]))


def most_cited(log: EventLog, limit: int) -> UnreadWorks:
    """Among works that the library cites equally often, those that the store cites most lead."""
    if not 1 <= limit <= MOST_RESULTS:
        raise InputError(f"The limit must be from 1 to {MOST_RESULTS}.")
    own = Acquaintance(log)
    known = LibraryReferences(log.home, own.library)
    citing = defaultdict(list)
    for id, cited in sorted(known.lists.items()):
        for work in cited:
            citing[work].append(own.library[id])
    found: list[UnreadWork] = []
    with log.home.database.reading() as connection:
        times = references.times_cited(connection, citing)
        order = sorted(citing, key=lambda id: (-len(citing[id]), -times.get(id, 0), id))
        while order and len(found) <= limit:
            batch, order = order[: 2 * limit], order[2 * limit :]
            named = papers_or_works(connection, batch)
            found += [
                UnreadWork(paper, tuple(citing[id]), own.has_saved(paper))
                for id in batch
                if (paper := named.get(id)) and not own.is_done_with(paper)
            ]
    return UnreadWorks(
        works=tuple(found[:limit]),
        has_more=len(found) > limit,
        papers=len(own.library),
        with_references=len(known.lists),
        can_fetch=bool(known.fetchable or known.unnamed),
        note=_note(len(own.library), known, is_empty=not found),
    )


def fetch_more(log: EventLog) -> list[str]:
    return fetch_references(log.home, Acquaintance(log).library)


def mark_known(log: EventLog, typed: str) -> tuple[str, ...]:
    """It leaves the list, and teaches the profile nothing."""
    paper = _work_named(log.home, typed)
    title = f"“{short_title(paper.title)}”"
    if Acquaintance(log).is_done_with(paper):
        return (f"Nothing changed, since {title} was not among your unread works",)
    changes = (f"Marked {title} as known",)
    log.record(Feedback(known=tuple(sorted(_names_of([paper]))), changes=changes))
    return changes


def save(log: EventLog, typed: str) -> tuple[str, ...]:
    """Put it in the reading list. No other paper counts as skipped."""
    paper = _work_named(log.home, typed)
    if paper.source == CITED_ONLY:
        paper = _stored_for(log.home, paper)
    return feedback.judge(log, paper, "selected", in_view={})


def cited_work(home: Home, typed: str, otherwise: NotFoundError) -> Paper:
    """For an id that names no paper which can be had."""
    with home.database.reading() as connection:
        if id := id_of_cited(connection, typed):
            return papers_or_works(connection, [id])[id]
    raise otherwise


def _work_named(home: Home, typed: str) -> Paper:
    with suppress(NotFoundError):
        return home.stored_paper(typed)
    unknown = NotFoundError(f"No stored paper or cited work has the id {tidy(typed)[:80]!r}.")
    return cited_work(home, typed, unknown)


def _stored_for(home: Home, work: Paper) -> Paper:
    """Its service's record or, if that cannot be had, what its references say."""
    described = replace(work, source="library")
    if work.link:
        return (fetch.find_papers(home, [work.id])[0] or home.keep([described]))[0]
    # Nothing shows that it is published, and it may be known only from a private manuscript.
    private = replace(described, id=title_id(f"{work.title} {home.viewer}"))
    with home.database.writing() as connection:
        papers.add_private(connection, [private], home.viewer)
    return private


def _names_of(found: Iterable[Paper]) -> set[str]:
    """A work may gain an arXiv id or a paper, and a reader's own copy has yet another id."""
    names = set()
    for paper in found:
        title = telling_title(paper.title)
        names |= {paper.id, paper.doi, title or _short_name(paper)}
    return names - {""}


def _short_name(paper: Paper) -> str:
    return f"{title_key(paper.title)}:{family_names(paper)[0]}" if paper.authors else ""


def _note(size: int, known: LibraryReferences, *, is_empty: bool) -> str:
    if not size:
        return "Your library is empty. It holds the papers that you bring, select or read."
    said = [f"The references of {len(known.lists):,} of your {counted(size, 'paper')} are known."]
    if known.unnamed:
        works = counted(len(known.unnamed), "work")
        said.append(f"The list leaves out {works} that only OpenAlex's ids name so far.")
    elif is_empty and known.lists:
        said.append("You have read or marked every work that they name.")
    if lacking := size - len(known.lists) - len(known.fetchable):
        said.append(f"For {lacking:,} without an arXiv id or a DOI, only a PDF can give them.")
    return " ".join(said)
