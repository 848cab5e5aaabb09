"""Replies of bare numbers, such as "1 3 5-7, not 2". They leave the tagger nothing to judge."""

import re
from collections.abc import Sequence

from papertide.recommend.commands.tagger import Clause, Phrase
from papertide.recommend.commands.words import NUMBERS, TypedWord, first_number

# Each word becomes one letter, so that a pattern can describe the whole reply.
_LETTERS = {
    **dict.fromkeys(NUMBERS, "n"),
    **dict.fromkeys(("#", "paper", "papers"), "p"),
    **dict.fromkeys((";", "\n"), ";"),
    **{",": ",", "/": ",", "and": "&", "&": "&", "all": "a", "not": "x", "but": "b", "except": "b"},
    **{":": ":", "yes": "y", "no": "o"},
}
_LIST = r"p*n(?:,?&?p*n)*"
_CLAUSE = rf"(?:a|{_LIST})|(?P<reject>(?:b?x|(?<=a)b){_LIST})"
_ANSWER = r"n:?y|(?P<reject>n:?o)"
"""As in "3 no 4: yes"."""


def bare_clauses(text: str, words: Sequence[TypedWord]) -> list[Clause]:
    """There are none unless the whole reply is of that kind."""
    letters = "".join(_LETTERS.get(word.key, "?") for word in words)
    pattern = _ANSWER if ":" in letters or letters.endswith(("y", "o")) else _CLAUSE
    if re.sub(pattern, "", letters).strip(",;&") or re.search("a[,&]*[pna]", letters):
        return []
    clauses = []
    for found in re.finditer(pattern, letters):
        part = words[found.start() : found.end()]
        if found["reject"] and _may_be_two_lists(part, found[0]):
            return []
        phrases = [
            Phrase("all" if letter == "a" else "place", word.text, [word])
            for word, letter in zip(part, found[0], strict=True)
            if letter in "an"
        ]
        said = text[part[0].start : part[-1].end]
        clauses.append(Clause(said, part, "reject" if found["reject"] else "select", phrases, 1.0))
    return clauses


def _may_be_two_lists(words: Sequence[TypedWord], letters: str) -> bool:
    """As "not 7, 1" and "not 2, 5 7" are."""
    values = [first_number(word) for word in words if word.key in NUMBERS]
    return "," in letters and (values != sorted(values) or "nn" in letters)
