"""Real topics with their abbreviations and categories, mined from arXiv's metadata (CC0).

`scripts/fit/vocabulary.py` makes the two files beside this one. They come from the days that the
benchmarks play, so nothing that a benchmark scores may depend on them.
"""

import gzip
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from papertide.core.text import fold
from papertide.nlp.terms import WORD, stemmed

TOPICS_FILE = Path(__file__).with_name("vocabulary.tsv.gz")
WORDS_FILE = Path(__file__).with_name("vocabulary_words.tsv.gz")
MOST_WORDS = 5

_SHORTEST_CORRECTED, _TWO_SLIPS_FROM = 6, 11


@dataclass(frozen=True, slots=True)
class KnownTopic:
    name: str
    """As papers most often write it."""
    papers: int
    """How many of 60,000 papers mention it. It is 0 for a keyword of a category that none does."""
    categories: Mapping[str, float]
    """The share of those papers that each of its main categories lists, largest first."""
    abbreviation: str = ""
    """Only one that nearly always stands for this topic."""
    variants: tuple[str, ...] = ()
    """Other forms of the same words that mean the same: "robotic grasping" for "robot grasping"."""


def known_topic(phrase: str) -> KnownTopic | None:
    """The topic that the whole phrase names, in any case or number, or by its abbreviation."""
    return topic_by_key(topic_key(phrase))


def topic_by_key(key: str) -> KnownTopic | None:
    row = _rows().get(key)
    return _parsed(row) if row else None


def topics_in(text: str) -> list[KnownTopic]:
    """The topics that the text names, in order. One within a longer one is left out."""
    stems, rows = stemmed(text).split(), _rows()
    found, reached = [], 0
    for start in range(len(stems)):
        for end in range(min(start + MOST_WORDS, len(stems)), max(start, reached), -1):
            if row := rows.get(" ".join(stems[start:end])):
                found.append(row)
                reached = end
                break
    return list(map(_parsed, dict.fromkeys(found)))


def all_topics() -> Iterator[KnownTopic]:
    """The commonest first."""
    return map(_parsed, dict.fromkeys(_rows().values()))


def topic_keys() -> Collection[str]:
    return _rows().keys()


def is_known_word(word: str) -> bool:
    """Whether several papers use it."""
    return fold(word) in _word_counts()


def respelled(phrase: str) -> str:
    """With each word that no paper uses replaced by the commonest one that is a slip away.

    It is a guess, since the word may belong to a field that arXiv does not cover.
    """
    return WORD.sub(lambda word: _meant(word[0]), phrase)


def topic_key(phrase: str) -> str:
    return stemmed(phrase).strip()


def rarity(word: str) -> float:
    """In nats: near 0 for a word of every abstract, and 10 for one that hardly any paper uses."""
    counts = _word_counts()
    return math.log(counts["the"] / counts.get(fold(word), 2))


def _meant(word: str) -> str:
    # Shorter words have too many neighbours, and capitals or digits inside mark a name.
    is_plain = word.isalpha() and word[1:].islower() and len(word) >= _SHORTEST_CORRECTED
    if not is_plain or is_known_word(word) or known_topic(word):
        return word
    from rapidfuzz import distance, process

    counts, slips = _word_counts(), 2 if len(word) >= _TWO_SLIPS_FROM else 1
    near = process.extract(
        fold(word), list(counts), scorer=distance.OSA.distance, score_cutoff=slips
    )
    return min(near, key=lambda found: (found[1], -counts[found[0]]))[0] if near else word


@cache
def _rows() -> dict[str, str]:
    """Each row under the key of its name and of its abbreviation. Few are ever parsed."""
    rows = {}
    for row in _lines(TOPICS_FILE):
        for key in row.partition("\t")[0].split("|"):
            rows[key] = row
    return rows


@cache
def _word_counts() -> dict[str, int]:
    return {word: int(count) for word, count in map(str.split, _lines(WORDS_FILE))}


def _lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def _parsed(row: str) -> KnownTopic:
    _, name, papers, categories, abbreviation, variants = row.split("\t")
    shares = (share.split("=") for share in categories.split())
    return KnownTopic(
        name,
        int(papers),
        {code: int(percent) / 100 for code, percent in shares},
        abbreviation,
        tuple(filter(None, variants.split("|"))),
    )
