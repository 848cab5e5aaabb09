"""A paper's text in Markdown, where it can open no link, image, tag or HTML."""

import re

from papertide.core.records.wording import quoted_link
from papertide.core.text import FORMULA

_MARKUP = re.compile(r"([\\`*_\[\]|#$~=%])")
# A renderer without mathematics reads a formula as Markdown, and one with it knows these commands.
_UNSAFE_FORMULA = re.compile(
    r"`|\]\s*[(\[]|\[\[|\\(?:href|url|html|require|style|class|css|unicode)"
)


def escaped(text: str) -> str:
    """Its formulas stay formulas."""
    pieces, reached = [], 0
    for formula in FORMULA.finditer(text):
        if not _UNSAFE_FORMULA.search(formula[0]):
            pieces += [_inert(text[reached : formula.start()]), formula[0].replace("<", r"\lt ")]
            reached = formula.end()
    return "".join([*pieces, _inert(text[reached:])])


def linked(markdown: str, link: str) -> str:
    return f"[{markdown}]({quoted_link(link)})" if link else markdown


def _inert(text: str) -> str:
    return _MARKUP.sub(r"\\\1", text).replace("&", "&amp;").replace("<", "&lt;")
