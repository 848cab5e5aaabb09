"""The profile after a day's events: PaperFlow's update p' = U(p, F, B, d), and its fold."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby

from papertide.core.records.events import Edit, Event, Feedback, LibraryChange, Logged, Start
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Pick, Profile, Signal, without_lapsed
from papertide.nlp.embedding import Affinity, Embeddings
from papertide.nlp.key_phrases import key_phrases
from papertide.nlp.people import authors_in_full, name_key
from papertide.nlp.terms import has_phrase, stemmed
from papertide.recommend.learning import drift
from papertide.recommend.learning.library import with_library, without_emptied
from papertide.recommend.learning.picks import (
    DayEvidence,
    assign_picks,
    discover,
    doubtful_picks,
    find_families,
    remember,
)
from papertide.recommend.profile.edits import apply_edit
from papertide.recommend.profile.naming import describe_directions

# Reading signals, as in table 11 of the paper.
WINDOW_DAYS = 21
ACTIVATION = 2
SEED = {"weak": 0.18, "strong": 0.38}
STEP = {"weak": 0.03, "strong": 0.08}

MOST_SIGNALS = 5
HEAT_PER_PAPER = 0.1
_MOST_NAMES = 100
_SAMPLE = 40
_RECENT_SKIPS = 100


def adapt(
    profile: Profile,
    day: dt.date,
    events: Sequence[Event],
    papers: Mapping[str, Paper],
    embeddings: Embeddings,
    *,
    follow_drift: bool = True,
) -> Profile:
    """The profile after all of one day's events. `papers` holds those that either refers to."""
    for index, event in reversed(list(enumerate(events))):
        if isinstance(event, Start):
            profile, events = event.profile, events[index + 1 :]
            break
    profile = without_lapsed(profile, day)
    affinity = Affinity(papers, embeddings)
    changes = [event for event in events if isinstance(event, LibraryChange)]
    for change in changes:
        profile = with_library(profile, change, affinity)
    for date, evidence in DayEvidence.of(events, day).by_date(day):
        if evidence.is_answer or evidence.picked or evidence.cleared:
            profile = _learn(profile, date, evidence, affinity, follow_drift)
    if any(change.withdrawn or change.filed for change in changes):
        profile = without_emptied(profile)
    # Edits come last: what the reader says outranks what was inferred, and has no daily bound.
    edits = (edit for event in events if isinstance(event, Feedback) for edit in event.edits)
    return with_edits(profile, day, edits)


def with_edits(profile: Profile, day: dt.date, edits: Iterable[Edit]) -> Profile:
    """The profile after these edits. A direction that they add dates from `day`."""
    for edit in edits:
        known = {subject.key for subject in profile.subjects}
        profile = apply_edit(profile, edit)
        dated = (
            subject if subject.key in known else subject.replace(since=day)
            for subject in profile.directions
        )
        profile = profile.replace(directions=tuple(dated))
    return drift.with_evidence(drift.reconcile(profile, day))


def replay_log(
    profile: Profile, log: Iterable[Logged], papers: Mapping[str, Paper], embeddings: Embeddings
) -> Iterator[tuple[dt.date, Profile]]:
    """The profile after each day of a log whose undone entries have been left out."""
    for day, entries in groupby(log, key=lambda entry: entry.day):
        profile = adapt(profile, day, [entry.event for entry in entries], papers, embeddings)
        yield day, profile


def _learn(
    profile: Profile, day: dt.date, evidence: DayEvidence, affinity: Affinity, follow_drift: bool
) -> Profile:
    before = {subject.key: subject.picks for subject in profile.subjects}
    profile, picks = remember(profile, evidence, day)
    profile = assign_picks(profile, [*doubtful_picks(profile, affinity), *picks], affinity)
    profile = find_families(profile, affinity)
    if follow_drift:
        profile = discover(profile, day, affinity)
    changed = {
        subject.key for subject in profile.subjects if subject.picks != before.get(subject.key)
    }
    profile = describe_directions(profile, affinity.papers, changed, affinity.embeddings)
    if follow_drift and evidence.is_answer:
        profile = drift.reweigh(drift.advance(profile, day, affinity), day)
    profile = _warm_names(profile, picks, affinity.papers)
    return profile.replace(signals=_reading_signals(profile, day, affinity.papers))


def _reading_signals(
    profile: Profile, day: dt.date, papers: Mapping[str, Paper]
) -> tuple[Signal, ...]:
    """Topics of at least two papers in the window. Opening alone makes a weak signal."""
    picks = [
        pick
        for pick in profile.picks()
        if pick.kind != "seed" and (day - pick.day).days < WINDOW_DAYS
    ]
    if len(picks) < ACTIVATION:
        return ()
    passed = [papers[skip.paper] for skip in profile.skipped[-_RECENT_SKIPS:]]
    latest = sorted(picks, key=lambda pick: pick.day)[-_SAMPLE:]
    signals = []
    for topic in key_phrases([papers[pick.paper] for pick in latest], passed, 2 * MOST_SIGNALS):
        behind = [pick for pick in picks if has_phrase(papers[pick.paper].text, topic)]
        if len(behind) >= ACTIVATION and " " in topic:
            signals.append(_signal(topic, behind))
    return tuple(signals[:MOST_SIGNALS])


def _signal(topic: str, picks: Sequence[Pick]) -> Signal:
    strong = sum(pick.is_strong for pick in picks)
    kind = "strong" if strong >= ACTIVATION else "weak"
    steps = STEP["strong"] * strong + STEP["weak"] * (len(picks) - strong) - ACTIVATION * STEP[kind]
    strength = round(min(SEED[kind] + steps, 1), 2)
    return Signal.model_validate(
        {"topic": topic, "kind": kind, "count": len(picks), "strength": strength}
    )


def _warm_names(profile: Profile, new: Sequence[Pick], papers: Mapping[str, Paper]) -> Profile:
    """An author or institution gains heat with each picked paper after their first."""
    picked = [papers[pick.paper] for pick in profile.picks() if pick.is_strong]
    fresh = [papers[pick.paper] for pick in new if pick.is_strong]
    teams = authors_in_full(picked + fresh)
    return profile.replace(
        authors=_warmed(profile.authors, teams[: len(picked)], teams[len(picked) :], name_key),
        institutions=_warmed(
            profile.institutions,
            (paper.institutions for paper in picked),
            (paper.institutions for paper in fresh),
            stemmed,
        ),
    )


def _warmed(
    heat: Mapping[str, float],
    picked: Iterable[Sequence[str]],
    fresh: Iterable[Sequence[str]],
    key: Callable[[str], str],
) -> dict[str, float]:
    """`picked` has the names on each picked paper, and `fresh` those on each of today's."""
    counts = Counter(name for names in picked for name in set(map(key, names)))
    spellings = {key(name): name for name in heat}
    warmed = dict(heat)
    for name in chain.from_iterable(fresh):
        if counts[key(name)] > 1:
            spelling = spellings.setdefault(key(name), name)
            warmed[spelling] = round(min(1, warmed.get(spelling, 0) + HEAT_PER_PAPER), 2)
    if len(warmed) <= _MOST_NAMES:
        return warmed
    # Among equals the newer names stay.
    return dict(sorted(warmed.items(), key=lambda item: item[1])[-_MOST_NAMES:])
