"""The paper's update, p' = U(p, F, B, d), and its fold over a log."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from papertide.core.records.events import Edit, Event, Feedback, Logged, Start
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.nlp.affinity import Affinity
from papertide.nlp.embedding.vectors import Embeddings
from papertide.recommend.learning import drift
from papertide.recommend.learning.assign_picks import discover, file_picks, find_families
from papertide.recommend.learning.evidence import DayEvidence, remember
from papertide.recommend.learning.signals import reading_signals, warm_names
from papertide.recommend.learning.weights import reweigh
from papertide.recommend.profile.edits import apply_edit
from papertide.recommend.profile.naming import describe_directions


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
    evidence = DayEvidence.of(events)
    if evidence.is_answer or evidence.picked or evidence.cleared:
        profile = _learn(profile, day, evidence, Affinity(papers, embeddings), follow_drift)
    # Edits come last: what the reader says outranks what was inferred, and has no daily bound.
    edits = (edit for event in events if isinstance(event, Feedback) for edit in event.edits)
    return with_edits(profile, day, edits)


def with_edits(profile: Profile, day: dt.date, edits: Iterable[Edit]) -> Profile:
    for edit in edits:
        known = {each.key for each in profile.subjects}
        profile = apply_edit(profile, edit)
        dated = (
            each if each.key in known else each.replace(since=day) for each in profile.directions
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
    before = {each.key: each.picks for each in profile.subjects}
    profile, picks = remember(profile, evidence, day)
    profile = file_picks(profile, picks, affinity)
    profile = find_families(profile, affinity)
    if follow_drift:
        profile = discover(profile, day, affinity)
    subjects = profile.subjects
    changed = {each.key for each in subjects if each.picks != before.get(each.key)}
    profile = describe_directions(profile, affinity.papers, changed)
    if follow_drift and evidence.is_answer:
        profile = reweigh(drift.advance(profile, day, affinity), day)
    profile = warm_names(profile, picks, affinity.papers)
    return profile.replace(signals=reading_signals(profile, day, affinity.papers))
