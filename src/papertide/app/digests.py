"""Ranking a digest's candidates with all that the store knows, and keeping and explaining the result."""

import datetime as dt
from collections.abc import Mapping, Sequence

from papertide.app import fetch, pilot
from papertide.app.candidates import Candidates, gather, latest_day, waiting
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.config import DigestSettings
from papertide.core.errors import InputError, ModelError, NotFoundError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.digest import Digest, DigestInputs, Entry, GraphFacts
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import counted
from papertide.nlp.llm import LanguageModel, UnavailableModelError
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import Ranking
from papertide.recommend.ranking.rank import rank as rank_pool
from papertide.recommend.ranking.reasons import PAPERS_PER_REQUEST, can_be_reworded, reword
from papertide.store import papers, readers

_LARGE_POOL = 5_000


def digest_for(journal: EventLog, day: dt.date | None, *, refresh: bool) -> Digest:
    """The day's digest, made once. With no day, the latest, covering all since the last one."""
    home = journal.home
    if day is None or refresh or _stored(journal, day) is None:
        _fetch(home, journal.profile(), day)
    digest = get_or_make_digest(journal, day, refresh=refresh)
    with home.database.writing() as connection:
        readers.set_day_shown_last(connection, journal.reader_id, digest.date)
    return digest


def get_or_make_digest(
    journal: EventLog, day: dt.date | None = None, *, refresh: bool = False
) -> Digest:
    """The same, of the stored papers alone, and without counting as shown."""
    home, catch_up = journal.home, day is None
    day = day or latest_day(home)
    digest = _stored(journal, day)
    if digest and refresh and day in journal.answered_days():
        raise InputError(f"You have answered the digest of {day}, so it stands. `undo` frees it.")
    if digest and catch_up and not refresh and (count := waiting(home, journal.reader_id, day)):
        home.progress.notice(f"{counted(count, 'more paper')} will be in your next digest.")
    if digest is None or refresh:
        was_catch_up = digest is not None and digest.first_date < day
        candidates = gather(home, journal.reader_id, day, catch_up=catch_up or was_catch_up)
        made, inputs = _make(journal, journal.profile(), candidates)
        with home.database.writing() as connection:
            # If another process made this day's list meanwhile, that one stands.
            digest = None if refresh else readers.get_digest(connection, journal.reader_id, day)
            if digest is None:
                digest = made
                readers.put_digest(
                    connection, journal.reader_id, made, inputs, candidates.covered, home.now()
                )
    return digest


def preview(journal: EventLog, count: int) -> list[Entry]:
    home, profile = journal.home, journal.profile()
    _fetch(home, profile, None)
    candidates = gather(home, journal.reader_id, latest_day(home), catch_up=True)
    pool, facts = candidates.pool(), facts_for(home, profile, candidates)
    return rank(home, profile, pool, DigestSettings(size=count, explore=0), facts).entries()


def rank(
    home: Home,
    profile: Profile,
    pool: CandidateFeatures,
    settings: DigestSettings | None = None,
    facts: Mapping[str, GraphFacts] | None = None,
) -> Ranking:
    known = home.papers(profile.paper_ids())
    return rank_pool(profile, known, pool, home.embeddings, settings or home.settings.digest, facts)


def explain(journal: EventLog, paper: Paper) -> Entry:
    """The paper as its digest judged it, or as today's profile would if it had no digest."""
    home, reader = journal.home, journal.reader_id
    with home.database.reading() as connection:
        listed = papers.day_listed(connection, paper.id)
        shown = readers.days_shown(connection, reader, [paper.id]).get(paper.id)
        digest = readers.get_digest(connection, reader, shown) if shown else None
        covering = [
            readers.digest_inputs(connection, reader, each.day)
            for each in readers.digest_coverage(connection, reader)
            if listed and each.first_day <= listed <= each.day
        ]
    if digest:
        return next(entry for entry in digest.entries if entry.paper.id == paper.id)
    if listed is None:
        raise NotFoundError(f"{paper.id} was never among a day's new papers, so it has no score.")
    if inputs := next((each for each in covering if paper.id in each.pool), None):
        found = home.papers(inputs.pool + inputs.background)
        pool = CandidateFeatures(
            [found[each] for each in inputs.pool], [found[each] for each in inputs.background]
        )
        settings = DigestSettings(size=inputs.size, explore=inputs.explore)
        ranking = rank(home, inputs.profile, pool, settings, inputs.facts)
    else:
        home.progress.notice(f"No digest has considered it; this is how {listed} would rank now.")
        candidates = gather(home, reader, listed, catch_up=False)
        pool, profile = candidates.pool(), journal.profile()
        ranking = rank(home, profile, pool, facts=facts_for(home, profile, candidates))
    return ranking.explain([each.id for each in pool.papers].index(paper.id))


def _stored(journal: EventLog, day: dt.date) -> Digest | None:
    with journal.home.database.reading() as connection:
        return readers.get_digest(connection, journal.reader_id, day)


def _fetch(home: Home, profile: Profile, day: dt.date | None) -> None:
    with home.database.reading() as connection:
        is_missing = day is not None and not papers.listing_days(connection, day, day)
    if day is None or is_missing:
        fetch.fetch(home, [*profile.followed_categories(), *profile.feeds], back_to=day)


def _make(
    journal: EventLog, profile: Profile, candidates: Candidates
) -> tuple[Digest, DigestInputs]:
    home, settings = journal.home, journal.home.settings.digest
    if not (profile.subjects or profile.must_read or profile.topics):
        raise InputError("Your profile has no direction left. Add one with `papertide init`.")
    if len(candidates.papers) > _LARGE_POOL:
        count = counted(len(candidates.papers), "paper")
        home.progress.notice(f"Ranking {count} since {candidates.first_date}.")
    arm = pilot.arm_for(journal, candidates.covered.day) if home.settings.pilot else None
    if arm == "static":
        profile = journal.first_profile()
    facts: dict[str, GraphFacts] = {}
    if arm == "listing":
        entries = pilot.plain_listing(profile, candidates.papers, settings.size)
    else:
        ranking = _final_ranking(home, profile, candidates)
        facts = ranking.facts
        entries = ranking.entries() if arm else worded(home, profile, ranking.entries())
        if left_out := ranking.must_reads_left_out():
            home.progress.notice(f"Your must-read rules match {left_out} more than the list holds.")
    digest = Digest(
        date=candidates.covered.day,
        first_date=candidates.first_date,
        considered=len(candidates.papers),
        entries=tuple(map(pilot.blinded, entries) if arm else entries),
        model=home.embeddings.model,
        arm=arm,
    )
    return digest, DigestInputs(
        profile=profile,
        pool=tuple(paper.id for paper in candidates.papers),
        background=tuple(paper.id for paper in candidates.background),
        size=settings.size,
        explore=settings.explore,
        facts=facts,
    )


def _final_ranking(home: Home, profile: Profile, candidates: Candidates) -> Ranking:
    """The first one chooses whose full text to fetch. It stands unless that tells something."""
    pool = candidates.pool()
    first = rank(home, profile, pool, facts=facts_for(home, profile, candidates))
    if not fetch_full_texts(home, first.contenders()[: home.settings.digest.full_text]):
        return first
    return rank(home, profile, pool, facts=facts_for(home, profile, candidates))


def facts_for(home: Home, profile: Profile, candidates: Candidates) -> dict[str, GraphFacts]:
    from papertide.graph.facts import facts_about

    ids = [paper.id for paper in candidates.papers]
    return facts_about(
        home.database, home.progress, ids, kept_picks(profile), candidates.covered.day
    )


def fetch_full_texts(home: Home, papers: Sequence[Paper]) -> bool:
    """Those that are on arXiv, as they were announced. True if any text is new."""
    wanted = [f"{paper.id}v1" for paper in papers if arxiv_id(paper.id) == paper.id]
    if not wanted or home.settings.offline:
        return False
    from papertide.graph.ingest.bulk import ingest

    # Semantic Scholar's counts would be today's, which is after the digest's date.
    tally = ingest(home, wanted, {"skip_scholar": True})
    if missing := len(wanted) - tally.added - tally.known:
        home.progress.notice(
            f"{tally.stopped} Ranking {counted(missing, 'paper')} without full text.".strip()
        )
    return tally.added > 0


def kept_picks(profile: Profile) -> set[str]:
    """Without those that were only opened."""
    return {pick.paper for pick in profile.picks() if pick.is_strong}


def worded(home: Home, profile: Profile, entries: list[Entry]) -> list[Entry]:
    model = home.language_model
    return reworded(model, profile, entries, home.progress) if model else entries


def reworded(
    model: LanguageModel, profile: Profile, entries: list[Entry], progress: Progress = SILENT
) -> list[Entry]:
    """An entry keeps its plain reason unless the model's is founded on its paper and profile."""
    wanted = list(filter(can_be_reworded, entries))
    starts = range(0, len(wanted), PAPERS_PER_REQUEST)
    done: dict[str, Entry] = {}
    cause = f"What {model.name} wrote for them did not pass the checks."
    for start in progress.track(starts, "Wording reasons", len(starts)):
        try:
            batch = wanted[start : start + PAPERS_PER_REQUEST]
            done |= {entry.paper.id: entry for entry in reword(model, profile, batch)}
        except ModelError as error:
            cause = str(error)
            if isinstance(error, UnavailableModelError):
                break
    if plain := len(wanted) - len(done):
        progress.notice(f"Plain reasons for {plain} of {len(wanted)} papers. {cause}")
    return [done.get(entry.paper.id, entry) for entry in entries]
