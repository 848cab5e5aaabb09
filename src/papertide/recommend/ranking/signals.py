"""Signals: all that raises or lowers a paper's score, apart from its fit to the directions."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from papertide.core.categories import CATEGORIES, find_category, is_followed
from papertide.core.records.digest import GraphFacts
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile, Rule
from papertide.core.text import counted
from papertide.nlp.people import author_named, is_named, name_key
from papertide.nlp.terms import mentions, short_title
from papertide.nlp.traits import claims_acceptance, is_of_type, signs_of_quality
from papertide.recommend.ranking.features import CandidateFeatures

MUST_READ_BONUS = 0.15
TOPIC_BONUS = 0.15
AUTHOR_BONUS = 0.1
INSTITUTION_BONUS = 0.1
PREFERENCE_BONUS = 0.1
QUALITY_BONUS = 0.02
SIGNAL_BONUS = 0.02
PASSING_MENTION = 0.7
"""A muted topic that is in neither the title nor the primary category counts this much."""

Places = Mapping[str, Sequence[str]]
"""By paper, the institutions that its full text names."""
_NOWHERE: Places = {}


@dataclass(frozen=True, slots=True)
class ScoreAdjustment:
    part: Literal["match", "prior", "dynamic", "must_read", "mute"]
    value: float
    """What it adds to its part; for a mute, the share of the score that it takes away."""
    text: str
    always_said: bool = False
    """However little it adds."""


def pool_notes(
    profile: Profile, pool: CandidateFeatures, places: Places = _NOWHERE
) -> dict[int, list[ScoreAdjustment]]:
    """Notes that can bring a paper into the running or take it out, by the paper's row."""
    notes: dict[int, list[ScoreAdjustment]] = defaultdict(list)
    for rule in profile.must_read:
        for row, text in dict(_rule_matches(rule, pool, places)).items():
            is_first = not any(note.part == "must_read" for note in notes[row])
            notes[row].append(ScoreAdjustment("must_read", MUST_READ_BONUS * is_first, text))
    for topic, strength in profile.muted.items():
        for row, degree in _topic_matches(topic, pool).items():
            said = f"you muted “{topic}”" if strength == 1 else f"you asked for less “{topic}”"
            notes[row].append(ScoreAdjustment("mute", strength * degree, said))
    if profile.categories_chosen and (followed := set(profile.followed_categories())):
        for row, paper in enumerate(pool.papers):
            if not is_followed(paper, followed):
                notes[row].append(ScoreAdjustment("mute", 1.0, "it is outside your categories"))
    for topic, weight in profile.topics.items():
        for row in pool.mentioning(topic):
            notes[row].append(
                ScoreAdjustment("match", TOPIC_BONUS * weight, f"on your topic “{topic}”")
            )
    for row, (heat, author) in _known_authors(profile, pool).items():
        notes[row].append(
            ScoreAdjustment("prior", AUTHOR_BONUS * heat, f"by {author}, an author of yours")
        )
    return notes


def paper_notes(
    profile: Profile, paper: Paper, places: Places = _NOWHERE
) -> Iterator[ScoreAdjustment]:
    """Notes that only reorder papers which are in the running anyway."""
    for institution, heat in profile.institutions.items():
        if heat and _is_from(paper, institution, places):
            yield ScoreAdjustment("prior", INSTITUTION_BONUS * heat, f"from {institution}")
    preferences = profile.preferences
    for noun, likings in (
        ("method", preferences.methods),
        ("application", preferences.applications),
    ):
        for phrase, liking in likings.items():
            if mentions(paper.text, phrase):
                verb = "prefer" if liking > 0 else "avoid"
                yield ScoreAdjustment(
                    "match", PREFERENCE_BONUS * liking, f"you {verb} the {noun} “{phrase}”"
                )
    for kind, liking in preferences.paper_types.items():
        if is_of_type(paper, kind):
            if liking > 0:
                yield ScoreAdjustment(
                    "match", PREFERENCE_BONUS * liking, f"you prefer {kind} papers"
                )
            else:
                yield ScoreAdjustment("mute", -liking, f"you avoid {kind} papers")
    yield from (ScoreAdjustment("prior", QUALITY_BONUS, sign) for sign in signs_of_quality(paper))
    signals = (signal for signal in profile.signals if mentions(paper.text, signal.topic))
    if signal := max(signals, key=lambda signal: signal.strength, default=None):
        said = f"“{signal.topic}” keeps coming up in your reading"
        yield ScoreAdjustment("dynamic", SIGNAL_BONUS * signal.strength, said)


def _rule_matches(rule: Rule, pool: CandidateFeatures, places: Places) -> Iterator[tuple[int, str]]:
    # A rule's kind may have been guessed from a bare name, so a keyword also finds its namesakes.
    if rule.kind in ("keyword", "task", "dataset"):
        for row in pool.mentioning(rule.value):
            yield row, f"it mentions your must-read {rule.kind} “{rule.value}”"
    if rule.kind == "institution" or (rule.kind == "keyword" and not rule.value.islower()):
        for row, paper in enumerate(pool.papers):
            if _is_from(paper, rule.value, places):
                yield row, f"it names {rule.value}, which you always want to see"
    if rule.kind in ("author", "keyword"):
        for row in (*pool.by_family_name(rule.value), *pool.by_family_name("collaboration")):
            if author := author_named(pool.papers[row], rule.value):
                yield row, f"by {author}, whom you always want to see"


def _is_from(paper: Paper, institution: str, places: Places) -> bool:
    named = (*paper.institutions, paper.comment, *places.get(paper.id, ()))
    return any(place and mentions(place, institution) for place in named)


def _topic_matches(topic: str, pool: CandidateFeatures) -> dict[int, float]:
    """A topic may also be the name of a category: "vision" is what cs.CV papers are about."""
    degrees = {
        row: 1.0 if mentions(pool.papers[row].title, topic) else PASSING_MENTION
        for row in pool.mentioning(topic)
    }
    if " " in topic:  # It may be a person.
        named = (row for row in pool.by_family_name(topic) if author_named(pool.papers[row], topic))
        degrees |= dict.fromkeys(named, 1.0)
    codes = {code for code, category in CATEGORIES.items() if mentions(category.name, topic)}
    codes.add(find_category(topic) or "")
    for row, paper in enumerate(pool.papers):
        if codes.intersection(paper.categories[:1]):
            degrees[row] = 1.0
        elif codes.intersection(paper.categories):
            degrees.setdefault(row, PASSING_MENTION)
    return degrees


def _known_authors(profile: Profile, pool: CandidateFeatures) -> dict[int, tuple[float, str]]:
    """Initials and a family name fit too many people, so here only a full name counts."""
    found: dict[int, tuple[float, str]] = {}
    for name, heat in profile.authors.items():
        for row in pool.by_family_name(name):
            for author in pool.papers[row].authors:
                is_same = name_key(author) == name_key(name) or (
                    " " not in name and is_named(author, name)
                )
                if is_same and heat > found.get(row, (0, ""))[0]:
                    found[row] = heat, author
    return found


CITING_BONUS, EACH_CITED = 0.15, 0.4
"""Each pick that it cites earns this share of what is left of the bonus."""
SHARING_BONUS = 0.07
CITED_BONUS, WELL_CITED = 0.04, 100
REVIEW_BONUS = 0.04
"""For the highest scores. The middle of the scale counts as no review does."""


def tie_notes(facts: GraphFacts, picks: Mapping[str, Paper]) -> Iterator[ScoreAdjustment]:
    """Its ties to the reader's picks, which can bring it into the running."""
    if facts.cites:
        count, title = len(facts.cites), short_title(picks[facts.cites[-1]].title)
        what = "your pick" if count == 1 else f"{count} of your picks, among them"
        value = CITING_BONUS * (1 - (1 - EACH_CITED) ** count)
        yield ScoreAdjustment("match", value, f"it cites {what} “{title}”", always_said=True)
    if facts.shares_with:
        title = short_title(picks[facts.shares_with].title)
        said = f"it shares {counted(facts.shared, 'reference')} with your pick “{title}”"
        yield ScoreAdjustment("match", SHARING_BONUS * facts.closeness, said, always_said=True)


def standing_notes(facts: GraphFacts, paper: Paper) -> Iterator[ScoreAdjustment]:
    """What others make of it, which only reorders papers that are in the running anyway."""
    if facts.citations > 0:
        value = CITED_BONUS * min(math.log1p(facts.citations) / math.log1p(WELL_CITED), 1)
        yield ScoreAdjustment(
            "prior", value, f"cited {counted(facts.citations, 'time')}", always_said=True
        )
    if facts.review_score is not None:
        said = f"reviewers scored it at {facts.review_score:.0%} of their scale"
        yield ScoreAdjustment(
            "prior", REVIEW_BONUS * (2 * facts.review_score - 1), said, always_said=True
        )
    if facts.accepted and not claims_acceptance(paper):
        yield ScoreAdjustment("prior", QUALITY_BONUS, "accepted after review", always_said=True)
