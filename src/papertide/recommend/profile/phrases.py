"""A reader's phrase for a topic, and checks on what a language model makes of their words."""

import re

from papertide.core.sentences import expand_contractions, typed_sentences
from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.terms import runs

_FILLER = re.compile(
    r"^(?:(?:and|also|both|the|a|an|any|some|new|recent|anything|everything|all things|about|on"
    r"|in|mostly|mainly|related to|to do with|(?:papers?|articles?|work|research|stuff)"
    r"\s+(?:on|about|in|related to))\s+(?!vivo|vitro|situ|silico|physics))+"
    r"|(?:\s+(?:papers?|articles?|stuff|research|topics?|please|too|as well|also|at all|any ?more"
    r"|etc|in general|these days|now|again|either))+$",
    re.IGNORECASE,
)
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


def without_filler(phrase: str) -> str:
    """The topic itself: "recent papers on glaciers please" is about "glaciers"."""
    return _FILLER.sub("", phrase.strip(" .,;:!?\"'“”*•-")).strip(" ,\"'“”")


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
