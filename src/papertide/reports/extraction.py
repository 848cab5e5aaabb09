"""The extracted sections of a report, in the paper's own sentences."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from papertide.core.records.document import Document
from papertide.core.records.profile import ReportPreferences
from papertide.core.records.report import Claim, Evidence, Field
from papertide.nlp.embedding import Embeddings
from papertide.nlp.similarity import similarity
from papertide.nlp.terms import runs, stemmed
from papertide.reports import sentence_patterns
from papertide.reports.paper_structure import PaperSentence, evidence, is_finished
from papertide.reports.sentence_patterns import add_standing

# For each field, a paper's sentences from the most to the least fitting.
#
# Wording, place and shared words rank them all. Meaning, which costs more, reranks the best.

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
    sentence: PaperSentence
    before: PaperSentence | None
    """In its paragraph."""
    cues: frozenset[str]
    words: Weights
    merit: float
    """Whatever the field: how central it is, and how well it reads alone."""

    def likeness(self, other: "Candidate") -> float:
        return _cosine(self.words, other.words)


Ranked = dict[Field, list[tuple[float, Candidate]]]


def candidates(title: str, sentences: Sequence[PaperSentence]) -> list[Candidate]:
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


def _awkwardness(sentence: PaperSentence, shown: set[str]) -> float:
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


# In the order in which the fields choose. Each count is for a short, standard and long report.
_COUNTS: dict[Field, tuple[int, int, int]] = {
    "one_sentence_summary": (1, 1, 1),
    "limitations": (1, 2, 4),
    "key_results": (2, 3, 6),
    "core_method": (1, 3, 5),
    "main_contributions": (1, 3, 4),
    "research_background": (1, 2, 4),
}
_FOCUS: dict[str, Field] = {
    "method": "core_method",
    "results": "key_results",
    "background": "research_background",
    "limitations": "limitations",
}
_FOR_FOCUS = 2
_GOOD, _PASSABLE = 4.0, 0.5
"""The scores that a further sentence needs, and that a field's only one needs."""
_STATED = 3.5
"""No limitation is better than a doubtful one."""
_SUPPORTS, _SAME = 0.25, 0.65
"""Shares of their words that two sentences have in common."""
_ALIKE, _FOR_REPEATING = 0.68, 12.0
_FOR_ABSTRACT_AGAIN = 1.5
_LONGEST_PAIR = 480


def wanted(field: Field, preferences: ReportPreferences) -> int:
    count = _COUNTS[field][("short", "standard", "long").index(preferences.length)]
    return count + _FOR_FOCUS * (_FOCUS.get(preferences.focus) == field)


def extract(
    document: Document,
    pool: Sequence[Candidate],
    ranked: Ranked,
    preferences: ReportPreferences,
    embeddings: Embeddings,
) -> dict[Field, tuple[Claim, ...]]:
    chosen: dict[Field, list[Candidate]] = {field: [] for field in _COUNTS}
    taken: list[Candidate] = []
    # In turns, so that one field cannot take the only sentence that another has.
    for turn in range(max(wanted(field, preferences) for field in _COUNTS)):
        for field, own in chosen.items():
            is_focus = _FOCUS.get(preferences.focus) == field
            least = _GOOD - is_focus - (preferences.length == "long") if turn else _PASSABLE
            least = max(least, _STATED) if field == "limitations" else least
            if turn < wanted(field, preferences):
                rows = _open_to(own, ranked[field], taken)
                own += _best(rows, taken, least, embeddings)
                taken += [each for each in own if each not in taken]
    used = {each.sentence for each in taken}

    def claim(each: Candidate, field: Field) -> Claim:
        first = each.sentence if field == "one_sentence_summary" else _opener(each, used)
        quotes = [evidence(document, first, each.sentence)]
        if preferences.evidence == "more":
            quotes += _support(document, each, pool, used)
        return Claim(text=quotes[0].quote, evidence=tuple(quotes))

    return {
        field: tuple(claim(each, field) for each in sorted(own, key=pool.index))
        for field, own in chosen.items()
        if own
    }


def _open_to(
    own: Sequence[Candidate], rows: Sequence[tuple[float, Candidate]], taken: Sequence[Candidate]
) -> list[tuple[float, Candidate]]:
    """The best that are left. The reader has the abstract, so a field soon turns to the body."""
    quoted = sum(each.sentence.role == "abstract" for each in own)
    left = [
        (score - _FOR_ABSTRACT_AGAIN * quoted * (each.sentence.role == "abstract"), each)
        for score, each in rows
        if each not in taken
    ]
    return left[: SHORTLIST // 2]


def _best(
    rows: Sequence[tuple[float, Candidate]],
    taken: Sequence[Candidate],
    least: float,
    embeddings: Embeddings,
) -> list[Candidate]:
    """One or none. Papers say the same thing in their abstract, introduction and conclusion."""
    texts = [each.sentence.text for _, each in rows]
    table = similarity(embeddings, texts, [each.sentence.text for each in taken])
    best = []
    for (score, each), likeness in zip(rows, table, strict=True):
        rivals = [n for n, other in enumerate(taken) if _can_repeat(each, other)]
        words = max((each.likeness(taken[n]) for n in rivals), default=0)
        repeats = max(likeness[rivals].max(initial=0) - _ALIKE, words - _SUPPORTS, 0)
        if words < _SAME and score - _FOR_REPEATING * repeats > least:
            best, least = [each], score - _FOR_REPEATING * repeats
    return best


def _can_repeat(one: Candidate, other: Candidate) -> bool:
    """An abstract does not repeat itself, and a theorem says exactly what it only sketches."""
    adds = one.sentence.role == "abstract" or "theorem" in one.cues
    return not (adds and other.sentence.role == "abstract") or one.words == other.words


def _opener(each: Candidate, used: set[PaperSentence]) -> PaperSentence:
    """A sentence such as "This fails for ..." brings the one that it refers to."""
    before = each.before
    if not before or before in used or not each.cues & {"leans", "continues"}:
        return each.sentence
    if each.sentence.end - before.start > _LONGEST_PAIR:
        return each.sentence
    used.add(before)
    return before


def _support(
    document: Document, claim: Candidate, pool: Sequence[Candidate], used: set[PaperSentence]
) -> list[Evidence]:
    """Where another paragraph of the body goes into the same matter."""
    others = (
        each
        for each in pool
        if each.sentence.paragraph not in (None, claim.sentence.paragraph)
        and each.sentence not in used
        and _SUPPORTS < claim.likeness(each) < _SAME
    )
    best = max(others, key=lambda each: 8 * claim.likeness(each) + each.merit, default=None)
    if best is None:
        return []
    used.add(best.sentence)
    return [evidence(document, best.sentence)]
