"""PaperFlow's pilot study (its section 13), for anyone to run on themselves."""

import datetime as dt
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import get_args

from papertide.app.candidates import Candidates
from papertide.app.digests import RankedList, rank_candidates, settings_for
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.categories import is_followed
from papertide.core.errors import InputError
from papertide.core.records.base import Record
from papertide.core.records.digest import Arm, Digest, Entry
from papertide.core.records.events import Reading, Survey
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.nlp.findings import finding
from papertide.store import readers

QUESTIONS = {
    "relevance": "How close were today's papers to what you are working on?",
    "accuracy": "How well does Papertide seem to know your interests?",
    "reports": "How much did the reading reports help you understand your picks?",
    "improvement": "Was today's list better than the earlier ones?",
    "continuing": "How likely are you to keep using it?",
    "satisfaction": "All in all, how happy are you with today's list?",
}
"""The six topics of the paper's Table 18."""


class Stats(Record):
    """Means over the digests that the reader answered. It names no reader, paper or date."""

    method: str
    rounds: int
    precision_at_5: float
    precision_at_20: float
    read_rate: float
    satisfaction: float | None
    report_usefulness: float | None


def blind_list(home: Home, log: EventLog, profile: Profile, candidates: Candidates) -> RankedList:
    """The day's list by one of the study's three methods, without a sign of which it was."""
    arm = _arm_for(home, log, candidates.covered.day)
    if arm == "listing":
        settings = settings_for(home, profile)
        listing = _plain_listing(profile, candidates.papers, settings.size)
        ranked = RankedList(listing, profile, settings)
    else:
        first = log.first_profile().replace(digest_size=profile.digest_size)
        # A short list would give the method away.
        ranked = rank_candidates(home, first if arm == "static" else profile, candidates, cut=False)
    return replace(ranked, entries=[_blinded(entry) for entry in ranked.entries], arm=arm)


def check_ratings(answers: Mapping[str, int]) -> None:
    for question, answer in answers.items():
        if question not in QUESTIONS or answer not in range(1, 6):
            raise InputError(f"Rate {', '.join(QUESTIONS)} from 1 to 5; not {question} {answer}.")
    if not answers:
        raise InputError("No question was answered.")


def _arm_for(home: Home, log: EventLog, day: dt.date) -> Arm:
    """Each three rounds hold each method once, in an order that the reader cannot foresee."""
    with home.database.reading() as connection:
        made = readers.digests_between(connection, log.reader_id, dt.date.min, dt.date.max)
    rounds = [digest for digest in made if digest.arm]
    if again := next((digest.arm for digest in rounds if digest.date == day), None):
        return again
    arms: list[Arm] = list(get_args(Arm))
    block, place = divmod(len(rounds), len(arms))
    used = [digest.arm for digest in rounds[len(rounds) - place :]]
    left = [arm for arm in arms if arm not in used] or arms
    return random.Random(f"{home.path}:{log.reader_id}:{block}:{place}").choice(left)


def _plain_listing(profile: Profile, papers: Sequence[Paper], size: int) -> list[Entry]:
    """What arXiv's own mail would bring: the reader's categories, in the order of listing."""
    followed = profile.categories
    listed = [paper for paper in papers if not followed or is_followed(paper, followed)]
    return [
        Entry(paper=paper, rank=rank, score=0, parts={}, why="", finding=finding(paper))
        for rank, paper in enumerate(listed[:size], 1)
    ]


def _blinded(entry: Entry) -> Entry:
    return Entry(
        paper=entry.paper,
        rank=entry.rank,
        tier="maybe_interested",
        score=0,
        parts=dict.fromkeys(("match", "prior", "dynamic", "must_read"), 0.0),
        why="Scores and reasons are hidden during the pilot study.",
        finding=entry.finding,
    )


def stats(home: Home, log: EventLog) -> list[Stats]:
    with home.database.reading() as connection:
        made = readers.digests_between(connection, log.reader_id, dt.date.min, dt.date.max)
    events = log.events()
    wanted = set(log.reading_list())
    read = {event.paper for event in events if isinstance(event, Reading)}
    answers: dict[dt.date | None, dict[str, int]] = defaultdict(dict)
    for event in events:
        if isinstance(event, Survey):
            answers[event.digest] |= event.answers
    answered = log.answered_days() | set(answers)
    rounds: dict[str, list[Digest]] = defaultdict(list)
    for digest in made:
        if digest.date in answered or read.intersection(digest.ids()):
            rounds[digest.arm or "everyday use"].append(digest)

    def share(lists: Sequence[Digest], papers: set[str], top: int) -> float:
        hits = (len(papers.intersection(digest.ids()[:top])) for digest in lists)
        return round(fmean(count / top for count in hits), 4)

    def rating(lists: Sequence[Digest], question: str) -> float | None:
        surveys = (answers[digest.date] for digest in lists)
        given = [survey[question] for survey in surveys if question in survey]
        return round(fmean(given), 2) if given else None

    return [
        Stats(
            method=method,
            rounds=len(lists),
            precision_at_5=share(lists, wanted, 5),
            precision_at_20=share(lists, wanted, 20),
            read_rate=share(lists, read, 20),
            satisfaction=rating(lists, "satisfaction"),
            report_usefulness=rating(lists, "reports"),
        )
        for method, lists in sorted(rounds.items())
    ]
