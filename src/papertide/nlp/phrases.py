"""Whole phrases: finding one in a text, and naming what a group of papers shares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from papertide.core.records.paper import Paper
from papertide.core.text import fold
from papertide.nlp.terms import BREAK, stem, tokens, word_code

_LONGEST = 4
_INSEPARABLE = 0.75
_TITLE_LENGTH = 70

# The words of any abstract. They may rank a paper, but they say nothing as a name or a reason.
_GENERIC = frozenset(
    """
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


@lru_cache(maxsize=20_000)
def stemmed(text: str) -> str:
    """Stems between single spaces, so that `in` matches whole words in any case or number."""
    return f" {' '.join(map(_plain_word, tokens(text)))} "


@lru_cache(maxsize=1 << 17)
def _plain_word(token: str) -> str:
    return stem(fold(token))


def mentions(text: str, phrase: str) -> bool:
    wanted = stemmed(phrase)
    return bool(wanted.strip()) and wanted in stemmed(text)


def runs(text: str) -> Iterator[list[str]]:
    """Stretches of telling words, as written."""
    run: list[str] = []
    for token in [*tokens(text), "."]:
        if word_code(token) != BREAK and _plain_word(token) not in _GENERIC:
            run.append(token)
        elif run:
            yield run
            run = []


def spelled(words: Sequence[str]) -> str:
    """In lower case, but for acronyms and names such as LoRA."""
    return " ".join(word if word[1:] != word[1:].lower() else word.lower() for word in words)


def short_title(title: str) -> str:
    if len(title) <= _TITLE_LENGTH:
        return title
    return title[:_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(":,") + "…"


def overlaps(first: str, second: str) -> bool:
    """Whether two phrases say much the same: one holds the other, or they share two words."""
    # Without a last e, which "caches" loses with its plural.
    ours, theirs = (
        {w.removesuffix("e") for w in stemmed(text).split()} for text in (first, second)
    )
    return len(ours & theirs) >= min(2, len(ours), len(theirs))


def distinct(phrases: Iterable[str], limit: int, besides: Sequence[str] = ()) -> list[str]:
    kept: list[str] = []
    for phrase in phrases:
        if len(kept) == limit:
            break
        if not any(overlaps(phrase, other) for other in (*kept, *besides)):
            kept.append(phrase)
    return kept


@lru_cache(maxsize=3_000)
def phrases_of(text: str) -> dict[str, str]:
    """Every phrase of the text: its plain form, and how it was first written."""
    found: dict[str, str] = {}
    for run in runs(text):
        stems = [_plain_word(word) for word in run]
        for start in range(len(run)):
            for end in range(start + 1, min(start + _LONGEST, len(run)) + 1):
                key = " ".join(stems[start:end])
                if key not in found and len(stems[end - 1]) > 1 and len(key) > 2:
                    found[key] = spelled(run[start:end])
    return found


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
