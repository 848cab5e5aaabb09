"""Making a digest: which papers it considers, ranking them, and keeping and explaining the list."""

import calendar
import dataclasses
import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from papertide.app import attention
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.config import DigestSettings
from papertide.core.errors import InputError, ModelError, NotFoundError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.digest import Arm, Coverage, Digest, DigestInputs, Entry, GraphFacts
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.records.profile import Profile
from papertide.core.text import counted
from papertide.graph.facts import facts_about
from papertide.graph.ingest.bulk import ingest
from papertide.nlp.llm import LanguageModel, UnavailableModelError
from papertide.recommend.ranking.features import (
    BACKGROUND_DAYS,
    CandidateFeatures,
    background_sample,
)
from papertide.recommend.ranking.rank import Ranking, rank
from papertide.recommend.ranking.reasons import PAPERS_PER_REQUEST, can_be_reworded, reword
from papertide.store import papers, readers
from papertide.store.database import Connection

_WEEK = dt.timedelta(days=7)
_DAY = dt.timedelta(days=1)

_LARGE_POOL = 5_000


@dataclass(frozen=True, slots=True)
class Candidates:
    papers: list[Paper]
    background: list[Paper]
    """A sample of the days before, which steadies the word statistics."""
    first_date: dt.date
    """The first day that no earlier digest has covered."""
    covered: Coverage
    upvotes: dict[str, int] = field(default_factory=dict)

    def features(self) -> CandidateFeatures:
        return CandidateFeatures(self.papers, self.background, self.upvotes, use_vocabulary=True)


def latest_day(home: Home) -> dt.date:
    tomorrow = home.now().date() + _DAY
    with home.database.reading() as connection:
        day = papers.last_listing_day(connection, tomorrow) or papers.last_listing_day(connection)
    if day is None:
        cause = "Papertide is offline" if home.settings.offline else "none could be fetched"
        raise NotFoundError(f"No papers are stored, and {cause}. `papertide import` adds listings.")
    return day


def gather_candidates(home: Home, reader_id: int, day: dt.date, *, catch_up: bool) -> Candidates:
    """One day's papers or, to catch up, all that none of the reader's other digests considered."""
    with home.database.reading() as connection:
        _require_papers(connection, day)
        made = readers.digest_coverage(connection, reader_id)
        others = [covered for covered in made if covered.day != day]
        marks = _considered_up_to(home, connection, others, day) if catch_up else {day: 0}
        found = {date: papers.listed_on(connection, date, mark) for date, mark in marks.items()}
        new = [paper for listed in found.values() for paper in listed]
        shown = readers.days_shown(connection, reader_id, [paper.id for paper in new])
        first = next((date for date, mark in marks.items() if not mark), day)
        start = next((date for date in found if found[date]), day)
        return Candidates(
            [paper for paper in new if shown.get(paper.id, day) == day],
            background(connection, first),
            first,
            Coverage(start, day, papers.last_arrival(connection)),
        )


def with_attention(home: Home, profile: Profile, candidates: Candidates) -> Candidates:
    """The candidates with their upvotes on Hugging Face's daily list, fetched as needed."""
    day = candidates.covered.day
    attention.fetch_lists(home, profile, candidates.first_date, day)
    upvotes = attention.upvotes_of(home, profile, candidates.papers + candidates.background, day)
    return dataclasses.replace(candidates, upvotes=upvotes)


def waiting(home: Home, reader_id: int, day: dt.date) -> int:
    """How many papers up to this day no digest has considered yet."""
    with home.database.reading() as connection:
        made = readers.digest_coverage(connection, reader_id)
        marks = _considered_up_to(home, connection, made, day)
        return sum(papers.count_listed(connection, date, mark) for date, mark in marks.items())


def background(connection: Connection, day: dt.date) -> list[Paper]:
    ids = papers.ids_listed_between(connection, day - BACKGROUND_DAYS * _DAY, day - _DAY)
    sample = background_sample(ids)
    found = papers.get(connection, sample)
    return [found[id] for id in sample]


@dataclass(frozen=True, slots=True)
class RankedList:
    """A digest's entries, with what they were ranked by."""

    entries: Sequence[Entry]
    profile: Profile
    facts: dict[str, GraphFacts] = field(default_factory=dict)
    arm: Arm | None = None


def check_before_ranking(home: Home, profile: Profile, candidates: Candidates) -> None:
    """Refuse a profile that asks for nothing, and warn of a long wait."""
    if not (profile.subjects or profile.must_read or profile.topics):
        raise InputError("Your profile has no direction left. Add one with `papertide init`.")
    if len(candidates.papers) > _LARGE_POOL:
        count = counted(len(candidates.papers), "paper")
        home.progress.notice(f"Ranking {count} since {candidates.first_date}.")


def rank_candidates(home: Home, profile: Profile, candidates: Candidates) -> RankedList:
    """Rank, fetch the full texts of the best, and rank again if any of those is new."""
    pool = candidates.features()
    ranking = rank_pool(home, profile, pool, facts=_graph_facts(home, profile, candidates))
    if _fetch_full_texts(home, ranking.contenders()[: home.settings.digest.full_text]):
        ranking = rank_pool(home, profile, pool, facts=_graph_facts(home, profile, candidates))
    if left_out := ranking.must_reads_left_out():
        home.progress.notice(f"Your must-read rules match {left_out} more than the list holds.")
    return RankedList(ranking.entries(), profile, ranking.facts)


def settings_for(home: Home, profile: Profile) -> DigestSettings:
    """The home's settings, with the size that this reader asked for."""
    settings = home.settings.digest
    return settings.model_copy(update={"size": profile.digest_size or settings.size})


def rank_pool(
    home: Home,
    profile: Profile,
    pool: CandidateFeatures,
    settings: DigestSettings | None = None,
    facts: Mapping[str, GraphFacts] | None = None,
) -> Ranking:
    """The pure ranker, given the reader's papers from the store and the home's embedder."""
    papers = home.papers(profile.paper_ids())
    return rank(
        profile, papers, pool, home.embeddings, settings or settings_for(home, profile), facts
    )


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
    home: Home, reader_id: int, candidates: Candidates, ranked: RankedList, *, replace: bool
) -> Digest:
    """Keep the list as that day's digest, with all that it takes to explain any candidate later."""
    digest = Digest(
        date=candidates.covered.day,
        first_date=candidates.first_date,
        considered=len(candidates.papers),
        entries=tuple(ranked.entries),
        model=home.embeddings.model,
        arm=ranked.arm,
    )
    inputs = DigestInputs(
        profile=ranked.profile,
        pool=tuple(paper.id for paper in candidates.papers),
        background=tuple(paper.id for paper in candidates.background),
        size=settings_for(home, ranked.profile).size,
        explore=home.settings.digest.explore,
        facts=ranked.facts,
        upvotes=candidates.upvotes,
    )
    with home.database.writing() as connection:
        # If another process made this day's list meanwhile, that one stands.
        if not replace and (other := readers.get_digest(connection, reader_id, digest.date)):
            return other
        readers.put_digest(connection, reader_id, digest, inputs, candidates.covered, home.now())
    return digest


def stored(home: Home, reader_id: int, day: dt.date) -> Digest | None:
    with home.database.reading() as connection:
        return readers.get_digest(connection, reader_id, day)


def preview(home: Home, reader_id: int, profile: Profile, count: int) -> list[Entry]:
    """The best of the papers that the next digest would consider. Nothing is kept."""
    candidates = gather_candidates(home, reader_id, latest_day(home), catch_up=True)
    settings, facts = DigestSettings(size=count, explore=0), _graph_facts(home, profile, candidates)
    return rank_pool(home, profile, candidates.features(), settings, facts).entries()


def explain(home: Home, log: EventLog, paper: Paper) -> Entry:
    """The paper as its digest judged it, or as today's profile would if it had no digest."""
    with home.database.reading() as connection:
        listed = papers.day_listed(connection, paper.id)
        shown = readers.days_shown(connection, log.reader_id, [paper.id]).get(paper.id)
        digest = readers.get_digest(connection, log.reader_id, shown) if shown else None
        covering = [
            readers.digest_inputs(connection, log.reader_id, covered.day)
            for covered in readers.digest_coverage(connection, log.reader_id)
            if listed and covered.first_day <= listed <= covered.day
        ]
    if digest:
        return next(entry for entry in digest.entries if entry.paper.id == paper.id)
    if listed is None:
        raise NotFoundError(f"{paper.id} was never among a day's new papers, so it has no score.")
    if inputs := next((inputs for inputs in covering if paper.id in inputs.pool), None):
        pool = CandidateFeatures(
            home.papers_in_order(inputs.pool),
            home.papers_in_order(inputs.background),
            inputs.upvotes,
            use_vocabulary=True,
        )
        settings = DigestSettings(size=inputs.size, explore=inputs.explore)
        ranking = rank_pool(home, inputs.profile, pool, settings, inputs.facts)
    else:
        home.progress.notice(f"No digest has considered it; this is how {listed} would rank now.")
        candidates = gather_candidates(home, log.reader_id, listed, catch_up=False)
        pool, profile = candidates.features(), log.profile()
        ranking = rank_pool(home, profile, pool, facts=_graph_facts(home, profile, candidates))
    return ranking.explain([candidate.id for candidate in pool.papers].index(paper.id))


def _require_papers(connection: Connection, day: dt.date) -> None:
    if papers.listing_days(connection, day, day):
        return
    message = f"No papers are stored for {day}."
    if day.weekday() >= calendar.SATURDAY:
        message += " arXiv announces nothing on weekends."
    if before := papers.last_listing_day(connection, day):
        message += f" The last day with papers before it is {before}."
    elif first := papers.first_listing_day(connection):
        message += f" They start on {first}."
    raise NotFoundError(message)


def _considered_up_to(
    home: Home, connection: Connection, made: Sequence[Coverage], day: dt.date
) -> dict[dt.date, int]:
    """For each day since the reader began, the last arrival that a digest considered, or 0."""
    if made:
        began = min(made[0].first_day, day)
    else:  # Sources keep different calendars: start from the latest day of each.
        began = min(papers.last_day_by_source(connection, day - _WEEK, day))
    limit = home.settings.digest.catch_up_days
    oldest = day - (limit - 1) * _DAY
    if made and max(covered.day for covered in made) + _DAY < oldest:
        home.progress.notice(f"Catching up on the last {limit} days only (digest.catch_up_days).")

    def last_arrival(date: dt.date) -> int:
        covering = (covered for covered in made if covered.first_day <= date <= covered.day)
        return max((covered.last_arrival for covered in covering), default=0)

    return {
        date: last_arrival(date)
        for date in papers.listing_days(connection, max(began, oldest), day)
    }


def _graph_facts(home: Home, profile: Profile, candidates: Candidates) -> dict[str, GraphFacts]:
    ids = [paper.id for paper in candidates.papers]
    picks = {pick.paper for pick in profile.picks() if pick.is_strong}
    return facts_about(home.database, home.progress, ids, picks, candidates.covered.day)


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
