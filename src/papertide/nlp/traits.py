"""What kind of paper it is, apart from its subject: its type, its form and signs of quality."""

import re

from papertide.core.records.paper import Paper

_ACCEPTED = re.compile(r"\b(?:accepted|to appear|published in|camera[- ]ready)\b", re.IGNORECASE)
_CODE = re.compile(r"github\.(?:com|io)|gitlab\.|huggingface\.co|zenodo\.org", re.IGNORECASE)
_TEAM_SIZES = (1, 3, 7, 15)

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
    word = re.sub(r"\s+(?:paper|article|work)s?$", "", typed.lower().strip()).removesuffix("s")
    word = _SPELLINGS.get(word, word)
    return word if word in _SIGNS else None


def is_of_type(paper: Paper, kind: str) -> bool:
    return kind in _PATTERNS and _PATTERNS[kind].search(paper.text) is not None


def claims_acceptance(paper: Paper) -> bool:
    return _ACCEPTED.search(paper.comment) is not None


def signs_of_quality(paper: Paper) -> list[str]:
    signs = ["its authors say that it is accepted"] if claims_acceptance(paper) else []
    has_code = _CODE.search(paper.abstract) or _CODE.search(paper.comment)
    return [*signs, "it links to code or data"] if has_code else signs


def form_of(paper: Paper) -> list[bool]:
    """Yes-or-no facts on which readers differ. Empty where only a title or little more is known."""
    if not paper.abstract or not paper.categories:
        return []
    return [
        *(len(paper.authors) > size for size in _TEAM_SIZES),
        "http" in paper.abstract or "http" in paper.comment,
        claims_acceptance(paper),
        bool(paper.comment),
        ":" in paper.title,
    ]
