"""What type of paper it is, apart from its subject: a survey, a benchmark and so on."""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from papertide.core.records.paper import Paper
from papertide.nlp.terms import stem, stemmed

SURVEY_WEIGHTS = Path(__file__).with_name("survey_weights.json")
"""`scripts/fit/surveys.py` fits them."""

_INTRODUCES = r"\b(?:introduce|present|propose|release)\b[^.]{0,80}\b"
_SIGNS = {
    "survey": r"\b(?:survey|review|overview|tutorial|lecture|primer)",
    "benchmark": _INTRODUCES + r"benchmark\b|^[^.]*\bbenchmark",
    "dataset": _INTRODUCES + r"(?:data ?set|corpus|catalog(?:ue)?)\b",
    "theory": r"\b(?:we prove|theorems?|we derive|theoretical analysis|lower bounds?)\b",
    "experiment": r"\b(?:we (?:measure|observe|fabricate)|experimentally|measurements? of"
    r"|randomi[sz]ed (?:controlled )?trial|user study)\b",
    "software": r"\b(?:toolkit|toolbox|(?:open-source|python) (?:library|package))\b",
    "position": r"^position\b|\b(?:position paper|this perspective|we argue that)\b",
    "code": r"github\.(?:com|io)|gitlab\.|huggingface\.co|4open\.science|zenodo\.org"
    r"|\b(?:code|implementation)s?\b[^.]{0,60}\b(?:is|are) (?:\w+ly )?(?:available|released|open)"
    r"|\bwe (?:\w+ )?(?:release|open-source)\b[^.]{0,60}\bcode\b",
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
    name = re.sub(r"^papers? with |\s+(?:paper|article|work)s?$", "", typed.lower().strip())
    word = _SPELLINGS.get(stem(name), stem(name))
    return word if word in _SIGNS else None


def is_of_type(paper: Paper, kind: str) -> bool:
    if not has_sign_of(paper, kind):
        return False
    # Telescopes and pollsters make surveys too, so here the word alone does not decide.
    return kind != "survey" or sum(_survey_weights().get(clue, 0) for clue in wording(paper)) > 0


def has_sign_of(paper: Paper, kind: str) -> bool:
    text = f"{paper.text} {paper.comment}" if kind == "code" else paper.text
    return kind in _PATTERNS and _PATTERNS[kind].search(text) is not None


def wording(paper: Paper) -> set[str]:
    """Its words and pairs of words, those of the title marked. In astronomy, where a survey is
    nearly always one of the sky, the same title means something else."""
    is_astronomy = any(code.startswith("astro-ph") for code in paper.categories[:1])
    found: set[str] = set()
    for mark, text in (("sky:" if is_astronomy else "title:", paper.title), ("", paper.abstract)):
        stems = ["^", *("0" if word.isdigit() else word for word in stemmed(text).split()), "$"]
        found.update(mark + clue for clue in (*stems[1:-1], *map(" ".join, pairwise(stems))))
    return found


@cache
def _survey_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(SURVEY_WEIGHTS.read_text(encoding="utf-8"))
    return weights
