"""A search, from a typed query to hits: words and vectors propose texts, and both order them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from string import ascii_lowercase

import numpy as np

from papertide.core.errors import InputError
from papertide.core.records.paper import normal_id
from papertide.core.records.search import Hit, Scope, Snippet
from papertide.core.text import fold, tidy
from papertide.graph import versions
from papertide.graph.search import indexing
from papertide.graph.search.bm25 import WordSearch
from papertide.graph.search.indexing import BinaryVectors, SearchContext, embedded_text
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, in_letters, phrases_of, stemmed
from papertide.nlp.topics import written_out
from papertide.nlp.vocabulary import topics_in
from papertide.store import papers, search_index
from papertide.store.search_index import Index, IndexedText, Rows, owners, position

_LONGEST_QUERY = 1_000
_MOST_TERMS = 32

_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')
_TERM = re.compile(rf"{WORD.pattern}(?:[-.]{WORD.pattern})*")
_SHORTEST_ABBREVIATION = 3

_BY_WORDS, _BY_VECTOR, _BY_RELATED_TERMS = 25, 20, 15
"""How many texts each way proposes. Embedding them is most of what a new search costs."""
_MEANING_SHARE = 0.6
_UNRELATED, _CLOSE = 0.15, 0.7
"""Cosines to a query: that of any text, and that of one which is all about it."""
_LEAST_COSINE = 0.3
"""A text that has none of the words must be this close."""
_PARAGRAPH_DISCOUNT = 0.85
"""What a paper keeps of its paragraph's score: an abstract says what the whole is about."""
_FULL_PARAGRAPH = 120
"""Shorter paragraphs, in characters, lose up to half: BM25 and embeddings both favour scraps."""
_EXAMPLES, _RELATED_TERMS = 5, 8
_CORRECTABLE = re.compile(r"[A-Za-z][a-z]{5,24}")
"""Shorter words have too many neighbours, and capitals inside mark a name."""
_MOST_CORRECTED = 4
_TEXTS_CONSULTED = 50
_SNIPPET_LENGTH = 240
_LEAD = 60
"""The most that is shown before the first match."""


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...]
    """Its telling words and its phrases, in order. A compound such as GPT-4 is one term."""
    required: tuple[str, ...] = ()
    """The phrases in quotes."""
    is_private: bool = False
    """If so, not even its vector is kept."""

    def spellings(self) -> dict[str, list[str]]:
        """For each term, what the index may hold in its place.

        An abbreviation stands for each word of its topic, and the topic for it, but not in quotes.
        """
        found = {term: _index_spellings(term) for term in self.terms}
        for topic in topics_in(self.text):
            short, parts = topic.abbreviation, set(stemmed(topic.name).split())
            for term in set(self.terms) - set(self.required):
                if stemmed(term) == stemmed(short):
                    found[term].append(topic.name)
                elif len(short) >= _SHORTEST_ABBREVIATION and parts >= set(stemmed(term).split()):
                    found[term].append(short)
        return found


def read_query(typed: str) -> Query:
    """Only double quotes mean anything; all else is text."""
    if len(typed) > _LONGEST_QUERY:
        raise InputError(
            f"A query can have {_LONGEST_QUERY:,} characters; this has {len(typed):,}."
        )
    text = unicodedata.normalize("NFKC", tidy(typed))
    terms, required = [], []
    for place, part in enumerate(_QUOTED.split(text)):
        words = _TERM.findall(without_markup(part))
        if place % 2 and words:
            required.append(" ".join(words))
            terms.append(required[-1])
        else:
            terms += filter(_is_telling, words)
    # A query of nothing but small words may well be a title.
    distinct = {fold(term): term for term in terms or _TERM.findall(text)}
    return Query(text, tuple(distinct.values())[:_MOST_TERMS], tuple(required))


def passage_query(passage: str) -> Query:
    """Somebody's own prose, in which quotes, ids and names mean nothing special."""
    query = read_query(_QUOTED.sub(r" \1 ", tidy(passage))[:_LONGEST_QUERY])
    return replace(query, is_private=True)


def about(context: SearchContext, query: Query, scope: Scope, limit: int) -> list[Hit]:
    among = indexing.papers_in_scope(context.index, scope)
    scores = _Finder(context, query, among, paragraphs=False).best(limit)
    return _hits(context, scores, list(chain(*query.spellings().values())))


def search(
    context: SearchContext, query: Query, scope: Scope, limit: int, *, paragraphs: bool
) -> list[Hit]:
    """A query without terms gives the newest papers of the scope."""
    among = indexing.papers_in_scope(context.index, scope)
    if not query.terms and among is not None:
        return _hits(context, dict.fromkeys(context.index.newest(among, limit), 1.0), ())
    if not paragraphs and (named := _named(context, query.text, among)):
        return _hits(context, named, ())
    query = _respelled(context, query)
    scores = _Finder(context, query, among, paragraphs=paragraphs).best(limit)
    return _hits(context, scores, list(chain(*query.spellings().values())))


def _index_spellings(term: str) -> list[str]:
    """The index drops symbols, so there "C++" as it stands would be the letter C."""
    spelt = WORD.sub(lambda word: in_letters(word[0]), term)
    if spelt == fold(term):
        return [term]
    if set(term) & set("+#*"):
        return [spelt] if WORD.fullmatch(term) else [term]
    return [term, spelt]


def _is_telling(word: str) -> bool:
    return fold(word) not in STOP_WORDS or (len(word) > 1 and word.isupper())


def _named(context: SearchContext, text: str, among: Rows | None) -> dict[int, float]:
    """The paper whose id, DOI or link is all that was typed."""
    with context.database.reading() as connection:
        ids = [] if " " in text else papers.resolve(connection, [normal_id(text)]).values()
    numbers = context.index.numbers_of(ids).values()
    return {number: 1.0 for number in numbers if among is None or number in among}


def _hits(context: SearchContext, scores: Mapping[int, float], terms: Sequence[str]) -> list[Hit]:
    numbers = owners(np.array(list(scores), np.int64))
    ids, texts = context.index.ids_of(numbers), context.index.texts(scores)
    with context.database.reading() as connection:
        stored = versions.papers_or_submissions(connection, ids.values())
    # Another process may have deleted a paper by now.
    found = {
        row: paper
        for row, number in zip(scores, numbers.tolist(), strict=True)
        if row in texts and (paper := stored.get(ids.get(number, "")))
    }
    titles = search_index.marked([paper.title for paper in found.values()], terms)
    bodies = search_index.marked([texts[row].body for row in found], terms)
    return [
        Hit(paper, round(scores[row], 4), title, _excerpt(body), position(row), texts[row].section)
        for (row, paper), title, body in zip(found.items(), titles, bodies, strict=True)
    ]


class _Finder:
    """Finds paragraphs; or papers, each by its best text, which is an abstract or a paragraph."""

    def __init__(
        self, context: SearchContext, query: Query, allowed: Rows | None, *, paragraphs: bool
    ) -> None:
        self._context, self._query, self._allowed = context, query, allowed
        self._wants_paragraphs = paragraphs
        self._words = WordSearch(
            context.index,
            allowed,
            query.required,
            spellings=query.spellings(),
            abstracts=not paragraphs,
        )
        embeddings = context.embeddings.without_cache() if query.is_private else context.embeddings
        vectors = embeddings.vectors([written_out(query.text)])
        self._vector = None if vectors is None else vectors[0]
        self._texts: dict[int, IndexedText] = {}
        self._cosines: dict[int, float] = {}

    def best(self, count: int) -> dict[int, float]:
        """Scores by row, best first."""
        nearest = self._nearest(count)
        scores = self._words.scores(self._query.terms, nearest)
        self._measure([*nearest, *islice(self._wanted(scores), max(count, _BY_WORDS))])
        if self._cosines and (related := self._related_terms()):
            self._measure(self._words.proposed(related, _BY_RELATED_TERMS))
        if self._cosines:
            scores = {
                row: (1 - _MEANING_SHARE) * scores.get(row, 0) + _MEANING_SHARE * _closeness(cosine)
                for row, cosine in self._cosines.items()
                if row in scores or cosine >= _LEAST_COSINE
            }
        return dict(islice(self._wanted(scores).items(), count))

    def _wanted(self, scores: Mapping[int, float]) -> dict[int, float]:
        """Weighed by the kind of text, best first: only paragraphs, or one text for each paper."""
        self._read(row for row in scores if position(row) is not None)
        scores = {row: score * self._weight(row) for row, score in scores.items()}
        rows = sorted(scores, key=lambda row: -scores[row])
        if self._wants_paragraphs:
            return {row: scores[row] for row in rows if position(row) is not None}
        _, firsts = np.unique(owners(np.array(rows, np.int64)), return_index=True)
        return {rows[place]: scores[rows[place]] for place in sorted(firsts)}

    def _weight(self, row: int) -> float:
        if position(row) is None or row not in self._texts:
            return 1
        fullness = (1 + min(len(self._texts[row].body) / _FULL_PARAGRAPH, 1)) / 2
        return fullness if self._wants_paragraphs else fullness * _PARAGRAPH_DISCOUNT

    def _read(self, rows: Iterable[int]) -> None:
        self._texts |= self._context.index.texts(set(rows) - self._texts.keys())

    def _nearest(self, count: int) -> list[int]:
        """The closest abstracts by vector. A search for paragraphs only borrows their words."""
        if self._vector is None:
            return []
        among = self._allowed
        if self._words.eligible is not None:
            rows = self._words.eligible
            among = rows[rows == owners(rows)]
        most = _EXAMPLES if self._wants_paragraphs else max(count, _BY_VECTOR)
        vectors = BinaryVectors(self._context).complete_if_few(self._allowed)
        return vectors.nearest(self._vector, among, most)

    def _measure(self, rows: Sequence[int]) -> None:
        """Embed these texts, and note their cosines to the query."""
        if self._vector is None:
            return
        self._read(rows)
        texts = {row: self._texts[row] for row in rows if row in self._texts}
        vectors = self._context.embeddings.vectors(list(map(embedded_text, texts.values())))
        if vectors is not None:
            self._cosines.update(zip(texts, (vectors @ self._vector).tolist(), strict=True))

    def _related_terms(self) -> list[str]:
        """The phrases that the closest texts share: the field's own words for what was asked."""
        closest = sorted(self._cosines, key=lambda row: -self._cosines[row])[:_EXAMPLES]
        counts: Counter[str] = Counter()
        written: dict[str, str] = {}
        for text in map(self._texts.__getitem__, closest):
            for phrases in (phrases_of(text.title), phrases_of(embedded_text(text))):
                counts.update(phrases.keys())
                written |= phrases
        pairs = [key for key, count in counts.most_common() if key.count(" ") == 1 and count > 1]
        return [written[key] for key in pairs[:_RELATED_TERMS]]


def _closeness(cosine: float) -> float:
    return max(cosine - _UNRELATED, 0) / max(_CLOSE - _UNRELATED, cosine - _UNRELATED)


def _respelled(context: SearchContext, query: Query) -> Query:
    """A word that no text holds is taken for a slip, if the texts hold one a letter away.

    What is in quotes stays as it was typed.
    """
    words = [
        term for term in query.terms if _CORRECTABLE.fullmatch(term) and term not in query.required
    ]
    text = query.text
    unknown = [word for word in words if not _rows_holding(context.index, [word], 1)]
    for word in unknown[:_MOST_CORRECTED]:
        if meant := _commonest(context.index, _one_letter_away(word.lower())):
            context.progress.notice(f"No paper has “{word}”; searching for “{meant}”.")
            text = re.sub(rf"\b{word}\b", meant, text)
    return query if text == query.text else read_query(text)


def _rows_holding(index: Index, words: Iterable[str], most: int) -> list[int]:
    """Some abstracts and some paragraphs that hold any of the words."""
    clause = search_index.any_of(map(search_index.phrase, words))
    found = (index.matching(clause, paragraphs=kind, most=most) for kind in (False, True))
    return [row for rows in found for row in rows.tolist()]


def _commonest(index: Index, words: set[str]) -> str:
    """The index knows only stems, so the texts themselves say which spelling is real."""
    texts = index.texts(_rows_holding(index, words, _TEXTS_CONSULTED))
    text = " ".join(map(embedded_text, texts.values())).lower()
    counts = Counter(word for word in re.findall(r"\w+", text) if word in words)
    return max(counts, key=counts.__getitem__, default="")


def _one_letter_away(word: str) -> set[str]:
    """With a letter dropped, added, changed, or swapped with the next. The first one stays."""
    found = set()
    for place in range(1, len(word) + 1):
        head, tail = word[:place], word[place:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return found


def _excerpt(whole: Snippet) -> Snippet:
    """Whole words around the stretch that has the most different matches."""
    text, marks = whole.text, whole.marks

    def variety(first: int) -> int:
        inside = (
            text[a:b].lower()
            for a, b in marks
            if first <= a and b <= first + _SNIPPET_LENGTH - _LEAD
        )
        return sum(map(len, set(inside)))

    first = max((start for start, _ in marks), key=variety, default=0)
    start = _opening(text, first)
    end = len(text)
    if end > start + _SNIPPET_LENGTH:
        end = max(text.rfind(" ", start, start + _SNIPPET_LENGTH), start + _SNIPPET_LENGTH // 2)
    lead = "…" if start > 0 else ""
    tail = "…" if end < len(text) else ""
    shift = len(lead) - start
    kept = ((max(a, start) + shift, min(b, end) + shift) for a, b in marks if a < end and b > start)
    return Snippet(lead + text[start:end] + tail, tuple(kept))


def _opening(text: str, first: int) -> int:
    """The start of the match's sentence if that is near, and else of a word."""
    if first <= _LEAD or len(text) <= _SNIPPET_LENGTH:
        return 0
    sentence = text.rfind(". ", first - _LEAD, first)
    if sentence >= 0:
        return sentence + 2
    return text.find(" ", first - _LEAD, first) + 1 or first
