"""Making a digest: ranking its candidates, and keeping and explaining the list."""

import dataclasses
import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from papertide import app
from papertide.app import inbox, subscriptions
from papertide.app.candidates import Candidates, gather_candidates, unpruned, with_upvotes
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.config import DigestSettings
from papertide.core.errors import InputError, ModelError, NotFoundError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.digest import (
    CITING,
    FURTHER,
    LATE,
    MORE,
    Arm,
    Digest,
    DigestInputs,
    Entry,
    GraphFacts,
)
from papertide.core.records.graph import Submission
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.records.profile import LARGEST_DIGEST, Profile, without_lapsed
from papertide.core.text import counted
from papertide.graph.facts import facts_about
from papertide.graph.ingest.bulk import ingest
from papertide.nlp.llm import LanguageModel, UnavailableModelError
from papertide.recommend.ranking.features import (
    CandidateFeatures,
)
from papertide.recommend.ranking.rank import Ranking, rank
from papertide.recommend.ranking.reasons import PAPERS_PER_REQUEST, can_be_reworded, reword
from papertide.store import holdings, papers, readers
from papertide.store.graph import queries

_LARGE_POOL = 5_000
_MOST_CITING = 10
"""Beyond the places that the ranking gives them. The others wait for the next digests."""
_LONGEST_CATCH_UP = 5
"""After an absence, a list has at most so many times its usual places."""


@dataclass(frozen=True, slots=True)
class RankedList:
    """A digest's entries, with what they were ranked by."""

    entries: Sequence[Entry]
    profile: Profile
    settings: DigestSettings
    facts: dict[str, GraphFacts] = field(default_factory=dict)
    arm: Arm | None = None


def check_before_ranking(home: Home, profile: Profile, candidates: Candidates) -> None:
    """Refuse a profile that asks for nothing, and warn of a long wait."""
    if not (profile.subjects or profile.must_read or profile.topics):
        raise InputError("Your profile has no direction left. Add one with `papertide init`.")
    if len(candidates.papers) > _LARGE_POOL:
        count = counted(len(candidates.papers), "paper")
        home.progress.notice(f"Ranking {count} since {candidates.first_date}.")


def rank_candidates(
    home: Home, profile: Profile, candidates: Candidates, *, cut: bool = True
) -> RankedList:
    """Rank, fetch the texts and references of the best, and rank again if any are new.

    Without the `cut`, the list has its usual size and order, whatever the days hold.
    """
    days = candidates.days if cut else 1
    pool, settings = candidates.features(), settings_for(home, profile, days)

    def ranked() -> Ranking:
        facts = _graph_facts(home, profile, candidates)
        return rank_pool(home, profile, pool, settings, facts, cut=cut, days=days)

    ranking = ranked()
    best = ranking.contenders()
    has_texts = _fetch_full_texts(home, best[: settings.full_text])
    if _fetch_links(home, profile, best, candidates.covered.day) or has_texts:
        ranking = ranked()
    if left_out := ranking.must_reads_left_out():
        home.progress.notice(f"Your must-read rules match {left_out} more than the list holds.")
    entries = _by_interest(ranking.entries()) if days > 1 else ranking.entries()
    citing = _numbered(_citing_entries(ranking, candidates), len(entries) + 1)
    entries = _with_reviews(home, [*entries, *citing], candidates.covered.day)
    return RankedList(entries, profile, settings, ranking.facts)


def _with_reviews(home: Home, entries: list[Entry], day: dt.date) -> list[Entry]:
    """Most lists have no reviewed paper, and so need not load what reads reviews."""
    with home.database.reading() as connection:
        ids = [entry.paper.id for entry in entries]
        reviewed = queries.holders(connection, Submission, "paper_id", ids)
    return [
        app.reviews.with_reviews(home, entry, day) if entry.paper.id in reviewed else entry
        for entry in entries
    ]


def _citing_entries(ranking: Ranking, candidates: Candidates) -> list[Entry]:
    """The best of the papers that cite the reader's, among those that earned no place."""
    if not (left := candidates.cites_own.keys() - {id for id, _, _ in ranking.outline()}):
        return []
    scored = sorted(ranking.as_shown(sorted(left)).outline(), key=lambda one: -one[1])
    best = ranking.as_shown([id for id, _, _ in scored[:_MOST_CITING]])
    return [entry.replace(group=CITING) for entry in best.entries()]


def settings_for(home: Home, profile: Profile, days: int = 1) -> DigestSettings:
    """The home's settings, with this reader's size. Each further day adds half as many places."""
    usual = profile.digest_size or home.settings.digest.size
    size = min(usual * (days + 1) // 2, usual * _LONGEST_CATCH_UP, LARGEST_DIGEST)
    return home.settings.digest.model_copy(update={"size": size})


def _by_interest(entries: Sequence[Entry]) -> list[Entry]:
    """Under headings, in the order of each heading's best paper, and numbered anew."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        heading = "Exploring" if entry.exploring else entry.direction or "Other papers"
        heading = "Must read" if entry.tier == "must_read" else heading
        groups.setdefault(heading, []).append(entry.replace(group=heading))
    return _numbered([entry for members in groups.values() for entry in members], 1)


def _numbered(entries: Sequence[Entry], first: int) -> list[Entry]:
    return [entry.replace(rank=number) for number, entry in enumerate(entries, first)]


def rank_pool(
    home: Home,
    profile: Profile,
    pool: CandidateFeatures,
    settings: DigestSettings | None = None,
    facts: Mapping[str, GraphFacts] | None = None,
    *,
    cut: bool = True,
    days: int = 1,
) -> Ranking:
    """The pure ranker, given the reader's papers from the store and the home's embedder."""
    papers, settings = home.papers(profile.paper_ids()), settings or settings_for(home, profile)
    return rank(profile, papers, pool, home.embeddings, settings, facts, cut=cut, days=days)


def with_llm_reasons(home: Home, ranked: RankedList) -> RankedList:
    if home.language_model is None:
        return ranked
    entries = reworded(home.language_model, ranked.profile, list(ranked.entries), home.progress)
    return dataclasses.replace(ranked, entries=entries)


def reworded(
    model: LanguageModel, profile: Profile, entries: list[Entry], progress: Progress = SILENT
) -> list[Entry]:
    """An entry keeps its plain reason unless the model's is founded on its paper and profile."""
    wanted = list(filter(can_be_reworded, entries))
    starts = range(0, len(wanted), PAPERS_PER_REQUEST)
    worded: dict[str, Entry] = {}
    cause = f"What {model.name} wrote for them did not pass the checks."
    for start in progress.track(starts, "Wording reasons", len(starts)):
        try:
            batch = wanted[start : start + PAPERS_PER_REQUEST]
            worded |= {entry.paper.id: entry for entry in reword(model, profile, batch)}
        except ModelError as error:
            cause = str(error)
            if isinstance(error, UnavailableModelError):
                break
    if plain := len(wanted) - len(worded):
        progress.notice(f"Plain reasons for {plain} of {len(wanted)} papers. {cause}")
    return [worded.get(entry.paper.id, entry) for entry in entries]


def store(
    home: Home,
    reader_id: int,
    candidates: Candidates,
    ranked: RankedList,
    *,
    replace: bool,
    fetch_failed: bool = False,
    lapsed: tuple[str, ...] = (),
    citing: tuple[str, ...] = (),
) -> Digest:
    """Keep the list as that day's digest, with all that it takes to explain any candidate later."""
    digest = Digest(
        date=candidates.covered.day,
        first_date=candidates.first_date,
        considered=len(candidates.papers),
        entries=tuple(ranked.entries),
        model=home.embeddings.model,
        arm=ranked.arm,
        fetch_failed=fetch_failed,
        lapsed=lapsed,
        citing=citing,
    )
    inputs = DigestInputs(
        profile=ranked.profile,
        pool=tuple(paper.id for paper in candidates.papers),
        background=tuple(paper.id for paper in candidates.background),
        size=ranked.settings.size,
        explore=ranked.settings.explore,
        facts=ranked.facts,
        upvotes=candidates.upvotes,
        cut=ranked.arm is None,
        days=1 if ranked.arm else candidates.days,
    )
    with home.database.writing() as connection:
        # If another process made this day's list meanwhile, that one stands.
        if not replace and (other := readers.get_digest(connection, reader_id, digest.date)):
            return other
        readers.put_digest(connection, reader_id, digest, inputs, candidates.covered, home.now())
    return digest


def store_late(
    home: Home, reader_id: int, digest: Digest, candidates: Candidates, ranked: RankedList
) -> Digest:
    """Add the list of the papers that arrived late to a stored digest. Its numbers stay."""
    earlier = set(digest.ids())
    late = [entry for entry in ranked.entries if entry.paper.id not in earlier]
    late = [entry.replace(group=LATE) for entry in late] if earlier else late
    with home.database.writing() as connection:
        current = readers.get_digest(connection, reader_id, digest.date) or digest
        if current.considered != digest.considered:  # Another process has added them meanwhile.
            return current
        inputs = readers.digest_inputs(connection, reader_id, digest.date)
        inputs = inputs.replace(
            pool=tuple(dict.fromkeys([*inputs.pool, *(paper.id for paper in candidates.papers)])),
            facts=inputs.facts | ranked.facts,
            upvotes=candidates.upvotes | inputs.upvotes,
        )
        longer = current.replace(
            first_date=min(digest.first_date, candidates.first_date),
            considered=len(inputs.pool),
            entries=(*current.entries, *_numbered(late, len(current.entries) + 1)),
            fetch_failed=digest.fetch_failed,
        )
        covered = readers.coverage_of(connection, reader_id, digest.date).joined(candidates.covered)
        readers.put_digest(connection, reader_id, longer, inputs, covered, home.now())
    return longer


def count_as_complete(home: Home, reader_id: int, day: dt.date) -> None:
    """Take back a digest's note that papers could not be fetched."""
    with home.database.writing() as connection:
        if digest := readers.get_digest(connection, reader_id, day):
            readers.extend_digest(connection, reader_id, digest.replace(fetch_failed=False))


def extend(home: Home, log: EventLog, digest: Digest) -> Digest:
    """Add the next papers to a stored digest, by the profile as it is now. Returns only those."""
    if digest.arm:
        raise InputError("In the pilot study every list has the same length, so there is no more.")
    profile, before = without_lapsed(log.profile(), digest.first_date), len(digest.entries)
    with home.database.reading() as connection:
        inputs = readers.digest_inputs(connection, log.reader_id, digest.date)
        shown = readers.days_shown(connection, log.reader_id, inputs.pool)
    count = settings_for(home, profile).size
    # The shown papers are ranked too, so that the next ones score as they would in a longer list.
    settings = home.settings.digest.model_copy(update={"size": before + count, "explore": 0})
    pool = _pool_of(home, inputs)
    ranking = rank_pool(home, profile, pool, settings, inputs.facts, days=inputs.days)
    entries = [
        entry.replace(group=MORE if is_near else FURTHER)
        for entry, is_near in ranking.following(shown, count)
    ]
    entries = _with_reviews(home, entries, digest.date)
    ranked = with_llm_reasons(home, RankedList(_numbered(entries, before + 1), profile, settings))
    with home.database.writing() as connection:
        # If another process changed this day's list meanwhile, that one stands.
        current = readers.get_digest(connection, log.reader_id, digest.date) or digest
        if current == digest:
            current = digest.replace(entries=(*digest.entries, *ranked.entries))
            readers.extend_digest(connection, log.reader_id, current)
    return current.replace(entries=current.entries[before:], after=before, lapsed=(), citing=())


def stored(home: Home, reader_id: int, day: dt.date) -> Digest | None:
    with home.database.reading() as connection:
        return readers.get_digest(connection, reader_id, day)


def preview(home: Home, reader_id: int, profile: Profile, count: int) -> list[Entry]:
    """The best of the papers that the next digest would consider. Nothing is kept."""
    candidates = gather_candidates(home, reader_id, inbox.latest_day(home), catch_up=True)
    candidates = with_upvotes(home, profile, candidates)
    settings, facts = DigestSettings(size=count, explore=0), _graph_facts(home, profile, candidates)
    return rank_pool(home, profile, candidates.features(), settings, facts, cut=False).entries()


def explain(home: Home, log: EventLog, paper: Paper) -> Entry:
    """The paper as its digest judged it, or as today's profile would if it had no digest."""
    with home.database.reading() as connection:
        listing = papers.listing_of(connection, paper.id)
        shown = readers.days_shown(connection, log.reader_id, [paper.id]).get(paper.id)
        digest = readers.get_digest(connection, log.reader_id, shown) if shown else None
        covering = (
            (covered.day, readers.digest_inputs(connection, log.reader_id, covered.day))
            for covered in readers.digest_coverage(connection, log.reader_id)
            if listing and inbox.may_cover(covered, listing)
        )
        found = next((pair for pair in covering if paper.id in pair[1].pool), None)
        is_held = holdings.among(connection, log.reader_id, [paper])
    if digest:
        return next(entry for entry in digest.entries if entry.paper.id == paper.id)
    if is_held and not found:
        raise NotFoundError(f"{paper.id} is in your library already, so no digest considers it.")
    if listing is None:
        cause = "was pruned, or never" if home.settings.keep_days else "was never"
        raise NotFoundError(f"{paper.id} {cause} among a day's new papers, so it has no score.")
    if found:
        day, inputs = found
        pool, made = _pool_of(home, inputs), stored(home, log.reader_id, day)
        settings = DigestSettings(size=inputs.size, explore=inputs.explore)
        ranking = rank_pool(
            home, inputs.profile, pool, settings, inputs.facts, cut=inputs.cut, days=inputs.days
        )
        ranking = ranking.as_shown(made.ids() if made else ())
    else:
        day = listing.day
        home.progress.notice(f"No digest has considered it; this is how {day} would rank now.")
        candidates = gather_candidates(home, log.reader_id, day, catch_up=False)
        profile = log.profile()
        pool = with_upvotes(home, profile, candidates).features()
        ranking = rank_pool(home, profile, pool, facts=_graph_facts(home, profile, candidates))
    entry = ranking.explain([candidate.id for candidate in pool.papers].index(paper.id))
    return _with_reviews(home, [entry], day)[0]


def _pool_of(home: Home, inputs: DigestInputs) -> CandidateFeatures:
    pool, background = unpruned(home, inputs.pool), unpruned(home, inputs.background)
    if gone := len(inputs.pool) + len(inputs.background) - len(pool) - len(background):
        home.progress.notice(
            f"{gone:,} of the papers that this digest compared were pruned, so ranks and scores "
            "are among the rest."
        )
    return CandidateFeatures(pool, background, inputs.upvotes, use_vocabulary=True)


def _graph_facts(home: Home, profile: Profile, candidates: Candidates) -> dict[str, GraphFacts]:
    ids = [paper.id for paper in candidates.papers]
    picks = {pick.paper for pick in profile.picks() if pick.is_strong}
    facts = facts_about(home.database, home.progress, ids, picks, candidates.covered.day)
    for id, own in candidates.cites_own.items():
        known = facts.get(id, GraphFacts())
        others = tuple(pick for pick in known.cites if all(pick != paper.id for paper in own))
        facts[id] = known.replace(cites=others, cites_own=tuple(paper.title for paper in own))
    return facts


def _fetch_links(home: Home, profile: Profile, papers: Sequence[Paper], day: dt.date) -> bool:
    chosen = home.settings.digest.openalex
    is_wanted = chosen == "always" or (chosen == "authors" and subscriptions.own_authors(profile))
    if not is_wanted or home.settings.offline:
        return False
    return app.references.fetch_links(home, profile, papers, day)


def _fetch_full_texts(home: Home, papers: Sequence[Paper]) -> bool:
    """Add those that are on arXiv to the graph, as they were announced. True if any is new."""
    wanted = [f"{paper.id}v1" for paper in papers if arxiv_id(paper.id) == paper.id]
    if not wanted or home.settings.offline:
        return False
    # Semantic Scholar's counts would be today's, which is after the digest's date.
    result = ingest(home, wanted, {"skip_scholar": True})
    if missing := len(wanted) - result.added - result.known:
        home.progress.notice(
            f"{result.stopped} Ranking {counted(missing, 'paper')} without full text.".strip()
        )
    return result.added > 0
