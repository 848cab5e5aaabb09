"""Splitting a list of topics without cutting a phrase in two."""

import re
from collections.abc import Callable
from dataclasses import dataclass

Related = Callable[[str, str], bool]
"""Whether two phrases belong to one subject."""

_SEPARATOR = re.compile(
    r"(\s*,\s*(?:(?:and|or|nor|plus)\s+)?|\s+(?:and|or|nor|&|as well as|plus)\s+)(?![^()]*\))",
    re.IGNORECASE,
)
_DETAIL = re.compile(
    r":|\s[-–—]\s|,?\s+(?:especially|in particular|particularly|specifically|mainly|mostly"
    r"|such as|including|e\.g\.,?|for example|with (?:a focus|an emphasis) on)\s",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"^(?:(?:and|also|both|the|a|an|any|some|new|recent|anything|everything|all things|about|on"
    r"|in|mostly|mainly|related to|to do with|(?:papers?|articles?|work|research|stuff)"
    r"\s+(?:on|about|in|related to))\s+(?!vivo|vitro|situ|silico|physics))+"
    r"|(?:\s+(?:papers?|articles?|stuff|research|topics?|please|too|as well|also|at all|any ?more"
    r"|etc|in general|these days|now|again|either))+$",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r"\s(?:for|in|of|on|with|to|from|under)\s", re.IGNORECASE)
_PAIR = re.compile(r"\b(?:between|intersection of|interplay of)\b", re.IGNORECASE)
_ASPECT = re.compile(r"\w+(?:[st]ion|ment|ing|[ae]nce)|design|control|structure|dynamics|theory")
_STANDS_ALONE = re.compile(r"\w+(?:s|logy|graphy|nomy|try|ity|ism)|[A-Z]{2,}")


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    statement: str
    """The name with whatever detail the reader added."""


def never_related(_first: str, _second: str) -> bool:
    return False


def bare(phrase: str) -> str:
    return _FILLER.sub("", phrase.strip(" .,;:!?\"'“”*•-")).strip(" ,\"'“”")


def split_topics(text: str, related: Related = never_related) -> list[Topic]:
    """ "A, B and C" is three topics; in "A: B and C" or "A for b and c" the list details A."""
    listed, *details = _DETAIL.split(text, maxsplit=1)
    pieces = _SEPARATOR.split(listed.strip(" ,."))
    names: list[str] = []
    last = ""
    for separator, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if not (item := bare(piece)):
            continue
        if names and _continues(names[-1], last, separator, item, related):
            names[-1] += separator + piece.strip(" .")
        else:
            names.append(item)
        last = item
    topics = [Topic(re.sub(r"\s*\(.*\)$", "", name) or name, name) for name in names]
    if details and not topics:
        return split_topics(details[0], related)
    if details:
        topics[-1] = Topic(topics[-1].name, f"{topics[-1].statement}: {bare(details[0])}")
    return topics


def _continues(topic: str, last: str, separator: str, item: str, related: Related) -> bool:
    """Whether `item` is part of the topic before it, whose latest piece is `last`."""
    is_word, is_pair = " " not in item, "," not in separator
    if re.match(r"(?i)(?:their|its|how (?:it|they))\b", item):
        return True
    if _PAIR.search(last):
        return is_pair
    if _PREPOSITION.search(topic) and not _PREPOSITION.search(item):
        neighbour = _PREPOSITION.split(last)[-1]
        if is_word and " " not in neighbour and not _STANDS_ALONE.fullmatch(item):
            return True  # agents for web, mobile and desktop
        if related(neighbour, item):
            return True  # networks for drug discovery and protein design
    if not is_pair:
        return False
    if " " not in last and not _STANDS_ALONE.fullmatch(last):
        if not is_word and _ASPECT.fullmatch(last):
            return False  # optimization and machine learning
        return not is_word or not _STANDS_ALONE.fullmatch(item)  # speech and language processing
    return is_word and _ASPECT.fullmatch(item) is not None  # galaxy formation and evolution
