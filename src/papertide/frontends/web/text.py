"""The filters that set text in a page: matches, evidence, changes and our own messages."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from papertide.core.records.search import Snippet
from papertide.core.text import FORMULA
from papertide.core.word_diff import word_changes
from papertide.nlp.terms import stemmed
from papertide.reports.render.html import Highlight, marked, span_of, with_math

_WORD = re.compile(r"[^\W_]+")
_STEP = re.compile(r"(.*): (?:`papertide (read|similar) (\S+)`\.|(https?://\S+))")
_CODE = re.compile(r"`([^`]+)`")
_WORDS_OF_CONTEXT = 12


def with_phrases(text: str, phrases: Iterable[str]) -> Markup:
    """They are found as the ranking finds them: in any case and number."""
    words = list(_WORD.finditer(text))
    stems = [stemmed(word[0]).strip() for word in words]
    spans = [
        Highlight(words[at].start(), words[at + len(wanted) - 1].end())
        for wanted in filter(None, (stemmed(phrase).split() for phrase in phrases))
        for at, stem in enumerate(stems)
        if stem == wanted[0] and stems[at : at + len(wanted)] == wanted
    ]
    return marked(text, spans)


def with_quotes(text: str, quotes: Mapping[str, str]) -> Markup:
    """Each quote under its anchor."""
    return marked(text, [span_of(text, quote, anchor) for anchor, quote in quotes.items()])


def snippet(found: Snippet) -> Markup:
    return marked(found.text, [Highlight(*each) for each in found.marks])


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


def step(advice: str) -> tuple[str, str, str]:
    """The words of a next action, the command or "link" that ends it, and its target."""
    if found := _STEP.fullmatch(advice):
        return found[1], found[2] or "link", found[3] or found[4]
    return advice, "", ""


def _with_whole_formulas(text: str) -> str:
    """A formula counts as one word."""
    return FORMULA.sub(lambda formula: formula[0].replace(" ", "\0"), text)
