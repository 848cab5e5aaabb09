"""Which spellings may be one person's name, and how many people bear it.

`scripts/fit/namesakes.py` estimates how common names are, from arXiv's metadata (CC0).
"""

import gzip
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from anyascii import anyascii

from papertide.core.text import words

NAME_COUNTS = Path(__file__).with_name("name_counts.json.gz")

_SUFFIX = re.compile(r"(?<=\w),? (?:Jr|Sr|II|III)\b\.?$")
# "Jia-Wei" is one name, and so is "O'Neil".
_WITHIN_A_NAME = re.compile(r"(?<=\w\w)-(?=\w\w)|'")
_STANDS_FOR_NOBODY = re.compile(r"(?i)\b(?:anonymous|authors?)\b")
_LONGEST_NAME = 200


class NameCounts(TypedDict):
    """Names fall into clusters, like languages, whose given and family names go together."""

    given: dict[str, tuple[float, int]]
    """The bearers and cluster of each name or initial. The empty name stands for all others."""
    family: dict[str, tuple[float, int]]
    affinity: list[list[float]]
    """How much more often than by chance each cluster of given names meets each of family names."""
    bearers: float


class PersonName(NamedTuple):
    given: tuple[str, ...]
    family: str

    @property
    def key(self) -> str:
        """The initial and the family name, which all names share that fit each other."""
        return f"{self.given[0][0]} {self.family}" if self.given else self.family

    def fits(self, other: "PersonName") -> bool:
        """Whether they differ only in spaces, or in names that are abbreviated or left out."""
        return self.key == other.key and (
            "".join(self.given) == "".join(other.given)
            or all(map(_may_be_equal, self.given, other.given))
        )


@lru_cache(maxsize=1 << 16)
def person_name(written: str) -> PersonName:
    """From "Given Family" or "Family, Given", in plain letters."""
    family, _, given = _SUFFIX.sub("", anyascii(written[:_LONGEST_NAME])).partition(",")
    *first, last = words(_WITHIN_A_NAME.sub("", f"{given} {family}")) or [""]
    return PersonName(() if _STANDS_FOR_NOBODY.search(written) else tuple(first), last)


@lru_cache(maxsize=1 << 16)
def share_of(name: PersonName) -> float:
    """The chance that an author has this first name, or initial, and this family name."""
    if not name.given:
        return 1.0
    counts = _name_counts()
    given, row = counts["given"].get(name.given[0], counts["given"][""])
    family, column = counts["family"].get(name.family, counts["family"][""])
    return given * family * counts["affinity"][row][column] / counts["bearers"] ** 2


def _may_be_equal(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]


@cache
def _name_counts() -> NameCounts:
    counts: NameCounts = json.loads(gzip.decompress(NAME_COUNTS.read_bytes()))
    return counts
