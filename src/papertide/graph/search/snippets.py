"""The part of a text that shows why it was found."""

from papertide.core.records.search import Snippet

LENGTH = 240
_LEAD = 60
"""The most that is shown before the first match."""


def excerpt(whole: Snippet) -> Snippet:
    """Whole words around the stretch that has the most different matches."""
    text, marks = whole.text, whole.marks

    def variety(first: int) -> int:
        inside = (text[a:b].lower() for a, b in marks if first <= a and b <= first + LENGTH - _LEAD)
        return sum(map(len, set(inside)))

    first = max((start for start, _ in marks), key=variety, default=0)
    start = _opening(text, first)
    end = len(text)
    if end > start + LENGTH:
        end = max(text.rfind(" ", start, start + LENGTH), start + LENGTH // 2)
    lead, tail = "…" * (start > 0), "…" * (end < len(text))
    shift = len(lead) - start
    kept = ((max(a, start) + shift, min(b, end) + shift) for a, b in marks if a < end and b > start)
    return Snippet(lead + text[start:end] + tail, tuple(kept))


def _opening(text: str, first: int) -> int:
    """The start of the match's sentence if that is near, and else of a word."""
    if first <= _LEAD or len(text) <= LENGTH:
        return 0
    sentence = text.rfind(". ", first - _LEAD, first)
    if sentence >= 0:
        return sentence + 2
    return text.find(" ", first - _LEAD, first) + 1 or first
