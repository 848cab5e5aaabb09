"""The files that a reader brings: which paper each belongs to, who sees it, and its removal."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from papertide import app, sources
from papertide.app import fetch
from papertide.app.home import Home
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.records.document import Document
from papertide.core.records.graph import Version
from papertide.core.records.paper import Paper, aliases, arxiv_reference, may_merge, title_id
from papertide.core.text import short_title, title_key
from papertide.graph.figure_images import forget_pdf
from papertide.graph.graph_view import GraphView
from papertide.graph.identity import arxiv_name, described, is_text_of
from papertide.graph.linking import link_pending
from papertide.graph.versions import best_texts, owners_of
from papertide.graph.works.merging import merge_all
from papertide.store import papers, privacy, readers
from papertide.store.database import Connection, touching
from papertide.store.graph import authors, queries, writing


@dataclass(frozen=True, slots=True)
class Filing:
    """Where a file's text goes."""

    paper: Paper
    is_published: bool = False
    """Whether the file shows that it is the published text, which all readers may then see."""
    number: int | None = None


def file_under(
    home: Home, path: Path, document: Document, *, meant: Paper | None = None, url: str = ""
) -> Filing:
    """Find or store the paper of a file. If that is not the one that is `meant`: InputError."""
    published = next(_as_published(home, path, document), None)
    if meant and not (published and _stored(home, published.paper) == meant):
        is_another = published and not may_merge(meant, published.paper)
        if is_another or not is_text_of(meant, document):
            title = short_title(document.title or path.name)
            raise InputError(
                f"That file is not this paper but “{title}”, so it was not added. "
                "It can be read as a paper of its own."
            )
        return replace(published, paper=meant) if published else Filing(meant)
    if published:
        return published
    paper, name = replace(described(path, document), url=url), arxiv_name(path)
    if name and (named := _record(home, name.id)):
        if is_text_of(named, document):
            return Filing(named)
        home.progress.notice(
            f"Despite its name, {path.name} has neither the title nor the abstract of {name.id}."
        )
    return Filing(_stored_or_private(home, paper, document))


def remove_text(home: Home, name: str) -> str:
    """Delete a version, or the text that a paper's page shows, with the reports on it."""
    node = GraphView(home).node(name)
    with home.database.reading() as connection:
        reader = readers.names(connection).get(home.viewer, 0)
        report = readers.get_report(connection, reader, node.id)
        shown = queries.get(connection, Version, report.version) if report else None
        best = best_texts(connection, [node.id]).get(node.id)
    version = node if isinstance(node, Version) else shown or best
    if version is None or version.paper_id is None:
        raise NotFoundError(f"{node.id} has no full text that could be removed.")
    with home.database.writing() as connection:
        _remove(home, connection, version)
        readers.drop_reports(connection, version.paper_id, version.id)
        left = best_texts(connection, [version.paper_id]).get(version.paper_id)
    link_pending(home.database, home.progress)
    now = f"Its text is now {in_words(left)}" if left else "It has no full text now"
    return f"Removed {in_words(version)} from {version.paper_id}, with the reports on it. {now}"


def remove_private(home: Home, connection: Connection, reader: str) -> None:
    """Delete all that is private to a reader who has just been deleted, and to no other."""
    writing.merge_again(connection, privacy.papers_of(connection, reader))
    own = privacy.take_papers(connection, reader)
    texts = [
        *queries.find(connection, Version, id=privacy.texts_of(connection, reader)),
        *queries.find(connection, Version, paper_id=own),
    ]
    for version in texts:
        _remove(home, connection, version)
    papers.remove_private(connection, own)
    merge_all(connection)
    _unindex(home, connection, own | {version.paper_id or "" for version in texts})


def unindex_private_texts(home: Home, connection: Connection) -> None:
    """Before a new reader can search. The index may hold the texts of one who was alone."""
    _unindex(home, connection, set(owners_of(connection, privacy.text_ids(connection)).values()))


def in_words(version: Version) -> str:
    kind = {"pdf": "the PDF", "jats": "the XML"}.get(version.format, "the LaTeX")
    return f"{kind} of version {version.number}" if version.number else kind


def _as_published(home: Home, path: Path, document: Document) -> Iterator[Filing]:
    """By arXiv's stamp; by a DOI that is this paper's; or as a download from arXiv."""
    if stamp := arxiv_reference(document.stamp):
        yield Filing(_record(home, stamp[0]) or described(path, document, stamp[0]), True, stamp[1])
    # A first page may also print the DOI of the proceedings, of a data set or of a template.
    for doi in document.dois:
        paper = _stored(home, Paper(doi, "")) or _registered(home, doi)
        if paper and _is_about(paper, document):
            yield Filing(replace(paper, abstract=paper.abstract or document.abstract), True)
    if (name := arxiv_name(path)) and name.is_whole:
        paper = _record(home, name.id)
        if paper and is_text_of(paper, document):
            yield Filing(paper, True, name.number)
        elif paper is None and document.format == "latex":  # Only PDFs get a stamp.
            yield Filing(described(path, document, name.id), True, name.number)


def _is_about(paper: Paper, document: Document) -> bool:
    """A registry may leave out a subtitle, and a page may set it so that it is not read."""
    shorter, longer = sorted(map(title_key, (paper.title, document.title)), key=len)
    return is_text_of(paper, document) or (len(shorter) > 15 and longer.startswith(shorter))


def _record(home: Home, id: str) -> Paper | None:
    """From the store, or else from the paper's own service."""
    return next(iter(fetch.find_papers(home, [id])[0]), None)


def _registered(home: Home, doi: str) -> Paper | None:
    try:
        return None if home.settings.offline else sources.crossref.look_up(home.impatient_http, doi)
    except ServiceError as error:
        home.progress.notice(f"The file's DOI could not be looked up. {error}")
        return None


def _stored(home: Home, paper: Paper) -> Paper | None:
    for name in aliases(paper):
        with suppress(NotFoundError):
            return home.stored_paper(name)
    return None


def _stored_or_private(home: Home, paper: Paper, document: Document) -> Paper:
    """Two readers' manuscripts stay apart, even under one title."""
    own = replace(paper, id=title_id(f"{paper.id} {home.viewer}"))
    found = home.papers([own.id]).get(own.id) or _stored(home, paper)
    with home.database.writing() as connection:
        if found and found.id not in privacy.private_ids(connection):
            return found
        # A profile learns little from a title, so the first words stand in for a missing abstract.
        own = replace(own, id=(found or own).id, abstract=own.abstract or document.opening)
        papers.put_private(connection, own, home.viewer)
    return own


def _unindex(home: Home, connection: Connection, ids: Collection[str]) -> None:
    """At once, since a quick search reads the index as it stands. The next full one mends it."""
    if ids:
        with touching(connection, ids):
            app.search.drop_from_index(home, list(ids))


def _remove(home: Home, connection: Connection, version: Version) -> None:
    with touching(connection, [version.paper_id or ""]):
        writing.remove(connection, Version, id=version.id)
    authors.remove_lone(connection, version.paper_id or "")
    forget_pdf(home, version)
