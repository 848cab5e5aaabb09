"""The stems, terms and phrases of a text.

A term is a word or a pair of words. Its code is a hash, so that no vocabulary has to be stored.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papertide.core.text import fold, words
from papertide.nlp.markup import with_greek_names, without_markup

# Without a dictionary, "caches" may come from "cache" or "cach", and "movies" from "movie" or
# "movy". So singulars pass through the same steps as plurals, and the two meet in one spelling.
# Each step leaves three letters or more, because shorter words are mostly acronyms.
_STEM_STEPS = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(?<=....)sis$", "ses"),  # analysis, analyses
        (r"(?<=..[^s])s$", ""),  # model, models; GPU, GPUs
        (r"(?<=..[au])se$", ""),  # bias, biases; virus, viruses
        (r"(?<=.ch|.sh|.ss|..x|..o)e$", ""),  # cache, caches; process, processes; halo, haloes
        (r"(?<=..)ie$", "y"),  # movie, movies; galaxy, galaxies
        (r"(?<=...)[ei]x$", "ice"),  # matrix, matrices; index, indices, indexes
    )
]
# The steps would part these from their plurals, or join them with "new", "RNA", "era" and "try".
_STEM_EXCEPTIONS = re.compile(r"(gas|\w*(?<!l)lens|news|[dr]nase|erase|trie(?!s))(?:e?s)?")

TERM_SPACE = 1 << 22
BREAK = 0
"""The code of a token that ends a phrase: punctuation or a stop word."""

STOP_WORDS = frozenset(
    """
    a about above across after again against all almost along also although always am among an
    and another any are around as at be because been before being below between beyond both but
    by can cannot could did do does doing done due during each eg either enough especially et etc
    even ever every few for from further furthermore had has have having he hence her here him his
    how however i ie if in into is it its itself just less may me might more moreover most much
    must my namely neither nor not now of off often on once only onto or other others our out over
    own per rather s same several she should since so some still such than that the their them
    then there thereby therefore these they this those though through throughout thus to too
    toward towards under until up upon us use used uses using various versus very via vs was we
    well were what when where whereas whether which while who whose why will with within without
    would yet you your
    """.split()  # noqa: SIM905
)

# A symbol that ends a name belongs to it: C++, C#, A* and TLA+ are not C, A and TLA.
WORD = re.compile(r"[^\W_]+(?:\+\+|(?:(?<=[A-Z])[#*+]|(?<=\b[a-z])#)(?!\w))?")
_TOKEN = re.compile(WORD.pattern + r"|[.,;:!?()\[\]]")
_DISGUISE = re.compile(r"[\\$_^{+#*\u0391-\u03c9\u2070-\u209f²³]")
_SYMBOL_NAMES = str.maketrans({"+": "plus", "#": "sharp", "*": "star"})
_PAIR_MIXER = 2_654_435_761

_MOST_WORDS_IN_PHRASE = 4


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """The one stemmer: a key, not always a word, that a noun in lower case shares with its plural.

    A full stemmer would join "effects" with "effective", and then rules, mutes and reasons would
    say what is not so. docs/evaluation/ranking.md compares the choices.
    """
    if not word.endswith(("s", "e", "x")):  # No step applies, as to most words.
        return word
    if exception := _STEM_EXCEPTIONS.fullmatch(word):
        return exception[1]
    for ending, replacement in _STEM_STEPS:
        word = ending.sub(replacement, word)
    return word


# The words of any abstract. They may rank a paper, but they say nothing as a name or a reason.
_GENERIC = frozenset(
    stem(word)
    for word in """
    ability able accurate achieve achieved achieving address addressing advance allow analyze
    applied approach art aspect associated available based benefit best better broad called
    capability capable case challenge challenging common compared comprehensive conduct consider
    considered consistent consistently contribution critical crucial current demonstrate
    demonstrated demonstrating describe designed despite develop developed different discuss
    diverse effectively effectiveness emerged empirical enable enabling enhance enhancing establish
    evaluate evaluated examine exhibit existing experiment explore extensive fail find finding
    first focus following found four framework gap give given highlight highly identify
    important improve improved improvement improving include including increasingly indicate
    insight introduce introduced investigate investigated key known lack lead leverage leveraging
    limitation limited made main make making many method multiple need new novel obtain obtained
    offer one outperform outperforming overall paper particular particularly perform performance
    possible potential powerful present presented previous promising propose proposed prove provide
    provided providing rapid recent recently rely remain remarkable report require requiring
    result resulting rethinking reveal revisiting role second show showing shown significant
    significantly simple specifically study studied substantial substantially suggest superior
    three two typically understanding way widely work yield
    """.split()  # noqa: SIM905
)


def tokens(text: str) -> list[str]:
    """Words and phrase-ending punctuation, as they would be typed."""
    return _TOKEN.findall(without_markup(text))


def in_letters(word: str) -> str:
    """For an index that drops symbols and knows no Greek: "C++" as "cplusplus"."""
    return with_greek_names(fold(word)).translate(_SYMBOL_NAMES)


def disguised_words(text: str) -> list[str]:
    """`in_letters`, the words that such an index would miss because of LaTeX or symbols."""
    stretches = [stretch for stretch in text.split() if _DISGUISE.search(stretch)]
    plain = set(words(" ".join(stretches)))
    typed = map(in_letters, WORD.findall(without_markup(" ".join(stretches))))
    return [word for word in typed if word not in plain]


@lru_cache(maxsize=20_000)
def stemmed(text: str) -> str:
    """Stems between single spaces, so that `in` matches whole words in any case or number."""
    return f" {' '.join(map(_folded_stem, tokens(text)))} "


@lru_cache(maxsize=1 << 17)
def _folded_stem(token: str) -> str:
    return stem(with_greek_names(fold(token)))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the text holds the whole phrase, in any case, singular or plural."""
    wanted = stemmed(phrase)
    return bool(wanted.strip()) and wanted in stemmed(text)


def runs(text: str) -> Iterator[list[str]]:
    """Stretches of telling words, as written. A stop word, generic word or punctuation ends one."""
    run: list[str] = []
    for token in [*tokens(text), "."]:
        if word_code(token) != BREAK and _folded_stem(token) not in _GENERIC:
            run.append(token)
        elif run:
            yield run
            run = []


@lru_cache(maxsize=3_000)
def phrases_of(text: str) -> dict[str, str]:
    """Every phrase of the text: its stems, and how it was first written.

    Stems are for comparing. Show, store or search for the phrase as it was written.
    """
    found: dict[str, str] = {}
    for run in runs(text):
        stems = [_folded_stem(word) for word in run]
        for start in range(len(run)):
            for end in range(start + 1, min(start + _MOST_WORDS_IN_PHRASE, len(run)) + 1):
                key = " ".join(stems[start:end])
                if key not in found and len(stems[end - 1]) > 1 and len(key) > 2:
                    found[key] = spelled(run[start:end])
    return found


def overlaps(first: str, second: str) -> bool:
    """Whether two phrases say much the same: one holds the other, or they share two words."""
    ours, theirs = set(stemmed(first).split()), set(stemmed(second).split())
    return len(ours & theirs) >= min(2, len(ours), len(theirs))


def distinct(
    phrases: Iterable[str],
    limit: int,
    besides: Sequence[str] = (),
    repeats: Callable[[str, str], bool] = overlaps,
) -> list[str]:
    """The first phrases that overlap neither each other nor any of `besides`."""
    kept: list[str] = []
    for phrase in phrases:
        if len(kept) == limit:
            break
        if not any(repeats(phrase, other) for other in (*kept, *besides)):
            kept.append(phrase)
    return kept


def spelled(words: Sequence[str]) -> str:
    """In lower case, but for acronyms and names such as LoRA."""
    return " ".join(word if word[1:] != word[1:].lower() else word.lower() for word in words)


def term_codes(passages: Iterable[str]) -> NDArray[np.int64]:
    """A code for each word and each pair of neighbouring words, with repeats."""
    codes = np.array(list(map(word_code, tokens(" . ".join(passages)))), dtype=np.int64)
    first, second = codes[:-1], codes[1:]
    pairs = (first * _PAIR_MIXER + second) % TERM_SPACE
    return np.concatenate([codes[codes != BREAK], pairs[(first != BREAK) & (second != BREAK)]])


@lru_cache(maxsize=1 << 17)
def word_code(token: str) -> int:
    word = fold(token)
    is_acronym = len(token) > 1 and token.isupper()
    if (word in STOP_WORDS and not is_acronym) or word.isdigit() or not word[:1].isalnum():
        return BREAK
    return name_code(_folded_stem(token))


def name_code(name: str) -> int:
    return zlib.crc32(name.encode()) % (TERM_SPACE - 1) + 1
