"""Signals: all that raises or lowers a paper's score, apart from its fit to the directions.

A signal is a function that is given the inputs and the papers to judge, and yields the row of each
paper that it has something to say about, with a `ScoreAdjustment`. To add one, write the function
and name it in one of the two lists at the end of this file.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from papertide.core.categories import CATEGORIES, find_category, is_followed
from papertide.core.records.digest import GraphFacts, own_papers_named
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile, Rule
from papertide.core.text import counted, short_title
from papertide.nlp.paper_types import is_of_type
from papertide.nlp.people import author_named, is_named, likely_author, name_key
from papertide.nlp.terms import has_phrase
from papertide.nlp.vocabulary import known_topic
from papertide.recommend.ranking.features import (
    CandidateFeatures,
    claims_acceptance,
    signs_of_quality,
)

MUST_READ_BONUS = 0.15
TOPIC_BONUS = 0.15
AUTHOR_BONUS = 0.1
INSTITUTION_BONUS = 0.1
PREFERENCE_BONUS = 0.1
QUALITY_BONUS = 0.02
RECURRING_TOPIC_BONUS = 0.02
PASSING_MENTION = 0.7
"""A muted topic that is in neither the title nor the primary category counts this much."""
CITING_BONUS, SHARE_PER_CITED_PICK = 0.15, 0.4
"""Each pick that a paper cites earns this share of what is left of the bonus."""
_LEFT_PER_PICK = 1 - SHARE_PER_CITED_PICK
SHARED_REFERENCES_BONUS = 0.07
CITED_BONUS, WELL_CITED = 0.04, 100
REVIEW_BONUS = 0.04
"""For the highest scores. The middle of the scale counts as no review does."""


@dataclass(frozen=True, slots=True)
class RankingInputs:
    profile: Profile
    papers: Mapping[str, Paper]
    """By id, at least the papers that the profile refers to."""
    pool: CandidateFeatures
    facts: dict[str, GraphFacts]
    """By id, what the graph knows of some of the pool. An unknown fact changes no score."""


@dataclass(frozen=True, slots=True)
class ScoreAdjustment:
    part: Literal["match", "prior", "dynamic", "must_read", "mute"]
    value: float
    """What it adds to its part; for a mute, the share of the score that it takes away."""
    text: str
    """The clause that tells the reader of it."""
    from_graph: bool = False
    """What the graph knows is told however little it adds."""


PapersByRow = Mapping[int, Paper]
Adjustments = Iterator[tuple[int, ScoreAdjustment]]
SignalFunction = Callable[[RankingInputs, PapersByRow], Adjustments]


@dataclass(frozen=True, slots=True)
class PoolSignals:
    inputs: RankingInputs
    shortlisting: Mapping[int, Sequence[ScoreAdjustment]]
    """By row, what the `SHORTLISTING_SIGNALS` found."""

    def of(self, row: int) -> list[ScoreAdjustment]:
        """What every signal says of one paper."""
        reordering = _run(REORDERING_SIGNALS, self.inputs, {row: self.inputs.pool.papers[row]})
        return [*self.shortlisting.get(row, ()), *reordering.get(row, ())]

    def must_read_rows(self) -> set[int]:
        return {
            row
            for row, adjustments in self.shortlisting.items()
            if any(adjustment.part == "must_read" for adjustment in adjustments)
        }


def collect_signals(inputs: RankingInputs) -> PoolSignals:
    whole_pool = dict(enumerate(inputs.pool.papers))
    return PoolSignals(inputs, _run(SHORTLISTING_SIGNALS, inputs, whole_pool))


def _run(
    signals: Iterable[SignalFunction], inputs: RankingInputs, papers: PapersByRow
) -> dict[int, list[ScoreAdjustment]]:
    by_row: dict[int, list[ScoreAdjustment]] = {}
    for signal in signals:
        for row, adjustment in signal(inputs, papers):
            by_row.setdefault(row, []).append(adjustment)
    return by_row


def _must_read_rules(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    """Every rule that matches is told, but a paper gets the bonus once."""
    rewarded: set[int] = set()
    for rule in inputs.profile.must_read:
        for row, text in dict(_rule_matches(rule, inputs, papers)).items():
            yield row, ScoreAdjustment("must_read", 0 if row in rewarded else MUST_READ_BONUS, text)
            rewarded.add(row)


def _rule_matches(
    rule: Rule, inputs: RankingInputs, papers: PapersByRow
) -> Iterator[tuple[int, str]]:
    # A rule's kind may have been guessed from a bare name, so a keyword also finds its namesakes.
    pool = inputs.pool
    if rule.kind in ("keyword", "task", "dataset"):
        for row in pool.mentioning(rule.value):
            found = pool.topic(rule.value).spelling_in(papers[row].text)
            spelling = "" if found == rule.value else f", as “{found}”"
            yield row, f"it mentions your must-read {rule.kind} “{rule.value}”{spelling}"
    if rule.kind == "institution" or (rule.kind == "keyword" and not rule.value.islower()):
        for row, paper in papers.items():
            if _is_from(paper, rule.value, inputs.facts):
                yield row, f"it names {rule.value}, which you always want to see"
    if rule.kind in ("author", "keyword"):
        for row in (*pool.by_family_name(rule.value), *pool.by_family_name("collaboration")):
            if author := author_named(papers[row], rule.value):
                yield row, f"by {author}, whom you always want to see"
            elif author := _likely_author(papers[row], rule.value, inputs):
                yield row, f"by {author}, who may be {rule.value}, whom you always want to see"


def _likely_author(paper: Paper, name: str, inputs: RankingInputs) -> str | None:
    others = chain(inputs.papers.values(), inputs.pool.papers, inputs.pool.background)
    return likely_author(paper, name, others, inputs.profile.followed_categories())


def _is_from(paper: Paper, institution: str, facts: Mapping[str, GraphFacts]) -> bool:
    in_full_text = facts[paper.id].institutions if paper.id in facts else ()
    places = (*paper.institutions, paper.comment, *in_full_text)
    return any(place and has_phrase(place, institution) for place in places)


def _muted_topics(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for topic, strength in inputs.profile.muted.items():
        text = f"you muted “{topic}”" if strength == 1 else f"you asked for less “{topic}”"
        for row, degree in _topic_matches(topic, inputs.pool, papers).items():
            yield row, ScoreAdjustment("mute", strength * degree, text)


def _topic_matches(topic: str, pool: CandidateFeatures, papers: PapersByRow) -> dict[int, float]:
    """A topic may also be the name of a category: "vision" is what cs.CV papers are about."""
    known = pool.topic(topic)
    degrees = {
        row: 1.0 if known.is_in(papers[row].title, papers[row].text) else PASSING_MENTION
        for row in pool.mentioning(topic)
    }
    if " " in topic:  # It may be a person.
        named = (row for row in pool.by_family_name(topic) if author_named(papers[row], topic))
        degrees |= dict.fromkeys(named, 1.0)
    codes = {code for code, category in CATEGORIES.items() if known.is_in(category.name)}
    codes.add(find_category(topic) or "")
    for row, paper in papers.items():
        if codes.intersection(paper.categories[:1]):
            degrees[row] = 1.0
        elif codes.intersection(paper.categories):
            degrees.setdefault(row, PASSING_MENTION)
    return degrees


def _chosen_categories(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    if inputs.profile.categories_chosen and (followed := set(inputs.profile.followed_categories())):
        for row, paper in papers.items():
            if not is_followed(paper, followed):
                yield row, ScoreAdjustment("mute", 1.0, "it is outside your categories")


def _secondary_topics(inputs: RankingInputs, _papers: PapersByRow) -> Adjustments:
    for topic, weight in inputs.profile.topics.items():
        for row in inputs.pool.mentioning(topic):
            yield row, ScoreAdjustment("match", TOPIC_BONUS * weight, f"on your topic “{topic}”")


def _known_authors(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    """Initials and a family name fit too many people, so here only a full name counts."""
    hottest: dict[int, tuple[float, str]] = {}
    for name, heat in inputs.profile.authors.items():
        for row in inputs.pool.by_family_name(name):
            for author in papers[row].authors:
                is_same = name_key(author) == name_key(name) or (
                    " " not in name and is_named(author, name)
                )
                if is_same and heat > hottest.get(row, (0, ""))[0]:
                    hottest[row] = heat, author
    for row, (heat, author) in hottest.items():
        yield row, ScoreAdjustment("prior", AUTHOR_BONUS * heat, f"by {author}, an author of yours")


def _links_to_picks(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for row, facts in _known_facts(inputs, papers):
        if facts.cites_own:
            text = f"it cites {own_papers_named(facts.cites_own)}"
            value = CITING_BONUS * (1 - _LEFT_PER_PICK ** len(facts.cites_own + facts.cites))
            yield row, ScoreAdjustment("match", value, text, from_graph=True)
        elif count := len(facts.cites):
            title = short_title(inputs.papers[facts.cites[-1]].title)
            what = "your pick" if count == 1 else f"{count} of your picks, among them"
            value = CITING_BONUS * (1 - _LEFT_PER_PICK**count)
            text = f"it cites {what} “{title}”"
            yield row, ScoreAdjustment("match", value, text, from_graph=True)
        if facts.shares_with:
            title = short_title(inputs.papers[facts.shares_with].title)
            text = f"it shares {counted(facts.shared, 'reference')} with your pick “{title}”"
            value = SHARED_REFERENCES_BONUS * facts.closeness
            yield row, ScoreAdjustment("match", value, text, from_graph=True)


def _known_facts(inputs: RankingInputs, papers: PapersByRow) -> Iterator[tuple[int, GraphFacts]]:
    for row, paper in papers.items():
        if paper.id in inputs.facts:
            yield row, inputs.facts[paper.id]


def _known_institutions(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for row, paper in papers.items():
        for name, heat in inputs.profile.institutions.items():
            if heat and _is_from(paper, name, inputs.facts):
                yield row, ScoreAdjustment("prior", INSTITUTION_BONUS * heat, f"from {name}")


def _methods_and_applications(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    preferences = inputs.profile.preferences
    by_noun = {"method": preferences.methods, "application": preferences.applications}
    for noun, likings in by_noun.items():
        for phrase, liking in likings.items():
            text = f"you {'prefer' if liking > 0 else 'avoid'} the {noun} “{phrase}”"
            for row, paper in papers.items():
                if inputs.pool.topic(phrase).is_in(paper.text):
                    yield row, ScoreAdjustment("match", PREFERENCE_BONUS * liking, text)


def _paper_types(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for kind, liking in inputs.profile.preferences.paper_types.items():
        preferred = ScoreAdjustment("match", PREFERENCE_BONUS * liking, f"you prefer {kind} papers")
        avoided = ScoreAdjustment("mute", -liking, f"you avoid {kind} papers")
        for row, paper in papers.items():
            if is_of_type(paper, kind):
                yield row, preferred if liking > 0 else avoided


def _quality(_inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for row, paper in papers.items():
        for sign in signs_of_quality(paper):
            yield row, ScoreAdjustment("prior", QUALITY_BONUS, sign)


def _recurring_topics(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    """Only the strongest of the topics that a paper mentions counts."""
    for row, paper in papers.items():
        found = (
            signal for signal in inputs.profile.signals if has_phrase(paper.text, signal.topic)
        )
        if strongest := max(found, key=lambda signal: signal.strength, default=None):
            known = known_topic(strongest.topic)
            what = f"“{known.name}”" if known else "some of its wording"
            text = f"{what} keeps coming up in your reading"
            yield row, ScoreAdjustment("dynamic", RECURRING_TOPIC_BONUS * strongest.strength, text)


def _citations_and_reviews(inputs: RankingInputs, papers: PapersByRow) -> Adjustments:
    for row, facts in _known_facts(inputs, papers):
        if facts.citations > 0:
            value = CITED_BONUS * min(math.log1p(facts.citations) / math.log1p(WELL_CITED), 1)
            text = f"cited {counted(facts.citations, 'time')}"
            yield row, ScoreAdjustment("prior", value, text, from_graph=True)
        if facts.review_score is not None:
            value = REVIEW_BONUS * (2 * facts.review_score - 1)
            text = f"reviewers scored it at {facts.review_score:.0%} of their scale"
            yield row, ScoreAdjustment("prior", value, text, from_graph=True)
        if facts.accepted and not claims_acceptance(papers[row]):
            text = "accepted after review"
            yield row, ScoreAdjustment("prior", QUALITY_BONUS, text, from_graph=True)


# A reason tells the signals in the order of these lists.
SHORTLISTING_SIGNALS: Sequence[SignalFunction] = (
    _must_read_rules,
    _muted_topics,
    _chosen_categories,
    _secondary_topics,
    _known_authors,
    _links_to_picks,
)
"""These can put a paper on the shortlist or keep it off. They judge the whole pool at once, and
so may find their papers through its indexes."""

REORDERING_SIGNALS: Sequence[SignalFunction] = (
    _known_institutions,
    _methods_and_applications,
    _paper_types,
    _quality,
    _recurring_topics,
    _citations_and_reviews,
)
"""These judge only the papers that are scored in full, and so may take longer over each."""
