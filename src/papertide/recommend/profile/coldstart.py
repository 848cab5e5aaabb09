"""A first profile from any mix of a reader's words and papers, and adding more to it later."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from papertide.core.errors import InputError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.paper import Paper
from papertide.core.records.profile import (
    STATED_WEIGHT,
    Direction,
    Pick,
    Preferences,
    Profile,
    by_weight,
)
from papertide.core.records.subscription import each_once
from papertide.core.text import counted
from papertide.nlp.embedding import Affinity, Embeddings, similarity
from papertide.nlp.llm import LanguageModel
from papertide.nlp.people import authors_in_full, name_key
from papertide.nlp.subjects import shared_subjects
from papertide.nlp.terms import overlaps, stemmed
from papertide.nlp.topics import same_topic
from papertide.recommend.profile.description import StatedInterests, read_english
from papertide.recommend.profile.edits import MOST_DIRECTIONS
from papertide.recommend.profile.grouping import group_by_subject
from papertide.recommend.profile.naming import describe_directions

_SECONDARY_WEIGHT, _STATED_HEAT = 0.5, 0.5

DESCRIBES = 0.25
"""A statement describes a group of papers that are, on average, this like it."""

_TWIN_CLOSENESS = 0.8
_TWIN_RAISE = 0.4


@dataclass(frozen=True, slots=True)
class StartSource:
    """One thing that the reader brought."""

    origin: str
    """How `profile` names it: "your description", "library.bib"."""
    text: str = ""
    papers: Sequence[Paper] = ()
    institutions: Sequence[str] = ()
    interests: StatedInterests | None = None
    """What the text says, if it has been read already."""


@dataclass(slots=True)
class _Draft:
    """A direction in the making. It has no name if it comes from papers alone."""

    name: str = ""
    statement: str = ""
    stated_in: list[str] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    loose: list[Paper] = field(default_factory=list)


def cold_start(
    sources: Sequence[StartSource],
    embeddings: Embeddings,
    about: str = "",
    model: LanguageModel | None = None,
    progress: Progress = SILENT,
) -> Profile:
    """A `model` reads what the reader wrote about themselves. It never sees a paper."""
    said = [
        (
            one.origin,
            one.interests or read_english(one.text, one.origin, embeddings, model, progress),
        )
        for one in sources
    ]
    origins = {paper.id: source.origin for source in reversed(sources) for paper in source.papers}
    seeds = list({paper.id: paper for source in sources for paper in source.papers}.values())
    drafts = _stated(said)
    _add_papers(drafts, seeds, embeddings)
    if not drafts:
        raise InputError(
            "Found no research interest to start from. Name a subject, such as "
            "“surface codes and quantum error correction”, or give some papers."
        )
    directions = [_direction(draft, origins, len(seeds)) for draft in drafts]
    places = [name for source in sources for name in source.institutions]
    asides, muted, methods, applications = [], [], [], []
    paper_types: dict[str, float] = {}
    for _, stated in said:
        places += stated.institutions
        asides += stated.secondary
        muted += stated.muted
        methods += stated.methods
        applications += stated.applications
        paper_types |= stated.paper_types
    profile = Profile(
        about=about,
        directions=by_weight(directions),
        authors=_recurring(authors_in_full(seeds), name_key),
        institutions=_recurring((paper.institutions for paper in seeds), stemmed)
        | dict.fromkeys(places, _STATED_HEAT),
        muted=dict.fromkeys(muted, 1.0),
        preferences=Preferences(
            methods=dict.fromkeys(methods, 1.0),
            applications=dict.fromkeys(applications, 1.0),
            paper_types=paper_types,
        ),
    )
    keys = [direction.key for direction in directions]
    profile = describe_directions(profile, {paper.id: paper for paper in seeds}, keys, embeddings)
    return profile.replace(
        topics=_recurring_topics(profile, seeds) | dict.fromkeys(asides, _SECONDARY_WEIGHT)
    )


def combine(old: Profile, new: Profile, affinity: Affinity) -> Profile:
    """Add a second cold start to a profile, without losing what the profile has learned."""
    new = new.without_picks({pick.paper for pick in old.picks()})
    kept = (known for known in old.directions if not _is_among(known.name, new.muted))
    old = old.replace(directions=tuple(kept))
    directions = {known.key: known for known in old.directions}
    for added in new.directions:
        if not added.statement and not added.picks:
            continue
        twin = next((known for known in old.directions if _is_twin(known, added, affinity)), None)
        if twin is None:
            directions[added.key] = added.replace(since=max(old.active_days, default=added.since))
            continue
        twin = directions[twin.key]
        weight = round(twin.full_weight + _TWIN_RAISE * (1 - twin.full_weight), 3)
        directions[twin.key] = twin.replace(
            weight=weight,
            full_weight=weight,
            statement=max(twin.statement, added.statement, key=len),
            origins=tuple(dict.fromkeys(twin.origins + added.origins)),
            picks=added.picks + twin.picks,
        )
    wanted = [added.name for added in new.directions]
    muted = {topic: share for topic, share in old.muted.items() if not _is_among(topic, wanted)}
    likings = {name: getattr(old.preferences, name) | values for name, values in new.preferences}
    return old.replace(
        about=old.about if new.about in old.about else f"{old.about} {new.about}".strip(),
        directions=by_weight(directions.values()),
        topics=new.topics | old.topics,
        authors=new.authors | old.authors,
        institutions=new.institutions | old.institutions,
        muted=muted | new.muted,
        preferences=old.preferences.replace(**likings),
        categories=tuple(dict.fromkeys(old.categories + new.categories)),
        categories_chosen=old.categories_chosen or new.categories_chosen,
        feeds=tuple(dict.fromkeys(old.feeds + new.feeds)),
        subscriptions=each_once(old.subscriptions + new.subscriptions),
    )


def _stated(said: Iterable[tuple[str, StatedInterests]]) -> list[_Draft]:
    drafts: list[_Draft] = []
    for origin, description in said:
        for topic in description.directions:
            draft = next((known for known in drafts if same_topic(known.name, topic.name)), None)
            if draft is None:
                drafts.append(draft := _Draft(topic.name))
            draft.statement = max(draft.statement, topic.statement, key=len)
            draft.stated_in.append(origin)
    return sorted(drafts, key=lambda draft: -len(draft.stated_in))[:MOST_DIRECTIONS]


def _add_papers(drafts: list[_Draft], seeds: Sequence[Paper], embeddings: Embeddings) -> None:
    """A subject joins the stated directions that describe it, or becomes a direction itself."""
    stated = list(drafts)
    statements = [draft.statement for draft in stated]
    groups, strays = group_by_subject(seeds, embeddings)
    for group in groups:
        fits = similarity(embeddings, [paper.text for paper in group], statements)
        if stated and fits.max(axis=1).mean() >= DESCRIBES:
            for paper, best in zip(group, fits.argmax(axis=1), strict=True):
                stated[best].papers.append(paper)
        else:
            drafts.append(_Draft(papers=group))
    if strays:
        texts, closeness = [paper.text for paper in strays], []
        for draft in drafts:
            own = [paper.text for paper in draft.papers] or [draft.statement]
            closeness.append(similarity(embeddings, own, texts).mean(axis=0))
        for paper, best in zip(strays, np.argmax(closeness, axis=0), strict=True):
            drafts[best].loose.append(paper)


def _direction(draft: _Draft, origins: dict[str, str], seeds: int) -> Direction:
    counts = Counter(origins[paper.id] for paper in draft.papers)
    # A statement is worth a whole library; each further piece of evidence adds less than the last.
    from_papers = len(draft.papers) / (seeds + 1)
    first = STATED_WEIGHT if draft.stated_in else 0.4
    weight = 1 - (1 - first) * 0.6 ** max(len(draft.stated_in) - 1, 0) * (1 - from_papers)
    key = draft.name or f"start:{draft.papers[0].id}"
    return Direction(
        key=key,
        name=key,
        weight=round(weight, 3),
        full_weight=round(weight, 3),
        statement=draft.statement,
        origins=(
            *dict.fromkeys(draft.stated_in),
            *(f"{counted(count, 'paper')} from {origin}" for origin, count in counts.items()),
        ),
        picks=(
            *(Pick(paper=paper.id, kind="seed", loose=True) for paper in draft.loose),
            *(Pick(paper=paper.id, kind="seed") for paper in draft.papers),
        ),
    )


def _recurring(lists: Iterable[Sequence[str]], key: Callable[[str], str]) -> dict[str, float]:
    """Names that stand on several papers, with more heat for more papers."""
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for names in lists:
        keyed = {key(name): name for name in names}
        counts.update(keyed.keys())
        spelling |= keyed
    return {
        spelling[name]: round(min(1, 0.1 * (count - 1)), 2)
        for name, count in counts.most_common(30)
        if count > 1
    }


def _recurring_topics(profile: Profile, seeds: Sequence[Paper]) -> dict[str, float]:
    """What a sizeable library keeps returning to, beside its directions."""
    if len(seeds) < 20:
        return {}
    names = [direction.name for direction in profile.directions]
    phrases = [phrase for phrase in shared_subjects(seeds, [], 15) if " " in phrase]
    topics = [phrase for phrase in phrases if not any(overlaps(phrase, name) for name in names)]
    return dict.fromkeys(topics[:5], 0.2)


def _is_among(name: str, others: Iterable[str]) -> bool:
    return any(same_topic(name, other) for other in others)


def _is_twin(known: Direction, added: Direction, affinity: Affinity) -> bool:
    if same_topic(known.name, added.name) or known.key == added.key:
        return True
    if added.statement:
        return False
    closeness, cohesion = affinity.to(known, [pick.paper for pick in added.picks])
    return bool(closeness.mean() >= _TWIN_CLOSENESS * cohesion)
