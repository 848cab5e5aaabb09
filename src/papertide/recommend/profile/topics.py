"""The topics in a reader's words, and whether the reader wants them.

Both a description and a reply are read with these rules.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from papertide.core.sentences import expand_contractions, typed_sentences
from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.terms import runs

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
class StatedTopic:
    name: str
    statement: str
    """The name with whatever detail the reader added."""


def never_related(_first: str, _second: str) -> bool:
    return False


def without_filler(phrase: str) -> str:
    """The topic itself: "recent papers on glaciers please" is about "glaciers"."""
    return _FILLER.sub("", phrase.strip(" .,;:!?\"'“”*•-")).strip(" ,\"'“”")


def split_topics(text: str, related: Related = never_related) -> list[StatedTopic]:
    """Split a list of topics without cutting a phrase in two.

    "A, B and C" is three topics; in "A: B and C" or "A for b and c" the list details A.
    """
    listed, *details = _DETAIL.split(text, maxsplit=1)
    pieces = _SEPARATOR.split(listed.strip(" ,."))
    names: list[str] = []
    last = ""
    for separator, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if not (item := without_filler(piece)):
            continue
        if names and _continues(names[-1], last, separator, item, related):
            names[-1] += separator + piece.strip(" .")
        else:
            names.append(item)
        last = item
    topics = [StatedTopic(re.sub(r"\s*\(.*\)$", "", name) or name, name) for name in names]
    if details and not topics:
        return split_topics(details[0], related)
    if details:
        topics[-1] = StatedTopic(
            topics[-1].name, f"{topics[-1].statement}: {without_filler(details[0])}"
        )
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


# Negation.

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


def unwanted_in(clause: str) -> Unwanted | None:
    """The topics that the clause refuses; None if it negates nothing."""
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
    return [topic.name for item in stripped for topic in split_topics(without_filler(item))]


# Checks on a language model's reading of the reader's words.

_LONGEST_SUBJECT = 8
_TURN = re.compile(r" but\b|(?:,| and) (?=(?:not?|never|nothing|less|I)\b)")
_CLAUSE_WORD = re.compile(
    r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|you|is|are|was|were|am|not|do|does|has|have|could|would)\b"
)
_NEGATIVE = re.compile(
    r"\b(?:not?|never|nothing|none|less|fewer|without|enough|stop\w*|tired?|sick|bor(?:ed?|ing)"
    r"|hate|dislike|avoid|skip|drop|spare|cut|ease|tone|fed up|done with|moved? (?:on|away)"
    r"|left|quit|gave up|behind|cold|old|too|useless|irrelevant|waste|meh|dull|rid|back on)\b",
    re.IGNORECASE,
)
_POSITIVE = re.compile(
    r"\b(?:more|love[sd]?|like[sd]?|great|good|excit\w+|fascinat\w+|interest\w+|curious|keen"
    r"|enjoy\w*|brilliant|useful|into|keep|started|want)\b",
    re.IGNORECASE,
)


def statements(text: str) -> list[str]:
    """Its sentences, cut where they turn: "more on X but no Y" has two."""
    return [part for sentence in typed_sentences(text) for part in _TURN.split(sentence)]


def is_subject(name: str) -> bool:
    """Whether it is a short phrase with a telling word, and not a whole clause."""
    is_telling = any(len(word) > 1 for run in runs(name) for word in run)
    return is_telling and len(name.split()) <= _LONGEST_SUBJECT and not _CLAUSE_WORD.search(name)


def names_it(text: str, subject: str) -> bool:
    """Whether every telling word of the subject is in the text, in some form."""
    telling = {root(word) for run in runs(subject) for word in run}
    return bool(telling) and telling <= roots(text)


def is_negative(text: str) -> bool:
    return _NEGATIVE.search(expand_contractions(text)) is not None


def is_positive(text: str) -> bool:
    return _POSITIVE.search(text) is not None and not is_negative(text)
