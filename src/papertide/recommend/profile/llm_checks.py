"""What a model's reading of a reader's words is checked against."""

import re

from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.phrases import runs
from papertide.recommend.profile.negation import expand_contractions

_LONGEST_SUBJECT = 8
_SENTENCE_END = re.compile(
    r"[;!?\n]|(?<!\b[A-Za-z])\.(?:\s|$)| but\b|(?:,| and) (?=(?:not?|never|nothing|less|I)\b)"
)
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


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def is_subject(name: str) -> bool:
    """A short phrase with a telling word, and not a whole clause."""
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
