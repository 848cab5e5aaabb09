"""Text in normal forms, for storing and comparing, and in the forms that messages show."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b
from urllib.parse import quote

# Control characters could drive a terminal, and direction overrides could disguise a title.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_TITLE_LENGTH = 70
# "$5 and $10" holds no formula, but "$\sim$15" does.
FORMULA = re.compile(r"(?<!\\)\$(?!\d[^$\\^_=]*[\s(/–-]\$\d)(?:[^$\\]|\\.)+\$")


def tidy(text: str) -> str:
    """One printable line with single spaces."""
    if text.isprintable() and "  " not in text:  # Most text is tidy, and checking is quicker.
        return text.strip()
    return " ".join(_UNPRINTABLE.sub("", text).split())


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def title_key(title: str) -> str:
    """Equal for titles that differ only in case, accents, spacing or punctuation."""
    return "".join(words(title))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, length: int) -> str:
    """The text in at most so many characters. One that had to be cut ends in "…"."""
    return text if len(text) <= length else text[: length - 1] + "…"


def with_formulas_masked(text: str) -> str:
    """Of the same length, but with no space inside a formula, where a text must not be cut."""
    return FORMULA.sub(lambda formula: "x" * len(formula[0]), text)


def cut_between_words(text: str, length: int) -> str:
    """At the first space after so many characters, and never inside a formula."""
    end = with_formulas_masked(text).find(" ", length)
    return text if end < 0 else f"{text[:end]} …"


def short_title(title: str) -> str:
    """A title to name a paper by within a sentence. It is cut between words."""
    if len(title) <= _TITLE_LENGTH:
        return title
    return title[:_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(":,") + "…"


def stable_hash(*names: object) -> int:
    """A number below 2**64 that depends on nothing but the names."""
    data = "\0".join(map(str, names)).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest())


def quoted_link(link: str) -> str:
    """Without the spaces and brackets that would end it in a message or in Markdown."""
    return quote(link, safe=":/?&=%#+,;@~")


def by_cause(problems: Iterable[str]) -> list[str]:
    """One problem for each first sentence, since a service that is down fails every category."""
    groups: dict[str, list[str]] = {}
    for problem in dict.fromkeys(problems):
        groups.setdefault(problem.partition(". ")[0], []).append(problem)
    return [
        f"{first} (And {len(rest)} more like it.)" if rest else first
        for first, *rest in groups.values()
    ]
