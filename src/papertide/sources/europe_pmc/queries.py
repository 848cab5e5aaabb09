"""A reader's words as a query of Europe PMC, which answers a faulty one as if it were sound."""

import re
from itertools import accumulate

from papertide.core.errors import InputError

_TERM = re.compile(r'(?P<field>\b[A-Z_]{2,}:)?(?:"[^"]*"|\[[^\]]*\]|[^\s()"\[\]]+)')
_OPERATORS = ("AND", "OR", "NOT")
_DANGLING = re.compile(r"(?:^|\(|\b(?:AND|OR|NOT)) ?(?:AND\b|OR\b|\)|$)")


def query_for(typed: str) -> str:
    """Words and quoted phrases are sought in titles and abstracts, unless they name a field."""
    bare = _TERM.sub(lambda term: term[0] if term[0] in _OPERATORS else "x", typed)
    depths = list(accumulate((sign == "(") - (sign == ")") for sign in bare))
    if set(bare) & set('"[]') or min(depths, default=0) < 0 or any(depths[-1:]):
        raise InputError("The query has a quotation mark or a bracket without its partner.")
    if _DANGLING.search(bare):
        raise InputError("The query lacks a word: AND and OR need one on either side.")
    return _TERM.sub(_with_field, typed)


def _with_field(term: re.Match[str]) -> str:
    text = term[0]
    if term["field"] or text in _OPERATORS:
        return text
    if re.fullmatch(r"[A-Z_]{2,}:", text):
        raise InputError(f"Put {text} right before each word or phrase that it is meant for.")
    if text.startswith("["):
        raise InputError(
            f'{text} is PubMed\'s syntax. Europe PMC names a field as in MESH:"Sepsis".'
        )
    if text.startswith('"') or re.fullmatch(r"\w+\*", text):
        return f"TITLE_ABS:{text}"
    spellings = [text.replace("\\", ""), *_other_number(text)]
    return "(" + " OR ".join(f'TITLE_ABS:"{word}"' for word in spellings) + ")"


def _other_number(word: str) -> list[str]:
    """The service does not join a word with its plural. A form that is no word matches nothing."""
    if not (word.isalpha() and len(word) > 2):
        return []
    for ending, other in (("ies", "y"), ("s", ""), ("y", "ies")):
        if word.endswith(ending):
            return [word.removesuffix(ending) + other]
    return [f"{word}s"]
