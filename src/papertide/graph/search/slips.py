"""Mending slips of the keyboard in a query, by the words and names that the index holds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from papertide.core.progress import Progress
from papertide.core.text import words
from papertide.graph.search.query import Query, read_query
from papertide.nlp.networks import word_vectors
from papertide.store.search_index import Clause, Index, all_of, any_of, phrase

_CORRECTABLE = re.compile(r"[A-Za-z][a-z]{4,24}")
"""Shorter words have too many neighbours, and capitals inside mark a name."""
_MOST_CORRECTED = 4
_TEXTS_CONSULTED = 50


def respelled(index: Index, query: Query, progress: Progress) -> Query:
    """A word that no text holds is taken for a slip, if the texts hold one a letter away.

    What is in quotes stays as it was typed, and so does a word that is common English.
    """
    spellings, text = query.spellings(), query.text
    clauses = {term: _any_phrase(spellings[term]) for term in query.terms}
    strange = (term for term in query.terms if term not in query.required and _is_strange(term))
    slips = [word for word in strange if not _rows_holding(index, clauses[word], 1)]
    for word in slips[:_MOST_CORRECTED]:
        others = [clauses[term] for term in query.terms if term not in slips]
        near = one_letter_away(word.lower())
        # "Yoshua Bengo" means the word that stands beside "Yoshua", not the commoner "bingo".
        if meant := _commonest(index, near, others) or _commonest(index, near, ()):
            meant = meant.capitalize() if word.istitle() else meant
            progress.notice(f"No paper has “{word}”; searching for “{meant}”.")
            text = re.sub(rf"\b{word}\b", meant, text)
    return query if text == query.text else read_query(text)


def one_letter_away(word: str) -> set[str]:
    """With a letter dropped, added, changed, or swapped with the next. The first one stays."""
    found = set()
    for place in range(1, len(word) + 1):
        head, tail = word[:place], word[place:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return found


def _is_strange(word: str) -> bool:
    return bool(_CORRECTABLE.fullmatch(word)) and word.lower() not in word_vectors()[0]


def _commonest(index: Index, wanted: set[str], beside: Sequence[Clause]) -> str:
    """The index knows only stems, so the texts themselves say which spelling is real."""
    rows = _rows_holding(index, all_of([_any_phrase(wanted), *beside]), _TEXTS_CONSULTED)
    text = " ".join(" ".join(text) for text in index.texts(rows).values())
    counts = Counter(word for word in words(text) if word in wanted)
    return max(counts, key=counts.__getitem__, default="")


def _any_phrase(phrases: Iterable[str]) -> Clause:
    return any_of(map(phrase, phrases))


def _rows_holding(index: Index, clause: Clause, most: int) -> list[int]:
    """Some abstracts and some paragraphs."""
    found = (index.matching(clause, paragraphs=kind, most=most) for kind in (False, True))
    return [row for rows in found for row in rows.tolist()]
