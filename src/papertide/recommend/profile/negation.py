"""Telling what a reader does not want from what they do."""

import re
from typing import NamedTuple

from papertide.recommend.profile.topics import bare, split_topics

WANT = r"(?:care(?: about| for)?|want(?: to (?:see|read|hear)(?: about)?)?|like|need|read|follow)"

# Only the reader may be the subject: "voters who do not care about politics" is a topic.
_READER = r"(?:(?:I|we|am|are|do|did|have|will|would|rather|please|now|just|also|\w+ly),?\s+)*"
_OUTSPOKEN = re.compile(
    rf"{_READER}(?:(?:not|never|no longer)\s+(?:\w+\s+){{0,2}}?"
    r"(?:interested(?: in)?|into|keen on|fond of|a fan of|work(?:ing)? on|study|see|do"
    rf"|(?:show|send|recommend|give)(?: me)?|{WANT})"
    r"|(?:no|little|zero) interest in|uninterested in|used to (?:work on|study)"
    r"|hate(?! speech| crimes?)|dislikes?|avoid|detest|can not stand|exclud(?:e|ing)|ignore"
    r"|(?:tired|sick) of|bored (?:of|by|with)|stop (?:showing|sending|recommending)(?: me)?"
    r"|no more|nothing (?:on|about)|(?:less so|not so much)(?: in)?)\b(?!-)\s*:?",
    re.IGNORECASE,
)
_AFTERWARDS = re.compile(
    r"\s+(?:(?:is|are) (?:not (?:my (?:thing|area|field)|for me|relevant|interesting|of interest)"
    r"|irrelevant|boring|of no interest)|do(?:es)? not interest me|bores? me)\b.*",
    re.IGNORECASE,
)
_ABANDONED = re.compile(
    r"\b(?:I|we)(?: have)?(?: \w+ly| now| since)? "
    r"(?!.* (?:to|towards?|into|for|and) )"  # Else the new subject may follow.
    r"(?:(?:moved (?:away|on) from|stopped working on) (.+)|left (.+) behind$)",
    re.IGNORECASE,
)
_TERSE = re.compile(
    r"(?:please\s+)?(?:except(?: for)?|rather than|instead of|other than|without|no longer"
    r"|skip(?! connections?)|nothing|never|neither|not(?! only| just)"
    r"|(?-i:[Nn]o)(?! free lunch| go\b| hair))\b(?!-)\s*:?",
    re.IGNORECASE,
)


class Unwanted(NamedTuple):
    topics: list[str]
    is_terse: bool
    """Said with a bare "no" or "not", which in a reply is as often small talk."""


def expand_contractions(text: str) -> str:
    for short, long in (
        (r"can['’]?t|cannot", "can not"),
        (r"won['’]t", "will not"),
        (r"(do|does|did|is|are|was|have|would)n['’]?t", r"\1 not"),
        (r"I['’]m|(?-i:[Ii]m)", "I am"),
        (r"(I|we)['’]d", r"\1 would"),
        (r"(we)['’]re", r"\1 are"),
    ):
        text = re.sub(rf"\b(?:{short})\b", long, text, flags=re.IGNORECASE)
    return text


def unwanted_in(clause: str) -> Unwanted | None:
    """None if the clause negates nothing."""
    if cue := _AFTERWARDS.search(clause):
        return Unwanted(listed_topics(clause[: cue.start()]), is_terse=False)
    if cue := _ABANDONED.search(clause):
        return Unwanted(listed_topics(cue[1] or cue[2]), is_terse=False)
    if cue := _OUTSPOKEN.match(clause) or _TERSE.match(clause):
        return Unwanted(listed_topics(clause[cue.end() :]), is_terse=cue.re is _TERSE)
    return None


def listed_topics(text: str) -> list[str]:
    """In "no A or B" each is unwanted by itself, however short."""
    items = re.split(r",|\s(?:or|nor|including|such as)\s", text)
    stripped = (re.sub(r"^(?:or|nor|no|including|such as)\s", "", item.strip()) for item in items)
    return [topic.name for item in stripped for topic in split_topics(bare(item))]
