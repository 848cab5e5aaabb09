"""A word that no text holds is taken for a slip, if the texts hold one that is a letter away."""

import re
from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase

from papertide.graph.search.context import SearchContext, wording
from papertide.graph.search.query import Query, read_query
from papertide.store.search.clauses import any_of, phrase
from papertide.store.search.index import Index

_MENDABLE = re.compile(r"[A-Za-z][a-z]{5,24}")
"""Shorter words have too many neighbours, and capitals inside mark a name."""
_MOST_MENDED = 4
_WITNESSES = 50


def respelled(shelf: SearchContext, query: Query) -> Query:
    """What is in quotes stays as it was typed."""
    words = [t for t in query.terms if _MENDABLE.fullmatch(t) and t not in query.required]
    text = query.text
    for word in [each for each in words if not _holders(shelf.index, [each], 1)][:_MOST_MENDED]:
        if meant := _commonest(shelf.index, _neighbours(word.lower())):
            shelf.progress.notice(f"No paper has “{word}”; searching for “{meant}”.")
            text = re.sub(rf"\b{word}\b", meant, text)
    return query if text == query.text else read_query(text)


def _holders(index: Index, words: Iterable[str], most: int) -> list[int]:
    """Some abstracts and some paragraphs that hold any of the words."""
    clause = any_of(map(phrase, words))
    found = (index.matching(clause, paragraphs=kind, most=most) for kind in (False, True))
    return [row for rows in found for row in rows.tolist()]


def _commonest(index: Index, words: set[str]) -> str:
    """The index knows only stems, so the texts themselves say which spelling is real."""
    texts = index.texts(_holders(index, words, _WITNESSES))
    text = " ".join(map(wording, texts.values())).lower()
    counts = Counter(word for word in re.findall(r"\w+", text) if word in words)
    return max(counts, key=counts.__getitem__, default="")


def _neighbours(word: str) -> set[str]:
    """With a letter dropped, added, changed, or swapped with the next. The first one stays."""
    found = set()
    for place in range(1, len(word) + 1):
        head, tail = word[:place], word[place:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return found
