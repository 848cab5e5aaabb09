"""What the papers of a reader's library cite, and fetching the lists that are missing."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from papertide.app.home import Home
from papertide.core.errors import ServiceError
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.text import counted, stable_hash
from papertide.graph.ingest.bulk import ingest
from papertide.graph.linking import link_pending
from papertide.sources.openalex.citations import dois_of, works_of
from papertide.sources.openalex.client import MOST_ALTERNATIVES, OpenAlex
from papertide.store import catalogue, privacy, references

_PAPERS_A_REQUEST = 25
"""Each may have two DOIs."""
_MOST_LOOKED_UP, _MOST_NAMED, _MOST_TEXTS = 2_500, 300, 50
"""In one run. They keep it to a tenth of OpenAlex's daily budget, and to some minutes."""


class LibraryReferences:
    """A paper's list is that of its text, or else OpenAlex's."""

    def __init__(self, home: Home, library: Mapping[str, Paper]) -> None:
        link_pending(home.database, home.progress)
        with home.database.reading() as connection:
            self.lists = references.lists_of(connection, library)
            links = catalogue.links_of(connection, library.keys() - self.lists)
            cited = Counter(work for one in links for work in set(one.cites))
            named = catalogue.papers_of(connection, cited)
            private = privacy.private_ids(connection)
        for id, works in catalogue.lists_of(links, named).items():
            if works:
                self.lists[id] = works - {id} - (cited.keys() - named)
        self.unnamed = [work for work, _ in cited.most_common() if work not in named]
        """OpenAlex's ids of works that are not stored, the most cited first."""
        self.fetchable = [
            paper
            for id, paper in library.items()
            if id not in self.lists and id not in private and dois_of(paper)
        ]


def fetch_references(home: Home, library: Mapping[str, Paper]) -> list[str]:
    """From OpenAlex, and then from the texts on arXiv. Says what that changed."""
    if home.settings.offline:
        raise ServiceError("Papertide is set to offline, so it cannot fetch references.")
    home.http.forget_outages()
    before, failures = LibraryReferences(home, library), []
    unnamed = before.unnamed
    try:
        _ask_for_lists(home, _in_turn(home, before.fetchable)[:_MOST_LOOKED_UP])
        unnamed = LibraryReferences(home, library).unnamed
        _ask_for_works(home, unnamed[:_MOST_NAMED])
    except ServiceError as error:
        failures.append(str(error))
    left = _in_turn(home, LibraryReferences(home, library).fetchable)
    on_arxiv = [paper.id for paper in left if arxiv_id(paper.id) == paper.id]
    if on_arxiv:
        failures.append(ingest(home, on_arxiv[:_MOST_TEXTS], {"skip_scholar": True}).stopped)
    after = LibraryReferences(home, library)
    gained, failure = len(after.lists) - len(before.lists), " ".join(filter(None, failures))
    if failure and after.lists == before.lists:
        raise ServiceError(failure)
    if failure:
        home.progress.notice(failure)
    said = [f"Fetched the references of {counted(gained, 'paper')}"]
    if named := len(set(unnamed).difference(after.unnamed)):
        said.append(f"Looked up {counted(named, 'cited work')}")
    if waiting := len(on_arxiv[_MOST_TEXTS:]):
        said.append(f"Fetch again for the texts of {waiting:,} more")
    return said


def _in_turn(home: Home, papers: Collection[Paper]) -> list[Paper]:
    """In another order each time, so that those which cannot be had do not hold up the rest."""
    now = home.now()
    return sorted(papers, key=lambda paper: stable_hash(now, paper.id))


def _ask_for_lists(home: Home, papers: Sequence[Paper]) -> None:
    client, starts = OpenAlex(home.http), range(0, len(papers), _PAPERS_A_REQUEST)
    for start in home.progress.track(starts, "Asking OpenAlex for references", len(starts)):
        found = works_of(client, papers[start : start + _PAPERS_A_REQUEST])
        links = [work.links(paper.id) for paper, work in found]
        with home.database.writing() as connection:
            catalogue.put_links(connection, links, home.now().date())


def _ask_for_works(home: Home, ids: Sequence[str]) -> None:
    client, starts = OpenAlex(home.http), range(0, len(ids), MOST_ALTERNATIVES)
    for start in home.progress.track(starts, "Asking OpenAlex for cited works", len(starts)):
        for page in client.works({"openalex": "|".join(ids[start : start + MOST_ALTERNATIVES])}):
            kept = home.keep(page.papers)
            links = [work.links(paper.id) for work, paper in zip(page.works, kept, strict=True)]
            with home.database.writing() as connection:
                catalogue.put_links(connection, links, home.now().date())
