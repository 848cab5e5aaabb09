"""Splitting text into sentences: prose by its punctuation and capitals, typed text by stops."""

import re
from collections.abc import Iterator
from itertools import pairwise

from papertide.core.text import FORMULA

# Physics journals set a citation after the full stop.
_AFTER_STOP = r"""["”’)]*(?: ?\[[\d, –-]+\])?"""
# A formula is masked as "∑".
_STOP = re.compile(rf"""[.?!]{_AFTER_STOP}(?=\s+["“‘(]?(?:[A-Z∑•]|\d+\)|[ivx]+\)|\d+ [a-z]))""")
_ABBREVIATION = re.compile(
    r"\b(?:(?i:al|e\.g|i\.e|cf|vs|viz|resp|approx|ca|w\.r\.t|i\.i\.d|nos?|vol|pp?|dr|prof|st|mr"
    r"|eqn?s?|figs?|refs?|sect?s?|tabs?|thm|prop|def|lem|cor|app|alg|ch|chap)"
    # These are around names only when written so: "5 ms." ends a sentence.
    r"|Mrs|Ms|Mx|Mme|Messrs|Drs|Dra|Profs|Assoc|Asst|Ing|med|nat|habil|Jr|Sr|Univ|Dept|Inst)\.$"
)
_INITIAL = re.compile(r"(?:^|[ .(-])(\w)\.$")
_LOOK_BACK = 8
_FORMULA_WITH_STOP = re.compile(r"(?<![.\\])(?<!\\right)\.(?:\s|\\[,;! ]|\\end\{\w+\*?\})*\$$")
_FULL_STOP = re.compile(rf"[.!]{_AFTER_STOP}$")

# A full stop after one letter ("E. coli", "e.g.") ends nothing.
_REPLY_STOP = re.compile(r"[;!?\n]|(?<!\b[A-Za-z])\.(?:\s|$)")
_DESCRIPTION_STOP = re.compile(
    r"[;!?\n•·|]|(?<!\b[A-Za-z])(?<!\bvs)(?<!\bal)(?<!\bPh\.D)\.(?:\s|$)|\.\s(?=(?:I|We|My|Our)\b)"
)


def sentences(text: str) -> list[str]:
    """The sentences of prose, with their punctuation. A line break also ends one."""
    pieces = (
        line[start:end].strip()
        for line in text.splitlines()
        for start, end in pairwise([0, *sentence_ends(line)])
    )
    return [piece for piece in pieces if piece]


def sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence of prose ends: never in a formula, or after an abbreviation or initial.

    The last one ends with the text.
    """
    masked = FORMULA.sub(_masked, text)
    for stop in _STOP.finditer(masked):
        before = masked[max(stop.start() - _LOOK_BACK, 0) : stop.start() + 1]
        is_initial = (letter := _INITIAL.search(before)) and letter[1].isupper()
        if not (is_initial or _ABBREVIATION.search(before)):
            yield stop.end()
    yield len(text)


def is_finished(sentence: str) -> bool:
    """Whether it ends as a statement does, which may be inside a formula."""
    return bool(_FULL_STOP.search(sentence) or _FORMULA_WITH_STOP.search(sentence))


def typed_sentences(text: str, *, is_description: bool = False) -> list[str]:
    """The parts of what a reader typed, without their stops. Some may be empty.

    People type without capitals, and use semicolons as stops. A description of their work may
    also be a list with bullets, and name "X vs. Y" or "Lee et al.".
    """
    return (_DESCRIPTION_STOP if is_description else _REPLY_STOP).split(text)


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


def _masked(formula: re.Match[str]) -> str:
    """Of the same length, and with a full stop only where the formula ends its sentence."""
    last = "." if _FORMULA_WITH_STOP.search(formula[0]) else "∑"
    return last.rjust(len(formula[0]), "∑")
