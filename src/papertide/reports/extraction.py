"""The extracted sections of a report: the paper's own sentences, none of them twice.

Wording, place and shared words rank all sentences for each section. Embeddings, which cost more,
rerank the best. The sections then choose in turns.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from papertide.core.records.document import Document
from papertide.core.records.profile import ReportPreferences
from papertide.core.records.report import Claim, Evidence
from papertide.core.sentences import is_finished
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.terms import runs, stemmed
from papertide.reports.paper_structure import PaperSentence, evidence, sentences_of
from papertide.reports.sections import EXTRACTED, ExtractedSection
from papertide.reports.sentence_patterns import sentence_cues

# Ranking.
_PROFILE_WEIGHT = 0.25
"""The reader's share in a sentence's meaning, as in PaperFlow."""
_SHORTLIST = 10
_WORDS_WEIGHT, _MEANING_WEIGHT = 4.0, 3.0
_UNLISTED_ROLE_WEIGHT = -2.5
_FULL_ECHO = 0.3
"""Sharing more with the abstract than this adds nothing: it would only repeat it."""
_FEWEST_WORDS, _MOST_WORDS, _LONGEST = 7, 50, 900
_PLAIN_WORD = re.compile(r"[(“\"]?[A-Za-z][a-z’'-]*[,.;:)”\"]*|[A-Z][\w-]+[,.]?")
_CONTEXT_PENALTIES = {
    "roadmap": 2.0, "signposts": 2.5, "points": 0.8, "displays": 1.2, "leans": 1.2,
    "continues": 1.0, "refers": 0.6,
}  # fmt: skip
"""For the cues of a sentence that makes little sense away from its paragraph."""

# Choosing.
_MORE_FOR_FOCUS = 2
_FIRST_SCORE, _FURTHER_SCORE = 0.5, 4.0
"""What a section's first sentence needs, and what a further one needs."""
_RELATED_OVERLAP, _SAME_OVERLAP = 0.25, 0.65
_ALIKE_MEANING, _REPEAT_PENALTY = 0.68, 12.0
_ABSTRACT_AGAIN_PENALTY = 1.5
_LONGEST_PAIR = 480
_COMPARED_BY_MEANING = 6

WordVector = dict[str, float]


@dataclass(frozen=True, slots=True, eq=False)
class Quotable:
    """A sentence that a report may quote."""

    sentence: PaperSentence
    before: PaperSentence | None
    """The sentence before it in its paragraph."""
    cues: frozenset[str]
    """Its cues, and its role."""
    words: WordVector
    merit: float
    """For any section: how central it is, and how well it reads alone."""

    @property
    def is_in_abstract(self) -> bool:
        return self.sentence.role == "abstract"

    def overlap(self, other: "Quotable") -> float:
        """The share of their words that the two have in common."""
        return _cosine(self.words, other.words)


Scored = list[tuple[float, Quotable]]
Ranked = dict[str, Scored]
"""For each section by name, the sentences that fit it, best first."""
Claims = dict[str, tuple[Claim, ...]]


class Extractor:
    """Finds what to quote from one paper."""

    def __init__(self, document: Document, embeddings: Embeddings) -> None:
        self.document = document
        self.embeddings = embeddings
        self.sentences = sentences_of(document)
        self.candidates = _candidates(document.title, self.sentences)

    def rank(self, gist: str, interest: str) -> Ranked:
        """`gist` says what the paper is about, and `interest` what its reader is after."""
        ranked = {section.name: _by_wording(self.candidates, section) for section in EXTRACTED}
        best = list(dict.fromkeys(one for rows in ranked.values() for _, one in rows[:_SHORTLIST]))
        table = similarity(self.embeddings, _texts(best), [gist, interest or gist])
        meaning = dict(zip(best, table @ [1 - _PROFILE_WEIGHT, _PROFILE_WEIGHT], strict=True))
        for rows in ranked.values():
            rows[:_SHORTLIST] = _best_first(
                (score + _MEANING_WEIGHT * float(meaning[candidate]), candidate)
                for score, candidate in rows[:_SHORTLIST]
            )
        return ranked

    def extract(self, ranked: Ranked, preferences: ReportPreferences) -> Claims:
        sections = sorted(EXTRACTED, key=lambda section: section.turn)
        chosen: dict[str, list[Quotable]] = {section.name: [] for section in sections}
        taken: list[Quotable] = []
        # In turns, so that one section cannot take the only sentence that another has.
        for turn in range(max(sentences_wanted(section, preferences) for section in sections)):
            for section in sections:
                if turn >= sentences_wanted(section, preferences):
                    continue
                rows = _still_open(ranked[section.name], chosen[section.name], taken)
                if best := self._best_new(rows, taken, _score_needed(section, preferences, turn)):
                    chosen[section.name].append(best)
                    taken.append(best)

        used = {candidate.sentence for candidate in taken}
        claims: Claims = {}
        for section in sections:
            if in_order := sorted(chosen[section.name], key=self.candidates.index):
                claims[section.name] = tuple(
                    self._claim(candidate, section, preferences, used) for candidate in in_order
                )
        return claims

    def evidence_on(self, topic: str, quoted: Sequence[Evidence]) -> tuple[Evidence, ...]:
        """The sentence that says most about the topic, if one that is not `quoted` names it."""
        words, said = set(_stems(topic)), " ".join(quote.quote for quote in quoted)

        def merit(candidate: Quotable) -> float:
            shared = sum(candidate.words.get(word, 0) for word in sorted(words))
            return _WORDS_WEIGHT * shared + candidate.merit

        naming = (one for one in self.candidates if words & one.words.keys())
        unquoted = (one for one in naming if one.sentence.text not in said)
        best = sorted(unquoted, key=merit, reverse=True)[:_COMPARED_BY_MEANING]
        if not best:
            return ()
        closest = best[int(similarity(self.embeddings, _texts(best), [topic]).argmax())]
        return (evidence(self.document, closest.sentence),)

    def _best_new(self, rows: Scored, taken: Sequence[Quotable], needed: float) -> Quotable | None:
        """Papers say the same in their abstract, introduction and conclusion, so repeats lose."""
        table = similarity(self.embeddings, _texts(one for _, one in rows), _texts(taken))
        best = None
        for (score, candidate), likeness in zip(rows, table, strict=True):
            rivals = [place for place, other in enumerate(taken) if _can_repeat(candidate, other)]
            overlap = max((candidate.overlap(taken[place]) for place in rivals), default=0)
            alike = likeness[rivals].max(initial=0)
            repeats = max(alike - _ALIKE_MEANING, overlap - _RELATED_OVERLAP, 0)
            if overlap < _SAME_OVERLAP and (net := score - _REPEAT_PENALTY * repeats) > needed:
                best, needed = candidate, net
        return best

    def _claim(
        self,
        candidate: Quotable,
        section: ExtractedSection,
        preferences: ReportPreferences,
        used: set[PaperSentence],
    ) -> Claim:
        """Any further sentence that it quotes is added to `used`."""
        first = _first_sentence(candidate, used) if section.brings_context else candidate.sentence
        used.add(first)
        quotes = [evidence(self.document, first, candidate.sentence)]
        if preferences.evidence == "more" and (support := self._support(candidate, used)):
            used.add(support.sentence)
            quotes.append(evidence(self.document, support.sentence))
        return Claim(text=quotes[0].quote, evidence=tuple(quotes))

    def _support(self, claim: Quotable, used: set[PaperSentence]) -> Quotable | None:
        """Where another paragraph of the body goes into the same matter."""
        others = (
            other
            for other in self.candidates
            if other.sentence.paragraph not in (None, claim.sentence.paragraph)
            and other.sentence not in used
            and _RELATED_OVERLAP < claim.overlap(other) < _SAME_OVERLAP
        )
        return max(others, key=lambda other: 8 * claim.overlap(other) + other.merit, default=None)


def sentences_wanted(section: ExtractedSection, preferences: ReportPreferences) -> int:
    count = section.counts[("short", "standard", "long").index(preferences.length)]
    return count + _MORE_FOR_FOCUS if section.focus == preferences.focus else count


def _candidates(title: str, sentences: Sequence[PaperSentence]) -> list[Quotable]:
    title_words, *words = _word_vectors([title, *(sentence.prose for sentence in sentences)])

    def words_in(role: str) -> list[WordVector]:
        return [words[place] for place, sentence in enumerate(sentences) if sentence.role == role]

    summary = _centroid(words_in("abstract") or words_in("conclusion"))
    gist = _centroid([title_words, summary, _centroid(words)])
    cues = sentence_cues(title, sentences)
    return [
        Quotable(
            sentence,
            sentences[place - 1] if sentence.place else None,
            frozenset({*cues[place], sentence.role}),
            words[place],
            _WORDS_WEIGHT * _cosine(words[place], gist) - _awkwardness(sentence, cues[place]),
        )
        for place, sentence in enumerate(sentences)
        if len(sentence.prose.split()) >= _FEWEST_WORDS and len(sentence.text) <= _LONGEST
    ]


def _awkwardness(sentence: PaperSentence, cues: set[str]) -> float:
    prose = sentence.prose
    words = prose.split()
    formulas = 1 - len(prose) / len(sentence.text)
    debris = 1 - sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / len(words)
    is_fragment = not is_finished(sentence.text) or prose[0].islower()
    return (
        sum(penalty for cue, penalty in _CONTEXT_PENALTIES.items() if cue in cues)
        + (1.0 if "theorem" in cues else 3.0) * formulas
        + 8.0 * max(debris - 0.2, 0)
        + 0.04 * max(len(words) - _MOST_WORDS, 0)
        + 0.2 * max(12 - len(words), 0)
        + (3.0 if is_fragment else 0)
        + (2.0 if sentence.is_footnote else 0)
    )


def _by_wording(candidates: Sequence[Quotable], section: ExtractedSection) -> Scored:
    foretold = _centroid(
        [one.words for one in candidates if one.is_in_abstract and section.abstract_cue in one.cues]
    )

    def score(candidate: Quotable) -> float:
        place = section.role_weights.get(candidate.sentence.role, _UNLISTED_ROLE_WEIGHT)
        wording = sum(section.cue_weights.get(cue, 0) for cue in sorted(candidate.cues))
        echo = 0.0
        if foretold:
            echo = min(_cosine(candidate.words, foretold), _FULL_ECHO) - _FULL_ECHO / 2
        return candidate.merit + place + wording + _WORDS_WEIGHT * echo

    needs = [set(choice.split("+")) for choice in section.needs.split()]
    fitting = (one for one in candidates if any(need <= one.cues for need in needs))
    return _best_first((score(candidate), candidate) for candidate in fitting)


def _score_needed(section: ExtractedSection, preferences: ReportPreferences, turn: int) -> float:
    """A reader who wants a long report, or more of this section, accepts weaker sentences."""
    wishes = [section.focus == preferences.focus, preferences.length == "long"]
    return max(_FURTHER_SCORE - sum(wishes) if turn else _FIRST_SCORE, section.least_score)


def _still_open(rows: Scored, own: Sequence[Quotable], taken: Sequence[Quotable]) -> Scored:
    """The best that are left. The reader has the abstract, so a section soon turns to the body."""
    penalty = _ABSTRACT_AGAIN_PENALTY * sum(candidate.is_in_abstract for candidate in own)
    left = [
        (score - penalty if candidate.is_in_abstract else score, candidate)
        for score, candidate in rows
        if candidate not in taken
    ]
    return left[: _SHORTLIST // 2]


def _can_repeat(one: Quotable, other: Quotable) -> bool:
    """An abstract does not repeat itself, and a theorem says exactly what it only sketches."""
    adds = one.is_in_abstract or "theorem" in one.cues
    return not (adds and other.is_in_abstract) or one.words == other.words


def _first_sentence(candidate: Quotable, used: set[PaperSentence]) -> PaperSentence:
    """Where its quote starts: at the sentence before, if it refers to that and both fit."""
    before = candidate.before
    if not before or before in used or not candidate.cues & {"leans", "continues"}:
        return candidate.sentence
    return before if candidate.sentence.end - before.start <= _LONGEST_PAIR else candidate.sentence


def _best_first(rows: Iterable[tuple[float, Quotable]]) -> Scored:
    return sorted(rows, key=lambda row: -row[0])


def _texts(candidates: Iterable[Quotable]) -> list[str]:
    return [candidate.sentence.text for candidate in candidates]


def _stems(text: str, shortest: int = 1) -> list[str]:
    return [stemmed(word) for run in runs(text) for word in run if len(word) >= shortest]


def _word_vectors(texts: Sequence[str]) -> list[WordVector]:
    """TF-IDF within the paper, damped because its subject is in many of its sentences."""
    bags = [dict.fromkeys(_stems(text, shortest=2)) for text in texts]
    holding = Counter(word for bag in bags for word in bag)
    rarity = {word: math.log(1 + len(bags) / count) ** 0.5 for word, count in holding.items()}
    return [_unit({word: rarity[word] for word in bag}) for bag in bags]


def _centroid(vectors: Sequence[WordVector]) -> WordVector:
    total: WordVector = {}
    for vector in vectors:
        for word, weight in vector.items():
            total[word] = total.get(word, 0) + weight
    return _unit(total)


def _unit(vector: WordVector) -> WordVector:
    length = math.hypot(*vector.values())
    return {word: weight / length for word, weight in vector.items()}


def _cosine(short: WordVector, other: WordVector) -> float:
    return sum(weight * other.get(word, 0) for word, weight in short.items())
