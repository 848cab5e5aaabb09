"""Text from papers, as HTML: escaped, with its mathematics set and its telling parts marked."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from markupsafe import Markup

from papertide.features.phrases import plain
from papertide.graph.alignment import word_changes
from papertide.reading.mathml import FORMULA, with_math
from papertide.records.search import Snippet

_WORD = re.compile(r"[^\W_]+")
_CODE = re.compile(r"`([^`]+)`")
_WORDS_OF_CONTEXT = 12


class Span(NamedTuple):
    start: int
    end: int
    anchors: tuple[str, ...] = ()


def with_phrases(text: str, phrases: Iterable[str]) -> Markup:
    """They are found as the ranking finds them: in any case and number."""
    words = list(_WORD.finditer(text))
    stems = [plain(word[0]).strip() for word in words]
    spans = [
        Span(words[at].start(), words[at + len(wanted) - 1].end())
        for wanted in filter(None, (plain(phrase).split() for phrase in phrases))
        for at, stem in enumerate(stems)
        if stem == wanted[0] and stems[at : at + len(wanted)] == wanted
    ]
    return marked(text, spans)


def with_quotes(text: str, quotes: Mapping[str, str]) -> Markup:
    """Each quote under its anchor. One that is not found word for word marks the whole text."""
    spans = [
        Span(at, at + len(quote), (anchor,))
        if (at := text.find(quote)) >= 0
        else Span(0, len(text), (anchor,))
        for anchor, quote in quotes.items()
    ]
    return marked(text, spans)


def snippet(found: Snippet) -> Markup:
    return marked(found.text, [Span(*each) for each in found.marks])


def marked(text: str, spans: Iterable[Span]) -> Markup:
    pieces, reached = [], 0
    for start, end, anchors in _joined(text, spans):
        targets = Markup().join(Markup('<span id="{}"></span>').format(each) for each in anchors)
        pieces += [with_math(text[reached:start])]
        pieces += [Markup("<mark>{}{}</mark>").format(targets, with_math(text[start:end]))]
        reached = end
    return Markup().join([*pieces, with_math(text[reached:])])


def changed(before: str, after: str) -> Markup:
    """The words that were removed and added, with a few of those around them."""

    def shown(kind: str, text: str) -> Markup:
        words = text.split()
        if kind == "kept" and len(words) > 3 * _WORDS_OF_CONTEXT:
            text = " ".join([*words[:_WORDS_OF_CONTEXT], "…", *words[-_WORDS_OF_CONTEXT:]])
        form = {"removed": "<del>{}</del>", "added": "<ins>{}</ins>", "kept": "{}"}[kind]
        return Markup(form).format(with_math(text))

    runs = word_changes(_with_whole_formulas(before), _with_whole_formulas(after))
    return Markup(" ").join(shown(kind, text.replace("\0", " ")) for kind, text in runs)


def message(text: str) -> Markup:
    """One of Papertide's own, with its `commands` set apart."""
    text += "." * (not text.endswith((".", "!", "?", "…")))
    pieces = _CODE.split(text)
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if place % 2 else with_math(piece)
        for place, piece in enumerate(pieces)
    )


def _with_whole_formulas(text: str) -> str:
    """A formula counts as one word."""
    return FORMULA.sub(lambda formula: formula[0].replace(" ", "\0"), text)


def _joined(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """In order, widened so that they cut no formula, and merged where they overlap."""
    formulas = [each.span() for each in FORMULA.finditer(text)]

    def widened(span: Span) -> Span:
        start = next((a for a, b in formulas if a < span.start < b), span.start)
        return Span(
            start, next((b for a, b in formulas if a < span.end < b), span.end), span.anchors
        )

    last = None
    for span in sorted(map(widened, spans)):
        if last and span.start < last.end:
            last = Span(last.start, max(last.end, span.end), last.anchors + span.anchors)
            continue
        if last:
            yield last
        last = span
    if last:
        yield last
