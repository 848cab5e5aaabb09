"""A few words by which another service can find papers on the subject of a text."""

from collections import Counter

from papertide.core.records.paper import Paper
from papertide.nlp.phrase_uses import uses_by_key
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.terms import WORD
from papertide.nlp.vocabulary import rarity

_MOST_TOPICS, _MOST_WORDS, _ENOUGH_WORDS = 3, 5, 3
"""A catalogue finds only what has every word, so more would find less."""
_LONGEST_TEXT = 5_000
_LONGEST_PHRASE = 3
_UNKNOWN = 0.5
"""The worth of a phrase that the vocabulary lacks. Other fields than arXiv's have little else."""


def search_words(text: str, title: str = "", whole: str = "") -> str:
    """Its main topics, with commas between them. What recurs in the `whole` work counts more."""
    paper = Paper("", title, text[:_LONGEST_TEXT])
    known = subjects_of(paper)
    worth: Counter[str] = Counter()
    for key, same in uses_by_key(paper.text).items():
        whole_phrases = [use for use in same if use.begins and use.ends and use.is_plain]
        if key in known:
            name, weight = known[key].name, 1.0
        elif whole_phrases and 1 < len(key.split()) <= _LONGEST_PHRASE:
            name, weight = whole_phrases[0].written, _UNKNOWN
        else:
            continue
        uses = len(same) + 2 * (name.lower() in title.lower()) + min(whole.count(name) / 4, 4)
        worth[name] = weight * uses * sum(map(rarity, WORD.findall(name))) ** 0.5
    chosen: list[str] = []
    count = 0
    for name in unlike((name for name, _ in worth.most_common()), _MOST_TOPICS):
        if count < _ENOUGH_WORDS and count + len(WORD.findall(name)) <= _MOST_WORDS:
            chosen.append(name)
            count += len(WORD.findall(name))
    return ", ".join(chosen)
