"""A name for a group of papers, as their field would give it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.phrase_uses import Use, name_of, uses, uses_by_key
from papertide.nlp.subjects import is_everyday
from papertide.nlp.terms import stemmed
from papertide.nlp.vocabulary import topic_by_key

# What counts for a name. docs/evaluation/understanding.md says what these were chosen on.
_PAPERS, _TITLES, _WORDS, _MEANING = 1.5, 1.5, 5.0, 7.0
_TERM, _BEGINNING, _SINGLE_WORD = 1.0, 0.5, -2.5
_EVERYDAY_WORD, _ELSEWHERE = -3.0, -3.0
_CONSIDERED, _COMPARED = 100, 20
"""So many of the best phrases are looked for in other papers, and compared by meaning."""


@dataclass(slots=True)
class _Phrase:
    key: str
    papers: int = 0
    titles: int = 0
    is_in_abstracts: bool = False
    uses: list[Use] = field(default_factory=list)

    @property
    def is_term(self) -> bool:
        return any(use.is_term for use in self.uses)

    @property
    def name(self) -> str:
        return name_of(self.uses, only_in_titles=not self.is_in_abstracts)


def names_for(
    papers: Sequence[Paper], others: Sequence[Paper], embeddings: Embeddings
) -> list[str]:
    """Names for the papers that set them apart from `others`, best first."""
    merits = {phrase.name: merit for merit, phrase in _ranked(papers, others)[:_COMPARED]}
    if embeddings.model and merits:
        texts = [paper.text for paper in papers]
        # The cosine with the papers' mean vector, which is fair to a group that is spread out.
        spread = math.sqrt(max(similarity(embeddings, texts, texts).mean(), 0.01))
        alike = similarity(embeddings, list(merits), texts).mean(axis=1) / spread
        for name, likeness in zip(merits, alike.tolist(), strict=True):
            merits[name] += _MEANING * likeness
    return sorted(merits, key=lambda name: -merits[name])


def _ranked(papers: Sequence[Paper], others: Sequence[Paper]) -> list[tuple[float, _Phrase]]:
    """Each phrase that could be a name, with its merit by words alone, best first."""
    phrases: dict[str, _Phrase] = {}
    with_word: Counter[str] = Counter()
    for paper in papers:
        own = uses_by_key(paper.text)
        in_title = Counter(use.key for use in uses(paper.title))
        for key, found in own.items():
            phrase = phrases.setdefault(key, _Phrase(key))
            phrase.papers += 1
            phrase.titles += key in in_title
            phrase.is_in_abstracts |= len(found) > in_title[key]
            phrase.uses += found
        with_word.update({*stemmed(paper.text).split(), *" ".join(own).split()})

    def merit(phrase: _Phrase) -> float:
        words = phrase.key.split()
        return (
            _PAPERS * math.log(phrase.papers / len(papers))
            + _TITLES * math.sqrt(phrase.titles / len(papers))
            # Papers on "mobile devices" may all have both words, though few have the phrase.
            + _WORDS * fmean(with_word[word] for word in words) / len(papers)
            + _TERM * phrase.is_term
            + _BEGINNING * fmean(use.begins for use in phrase.uses)
            + _SINGLE_WORD * (len(words) == 1)
            + _EVERYDAY_WORD * (len(words) == 1 and is_everyday(phrase.uses[0].written))
        )

    def merit_among_others(phrase: _Phrase) -> float:
        holding = sum(f" {phrase.key} " in stemmed(paper.text) for paper in others)
        return merit(phrase) + _ELSEWHERE * holding / (len(others) + 1)

    able = (phrase for phrase in phrases.values() if _can_name(phrase, len(papers)))
    best = sorted(able, key=merit, reverse=True)[:_CONSIDERED]
    return sorted(((merit_among_others(one), one) for one in best), key=lambda pair: -pair[0])


def _can_name(phrase: _Phrase, papers: int) -> bool:
    if phrase.uses[0].is_participle and not topic_by_key(phrase.key):
        return False
    if phrase.is_term:
        return True
    if phrase.papers < min(2, papers) or not any(use.ends for use in phrase.uses):
        return False
    return phrase.uses[0].is_plain or (phrase.titles > 0 and phrase.papers >= 3)
