"""What type of paper it is, apart from its subject: a survey, a benchmark and so on."""

import re

from papertide.core.records.paper import Paper
from papertide.nlp.terms import stem

_INTRODUCES = r"\b(?:introduce|present|propose|release)\b[^.]{0,80}\b"
_SIGNS = {
    "survey": r"\b(survey of|survey on|a survey\b(?! of \d)|(?:a|this|systematic|literature) review"
    r"|we (?:survey|review)|tutorial|lecture notes)\b",
    "benchmark": _INTRODUCES + r"benchmark\b|^[^.]*\bbenchmark",
    "dataset": _INTRODUCES + r"(?:data ?set|corpus|catalog(?:ue)?)\b",
    "theory": r"\b(?:we prove|theorems?|we derive|theoretical analysis|lower bounds?)\b",
    "experiment": r"\b(?:we (?:measure|observe|fabricate)|experimentally|measurements? of"
    r"|randomi[sz]ed (?:controlled )?trial|user study)\b",
    "software": r"\b(?:toolkit|toolbox|(?:open-source|python) (?:library|package))\b",
    "code": r"github\.(?:com|io)|gitlab\.|huggingface\.co|4open\.science|zenodo\.org"
    r"|\b(?:code|implementation)s?\b[^.]{0,60}\b(?:is|are) (?:\w+ly )?(?:available|released|open)"
    r"|\bwe (?:\w+ )?(?:release|open-source)\b[^.]{0,60}\bcode",
    "position": r"^position\b|\b(?:position paper|this perspective|we argue that)\b",
}
_PATTERNS = {kind: re.compile(sign, re.IGNORECASE) for kind, sign in _SIGNS.items()}
_SPELLINGS = {
    "review": "survey",
    "tutorial": "survey",
    "theoretical": "theory",
    "experimental": "experiment",
    "empirical": "experiment",
    "tool": "software",
    "opinion": "position",
}

PAPER_TYPES = tuple(_SIGNS)


def paper_type_named(typed: str) -> str | None:
    word = stem(re.sub(r"\s+(?:paper|article|work)s?$", "", typed.lower().strip()))
    word = _SPELLINGS.get(word, word)
    return word if word in _SIGNS else None


def is_of_type(paper: Paper, kind: str) -> bool:
    return kind in _PATTERNS and _PATTERNS[kind].search(_text_for(kind, paper)) is not None


def _text_for(kind: str, paper: Paper) -> str:
    return f"{paper.text} {paper.comment}" if kind == "code" else paper.text
