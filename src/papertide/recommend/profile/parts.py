"""The things that a description names. The tagger finds them; where one ends is settled here."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from papertide.core.categories import CATEGORIES
from papertide.nlp.tagger import Kind, Stretch
from papertide.recommend.profile.phrases import without_filler

Related = Callable[[str, str], bool]
"""Whether two phrases belong to one subject."""

_SEPARATOR = re.compile(
    r"\s*,\s*(?:(?:and|or|nor)\s+)?(?![^()]*\))|\s+(?:and|or|nor|&)\s+(?![^()]*\))", re.IGNORECASE
)
_PREPOSITION = re.compile(r"\s(?:for|in|of|on|with|to|from|under)\s", re.IGNORECASE)
_OPEN_END = re.compile(rf".*{_PREPOSITION.pattern}(?:the\s|an?\s)?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.;!?]\s|\n")
_HEADING = re.compile(r"[A-Z][a-z]+:\s+[\w-]+ (?!and )\w")
_PAIR = re.compile(r"\b(?:between|intersection of|interplay of)\b", re.IGNORECASE)
_ASPECT = re.compile(r"\w+(?:[st]ion|ment|ing|[ae]nce)|design|control|structure|dynamics|theory")
_STANDS_ALONE = re.compile(r"\w+(?:s|logy|graphy|nomy|try|ity|ism)|[A-Z]{2,}")


class Part(NamedTuple):
    kind: Kind
    text: str


def never_related(_first: str, _second: str) -> bool:
    return False


def parts_of(text: str, stretches: Sequence[Stretch], related: Related) -> list[Part]:
    """Whether "A and B" is one topic or two depends on their form and on their meaning."""
    items = [item for stretch in _with_details(text, stretches) for item in _items(text, stretch)]
    joined: list[Stretch] = []
    for item in items:
        if joined and joined[-1].kind == item.kind and _continues(text, joined[-1], item, related):
            joined[-1] = replace(joined[-1], end=item.end)
        else:
            joined.append(item)
    said = ((one.kind, " ".join(text[one.start : one.end].split())) for one in joined)
    return [Part(kind, without_filler(words)) for kind, words in said]


def _with_details(text: str, stretches: Sequence[Stretch]) -> Iterator[Stretch]:
    """In "A: b, c and d", the rest of the sentence details the topic A.

    One word before a list of whole topics is only a heading, as in "Optics: frequency combs".
    """
    stretches = [
        replace(one, kind="field")
        if one.kind == "topic" and _HEADING.match(text, one.start)
        else one
        for one in stretches
    ]
    is_detailing = False
    for last, stretch in zip([None, *stretches], stretches, strict=False):
        gap = text[last.end if last else 0 : stretch.start]
        if _SENTENCE_END.search(gap):
            is_detailing = False
        elif last and last.kind == "topic" and gap.strip() == ":":
            is_detailing = True
        is_detail = is_detailing and stretch.kind in ("topic", "narrower")
        yield replace(stretch, kind="detail") if is_detail else stretch


def _items(text: str, stretch: Stretch) -> Iterator[Stretch]:
    """The tagger may take a list for one topic. It is right about "planet masses and radii"."""
    start = stretch.start
    if stretch.kind not in ("question", "place"):
        for cut in _SEPARATOR.finditer(text, stretch.start, stretch.end):
            left, right = text[start : cut.start()], text[cut.end() : stretch.end]
            is_subject = right.lower() in _keywords() and not _PREPOSITION.search(left)
            if "," in cut[0] or " " not in left or " " in right or is_subject:
                yield replace(stretch, start=start, end=cut.start())
                start = cut.end()
    yield replace(stretch, start=start)


@cache
def _keywords() -> set[str]:
    return {word for one in CATEGORIES.values() for word in one.keywords.lower().split(", ")}


def _continues(text: str, first: Stretch, second: Stretch, related: Related) -> bool:
    topic, item = text[first.start : first.end], text[second.start : second.end]
    gap = text[first.end : second.start]
    if _OPEN_END.fullmatch(topic + gap) and not gap.strip().removeprefix("the"):
        return True  # regularity for the Euler equations
    if first.kind == "question":
        return gap == " and " and " " not in item  # making engines smaller and quieter
    if not _SEPARATOR.fullmatch(gap) or first.kind == "place":
        return False
    if re.match(r"(?i)(?:their|its|how (?:it|they))\b", item):
        return True
    last, is_pair = _SEPARATOR.split(topic)[-1], "," not in gap
    if _PAIR.search(last):
        return is_pair
    if first.kind != "unwanted" and _PREPOSITION.search(topic) and not _PREPOSITION.search(item):
        # After a comma, the list that the preposition began must still be closed by "and".
        rest = _SENTENCE_END.split(text[second.start :])[0]
        may_go_on = is_pair or (" for " in topic and " and " in rest)
        if may_go_on and _is_listed_with(_PREPOSITION.split(last)[-1], item, related):
            return True
    return gap.strip() in ("and", "&") and _share_a_word(last, item)


def _is_listed_with(neighbour: str, item: str, related: Related) -> bool:
    """As in "agents for web, mobile and desktop" or "models for drug discovery and drug design"."""
    are_words = " " not in item and " " not in neighbour
    return (are_words and not _STANDS_ALONE.fullmatch(item)) or related(neighbour, item)


def _share_a_word(first: str, second: str) -> bool:
    """As in "speech and language processing" or "galaxy formation and evolution"."""
    if " " not in first and not _STANDS_ALONE.fullmatch(first):
        if " " in second:
            return not _ASPECT.fullmatch(first)  # But "optimization and machine learning" are two.
        return not _STANDS_ALONE.fullmatch(second)
    return bool(_ASPECT.fullmatch(first.split()[-1]) and _ASPECT.fullmatch(second))
