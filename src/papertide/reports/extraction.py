"""The fields of a report in the paper's own sentences, none of them twice."""

from collections.abc import Sequence

from papertide.core.records.document import Document
from papertide.core.records.profile import ReportPreferences
from papertide.core.records.report import Claim, Evidence, Field
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.similarity import similarity
from papertide.reports.retrieval import SHORTLIST, Candidate, Ranked
from papertide.reports.sentences import Sentence, evidence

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


def _opener(each: Candidate, used: set[Sentence]) -> Sentence:
    """A sentence such as "This fails for ..." brings the one that it refers to."""
    before = each.before
    if not before or before in used or not each.cues & {"leans", "continues"}:
        return each.sentence
    if each.sentence.end - before.start > _LONGEST_PAIR:
        return each.sentence
    used.add(before)
    return before


def _support(
    document: Document, claim: Candidate, pool: Sequence[Candidate], used: set[Sentence]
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
