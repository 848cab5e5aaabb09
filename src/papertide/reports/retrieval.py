"""For each field, a paper's sentences from the most to the least fitting.

Wording, place and shared words rank them all. Meaning, which costs more, reranks the best.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from papertide.core.records.report import Field
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.similarity import similarity
from papertide.nlp.terms import runs, stemmed
from papertide.reports import sentence_patterns
from papertide.reports.sentence_context import add_standing
from papertide.reports.sentences import Sentence, is_finished

PROFILE_WEIGHT = 0.25
"""The reader's share in a sentence's meaning, as in PaperFlow."""
SHORTLIST = 10
_FOR_WORDS, _FOR_MEANING = 4.0, 3.0
_FULL_ECHO = 0.3
"""Sharing more with the abstract than this adds nothing: it would only repeat it."""
_FEWEST_WORDS, _MOST_WORDS, _LONGEST = 7, 50, 900
_PLAIN_WORD = re.compile(r"[(“\"]?[A-Za-z][a-z’'-]*[,.;:)”\"]*|[A-Z][\w-]+[,.]?")

Weights = dict[str, float]


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    sentence: Sentence
    before: Sentence | None
    """In its paragraph."""
    cues: frozenset[str]
    words: Weights
    merit: float
    """Whatever the field: how central it is, and how well it reads alone."""

    def likeness(self, other: "Candidate") -> float:
        return _cosine(self.words, other.words)


Ranked = dict[Field, list[tuple[float, Candidate]]]


def candidates(title: str, sentences: Sequence[Sentence]) -> list[Candidate]:
    titled, *words = _word_vectors([title, *(each.prose for each in sentences)])
    framing = [w for w, s in zip(words, sentences, strict=True) if s.role == "abstract"]
    framing = framing or [
        w for w, s in zip(words, sentences, strict=True) if s.role == "conclusion"
    ]
    gist = _unit(_sum([titled, _unit(_sum(framing)), _unit(_sum(words))]))
    shown = [sentence_patterns.cues_in(each.text, each.prose) for each in sentences]
    add_standing(title, sentences, shown)
    return [
        Candidate(
            sentence,
            sentences[place - 1] if sentence.place else None,
            frozenset({*shown[place], sentence.role}),
            words[place],
            _FOR_WORDS * _cosine(words[place], gist) - _awkwardness(sentence, shown[place]),
        )
        for place, sentence in enumerate(sentences)
        if len(sentence.prose.split()) >= _FEWEST_WORDS and len(sentence.text) <= _LONGEST
    ]


def rank(pool: Sequence[Candidate], gist: str, interest: str, embeddings: Embeddings) -> Ranked:
    """`gist` says what the paper is about, and `interest` what its reader is after."""
    ranked = {field: _by_wording(pool, field) for field in sentence_patterns.WEIGHTS}
    best = list(dict.fromkeys(each for rows in ranked.values() for _, each in rows[:SHORTLIST]))
    table = similarity(embeddings, [each.sentence.text for each in best], [gist, interest or gist])
    fit = dict(zip(best, table @ [1 - PROFILE_WEIGHT, PROFILE_WEIGHT], strict=True))
    for rows in ranked.values():
        head = [(score + _FOR_MEANING * float(fit[each]), each) for score, each in rows[:SHORTLIST]]
        rows[:SHORTLIST] = sorted(head, key=lambda row: -row[0])
    return ranked


def _by_wording(pool: Sequence[Candidate], field: Field) -> list[tuple[float, Candidate]]:
    weights, places = sentence_patterns.WEIGHTS[field], sentence_patterns.PLACES[field]
    abstract = (each for each in pool if each.sentence.role == "abstract")
    foretold = _unit(
        _sum([e.words for e in abstract if sentence_patterns.FORETOLD_BY.get(field) in e.cues])
    )

    def score(each: Candidate) -> float:
        place = places.get(each.sentence.role, sentence_patterns.ELSEWHERE)
        echo = min(_cosine(each.words, foretold), _FULL_ECHO) - _FULL_ECHO / 2 if foretold else 0
        wording = sum(weights.get(cue, 0) for cue in sorted(each.cues))
        return each.merit + place + wording + _FOR_WORDS * echo

    needs = sentence_patterns.NEEDS[field]
    rows = [(score(each), each) for each in pool if any(need <= each.cues for need in needs)]
    return sorted(rows, key=lambda row: -row[0])


def _awkwardness(sentence: Sentence, shown: set[str]) -> float:
    prose = sentence.prose
    words = prose.split()
    formulas = 1 - len(prose) / len(sentence.text)
    debris = 1 - sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / len(words)
    return (
        -sum(weight for cue, weight in sentence_patterns.ALONE.items() if cue in shown)
        + (1.0 if "theorem" in shown else 3.0) * formulas
        + 8.0 * max(debris - 0.2, 0)
        + 0.04 * max(len(words) - _MOST_WORDS, 0)
        + 0.2 * max(12 - len(words), 0)
        + 3.0 * (not is_finished(sentence.text) or prose[0].islower())
        + 2.0 * sentence.is_footnote
    )


def _word_vectors(texts: Sequence[str]) -> list[Weights]:
    """TF-IDF within the paper, damped because its subject is in many of its sentences."""
    bags = [
        dict.fromkeys(stemmed(word) for run in runs(text) for word in run if len(word) > 1)
        for text in texts
    ]
    holding = Counter(word for bag in bags for word in bag)
    rarity = {word: math.log(1 + len(bags) / count) ** 0.5 for word, count in holding.items()}
    return [_unit({word: rarity[word] for word in bag}) for bag in bags]


def _sum(vectors: Sequence[Weights]) -> Weights:
    total: Weights = {}
    for vector in vectors:
        for word, weight in vector.items():
            total[word] = total.get(word, 0) + weight
    return total


def _unit(vector: Weights) -> Weights:
    length = math.hypot(*vector.values())
    return {word: weight / length for word, weight in vector.items()}


def _cosine(short: Weights, other: Weights) -> float:
    return sum(weight * other.get(word, 0) for word, weight in short.items())
