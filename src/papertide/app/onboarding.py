"""A reader's first profile: made from what they bring, or imported from another home."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from papertide.app import catalogues, fetch, own_papers, subscriptions
from papertide.app.feed_lists import take_feeds
from papertide.app.full_text import paper_from_file
from papertide.app.home import Home
from papertide.core.categories import known_category
from papertide.core.errors import InputError, PapertideError
from papertide.core.files import read_text, typed_path
from papertide.core.records.base import Record, first_fault
from papertide.core.records.digest import Entry
from papertide.core.records.paper import Paper, has_public_id
from papertide.core.records.profile import Direction, Profile
from papertide.core.records.subscription import Subscription, each_once
from papertide.core.rows import parse_user_json
from papertide.core.text import counted, tidy
from papertide.nlp.embedding import Affinity
from papertide.nlp.multilingual import MultilingualModel
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.recommend.profile.alerts import outlets_of
from papertide.recommend.profile.categories import suggest_categories
from papertide.recommend.profile.coldstart import StartSource, cold_start, combine
from papertide.recommend.profile.edits import checked_feed, checked_profile
from papertide.recommend.profile.languages import DescriptionReader
from papertide.recommend.profile.sampling import FIRST_SEEDS, spread
from papertide.sources.libraries import read_library
from papertide.sources.opml import is_opml
from papertide.sources.pages import read_page
from papertide.store import papers, privacy
from papertide.store.graph import writing

LONGEST_DESCRIPTION = 20_000


@dataclass(frozen=True, slots=True)
class StartInputs:
    """What a new reader brings."""

    about: str = ""
    categories: Sequence[str] = ()
    feeds: Sequence[str] = ()
    papers: Sequence[str] = ()
    libraries: Sequence[Path] = ()
    pdfs: Sequence[Path] = ()
    pages: Sequence[str] = ()
    journals: Sequence[str] = ()
    author: str = ""
    sources: Sequence[StartSource] = ()
    """What has been read already."""


def first_profile(
    home: Home, inputs: StartInputs, *, is_added: bool = False
) -> tuple[Profile, list[Paper]]:
    """The profile, and the papers of a large library that it has yet to learn from.

    Everything is read before anything is kept, so a mistyped path leaves no half a profile.
    One that `is_added` to another may hold feeds alone.
    """
    inputs = _with_listed_feeds(home, inputs)
    categories = [known_category(code) for code in _split(inputs.categories)]
    feeds = tuple(map(checked_feed, inputs.feeds))
    if is_added and feeds and not any(astuple(replace(inputs, feeds=()))):
        if not (feeds := subscriptions.feeds_that_work(home, feeds)):
            raise InputError("No feed was added.")
        return Profile(feeds=feeds), []
    for path in (*inputs.libraries, *inputs.pdfs):
        if not path.exists():
            raise InputError(f"Cannot read {path}: there is no such file.")
    sources = list(inputs.sources)
    problems: list[str] = []
    selves = own_papers.identify(home, inputs.author)
    for read in _source_readers(home, inputs, selves, problems):
        try:
            sources.append(read())
        except PapertideError as error:
            problems.append(str(error))
    sources = [_with_interests(home, source, problems) for source in sources]
    if problems and not any(source.text.strip() or source.papers for source in sources):
        raise InputError(" ".join(problems))
    for problem in problems:
        home.progress.notice(f"Left out: {problem}")
    feeds = subscriptions.feeds_that_work(home, feeds)
    (sources, rest), about = _within_limit(home, sources), tidy(inputs.about)
    profile = cold_start(sources, home.embeddings, about)
    # Embedded now, so that the first digest is as quick as any other.
    home.embeddings.vectors([paper.text for paper in home.papers(profile.paper_ids()).values()])
    fields = [field for one in sources if one.interests for field in one.interests.fields]
    journals = catalogues.journals_found(home, inputs.journals)
    followed, alerts = (
        (categories, []) if categories else to_follow(home, profile.directions, fields)
    )
    if not (followed or feeds or journals or alerts):
        home.progress.notice(
            "No category fits this, so nothing will be fetched. `papertide categories` lists them; "
            "`papertide profile add` takes a category, a journal, an alert or a feed."
        )
    profile = profile.replace(
        categories=tuple(dict.fromkeys(followed)),
        categories_chosen=bool(categories),
        feeds=feeds,
        subscriptions=each_once([*journals, *alerts, *selves]),
        authors=own_papers.without_selves(profile.authors, selves),
    )
    return profile, rest


def to_follow(
    home: Home, directions: Sequence[Direction], fields: Sequence[str] = ()
) -> tuple[list[str], list[Subscription]]:
    """The categories and the alerts that bring papers on these directions."""
    outlets = outlets_of(directions, fields, home.embeddings)
    listed = [one for one, outlet in outlets.items() if outlet != "journals" or one.categories]
    categories = suggest_categories(listed, home.embeddings, fields)
    return categories, catalogues.proposed(home, outlets, fields)


def added_to(home: Home, old: Profile, new: Profile) -> Profile:
    """The old profile with the directions of a second cold start. It loses nothing it learned."""
    papers = home.papers(old.paper_ids() | new.paper_ids())
    return combine(old, new, Affinity(papers, home.embeddings))


def _with_listed_feeds(home: Home, inputs: StartInputs) -> StartInputs:
    """An OPML file, given as a library or as a feed, stands for the feeds that it lists."""
    paths = {feed: typed_path(feed) for feed in inputs.feeds if "://" not in feed}
    files = {feed: path for feed, path in paths.items() if is_opml(path)}
    listed, libraries = take_feeds([*files.values(), *inputs.libraries], home.progress.notice)
    typed = [feed for feed in inputs.feeds if feed not in files]
    return replace(inputs, feeds=list(dict.fromkeys(typed + listed)), libraries=libraries)


def _split(lists: Sequence[str]) -> list[str]:
    """The codes or ids in texts that separate them by commas, semicolons or spaces."""
    codes = []
    for piece in ",".join(lists).replace(";", ",").split(","):
        # Only a subject's name, as in "biorxiv:cell biology", holds a space.
        is_subject = ":" in piece and "/" not in piece and "." not in piece
        codes += [piece] if is_subject else piece.split()
    return codes


def _source_readers(
    home: Home, inputs: StartInputs, selves: Sequence[Subscription], problems: list[str]
) -> Iterator[Callable[[], StartSource]]:
    def given_papers() -> StartSource:
        found, missing = fetch.find_papers(home, _split(inputs.papers))
        problems.extend(missing)
        return StartSource("the ids you gave", papers=found)

    # An argument that was typed in another encoding holds lone surrogates.
    yield partial(StartSource, "your description", inputs.about.encode(errors="replace").decode())
    yield given_papers
    yield from (partial(_own, home, author) for author in selves)
    yield from (partial(_pdf, home, path) for path in inputs.pdfs)
    yield from (partial(_page, home, location) for location in inputs.pages)
    yield from (partial(_library, home, path) for path in inputs.libraries)


def _with_interests(home: Home, source: StartSource, problems: list[str]) -> StartSource:
    """With its text read, or else without it."""
    if len(source.text) > LONGEST_DESCRIPTION:
        raise InputError(f"A description has at most {LONGEST_DESCRIPTION:,} characters.")
    if not source.text.strip():
        return source
    chosen = home.settings.embedder
    is_allowed = chosen.enabled and chosen.multilingual
    multilingual = MultilingualModel(chosen.multilingual, home.progress) if is_allowed else None
    reader = DescriptionReader(home.embeddings, home.language_model, multilingual, home.progress)
    try:
        return replace(source, interests=reader.read(source.text, source.origin))
    except InputError as error:
        problems.append(str(error))
        return replace(source, text="")


def _own(home: Home, author: Subscription) -> StartSource:
    return StartSource("your own work", papers=own_papers.seeds_of(home, author))


def _pdf(home: Home, path: Path) -> StartSource:
    return StartSource(tidy(path.name), papers=[paper_from_file(home, path)])


def _page(home: Home, location: str) -> StartSource:
    page = read_page(home.http, location)
    return StartSource("your page", page.interests, home.keep(page.papers), page.institutions)


def _library(home: Home, path: Path) -> StartSource:
    export = read_library(path)
    bare = sum(not paper.abstract for paper in export.papers)
    told = [f"{path.name}: used {counted(len(export.papers), 'entry', 'entries')}"]
    if bare:
        told.append(f"{bare:,} by title alone")
    told += [f"left out {count:,} {cause}" for cause, count in export.left_out.items()]
    home.progress.notice("; ".join([*told, *export.remarks]) + ".")
    newest = sorted(export.papers, key=lambda paper: paper.date or dt.date.min, reverse=True)
    return StartSource(tidy(path.name), papers=home.keep(newest))


def _within_limit(
    home: Home, sources: Sequence[StartSource]
) -> tuple[list[StartSource], list[Paper]]:
    """The sources with some of their papers, and the rest. Small ones keep all of theirs."""
    kept, left = list(sources), FIRST_SEEDS
    by_size = sorted(range(len(sources)), key=lambda place: len(sources[place].papers))
    for done, place in enumerate(by_size):
        chosen = spread(sources[place].papers, left // (len(sources) - done))
        kept[place], left = replace(sources[place], papers=chosen), left - len(chosen)
    first = {paper.id for source in kept for paper in source.papers}
    rest = {one.id: one for source in sources for one in source.papers if one.id not in first}
    if rest:
        home.progress.notice(
            f"The profile starts from {len(first)} of these papers, so that the first digest comes "
            f"quickly. The other {len(rest):,} are in your library too, and it learns from them "
            "afterwards."
        )
    return kept, list(rest.values())


class ProfileFile(Record):
    format: Literal["papertide-profile-1"] = "papertide-profile-1"
    profile: Profile
    papers: tuple[Paper, ...] = ()


def export_profile(home: Home, profile: Profile) -> str:
    found = home.papers(profile.paper_ids())
    file = ProfileFile(profile=profile, papers=tuple(found[id] for id in sorted(found)))
    return file.model_dump_json(indent=2) + "\n"


def import_profile(home: Home, path: Path, reader: str) -> Profile:
    if not (text := read_text(path)).strip():
        raise InputError(f"{path} is empty.")
    try:
        file = ProfileFile.model_validate(parse_user_json(text))
    except ValidationError as error:
        raise InputError(f"{path} is not an exported profile: {first_fault(error)}.") from error
    except InputError as error:
        raise InputError(f"{path} is not an exported profile: {error}.") from error
    try:
        profile = checked_profile(file.profile)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    brought = list(map(_printable, file.papers))
    with home.seen_by(None).database.writing() as connection:
        papers.add_private(connection, list(filter(_is_manuscript, brought)), reader)
        # The profile refers to its papers by these very ids, so they are not merged with others.
        papers.put(connection, brought, by_id_only=True)
        private = privacy.private_ids(connection).intersection(paper.id for paper in brought)
        privacy.give_papers(connection, private, reader)
        writing.merge_again(connection, private)
    with home.seen_by(reader).database.reading() as connection:
        wanted = file.profile.paper_ids()
        if absent := wanted - set(papers.get(connection, wanted)):
            raise InputError(
                f"{path} refers to papers that it does not hold, such as {min(absent)}."
            )
    return profile


def _is_manuscript(paper: Paper) -> bool:
    """An entry of a library has a year. What was read from a file has no date."""
    return paper.source == "library" and paper.date is None and not has_public_id(paper)


def _printable(paper: Paper) -> Paper:
    """A file from elsewhere may describe a paper, but not outrank what a source says of it."""
    return Paper(
        paper.id,
        tidy(paper.title),
        tidy(paper.abstract),
        tuple(map(tidy, paper.authors)),
        tuple(map(tidy, paper.categories)),
        paper.date,
        source="library",
    )


def picks_in(answer: str, offered: Sequence[Entry], profile: Profile) -> tuple[str, ...] | None:
    """The ids that an answer such as "1 3 5-7" picks. None if it says anything else."""
    reply, asked, unclear = read_reply(answer, Scene([entry.paper for entry in offered], profile))
    return None if asked or unclear or reply.edits else reply.selected
