"""The phrases that some papers share, from their words alone.

These reach scores, through reading signals, so they must not draw on the shipped vocabulary.
"""

from collections import Counter
from collections.abc import Sequence

from papertide.core.records.paper import Paper
from papertide.nlp.terms import distinct, phrases_of, stemmed

_INSEPARABLE = 0.75


def key_phrases(papers: Sequence[Paper], others: Sequence[Paper], limit: int) -> list[str]:
    """The phrases that most of `papers` share and few of `others` have, most telling first."""
    in_title: Counter[str] = Counter()
    in_text: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for paper in papers:
        in_title.update(phrases_of(paper.title).keys())
        in_text.update(phrases_of(paper.text).keys())
        spelling.update(phrases_of(paper.text))
    shared = [key for key, count in in_text.items() if count >= min(2, len(papers))]
    # "fast radio" is only a piece of "fast radio burst" if it seldom stands without the rest.
    pieces = {
        piece
        for key in shared
        for piece in (key.partition(" ")[2], key.rpartition(" ")[0])
        if in_text[key] >= _INSEPARABLE * in_text[piece] and len(papers) > 1
    }
    shared = [key for key in shared if key not in pieces]
    elsewhere = [stemmed(paper.text) for paper in others]

    def reach(key: str) -> float:
        # Pairs name a subject far better than single words; longer phrases must earn it.
        return (in_text[key] + 2 * in_title[key]) * (0.35, 1.0, 1.15, 1.2)[key.count(" ")]

    def merit(key: str) -> float:
        whole = f" {key} "
        commonness = sum(whole in text for text in elsewhere) / (len(elsewhere) + 1)
        return reach(key) * (1 - commonness) ** 3

    widest = sorted(shared or in_title, key=lambda key: (-reach(key), key))[: 10 * limit]
    ranked = sorted(widest, key=merit, reverse=True)
    return distinct((spelling[key] for key in ranked if key in spelling), limit)
