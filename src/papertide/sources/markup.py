"""The titles and abstracts of catalogues, which pass on each publisher's markup as it came."""

import re

from papertide.core.formats import html_lines

_HEADING = re.compile(r"<(title|h4)>(.{0,200}?)[ :.]{0,9}</\1>")
_FIRST_HEADING = re.compile(r"^(?:Abstract|ABSTRACT)(?: ?[.:] *| (?=[^a-z])|$)")
_ESCAPED_TAG = re.compile(r"&lt;(/?(?:[ibup]|em|strong|italic|bold|su[bp]|scp?))&gt;")
_LESS_THAN = re.compile(r"<(?!/?[a-zA-Z][\w:-]*+(?:\s++[\w:-]++=[^<>]*+)?\s*/?>|[!?])")
# Crossref puts each element on a line of its own, whether or not a space stood there. A formula
# goes on after a subscript if punctuation or the symbols of elements follow.
_PARTED_SUBSCRIPT = re.compile(
    r"(?<!\s)\s++(<sub>[^<]*+</sub>)(?:\s++(?=[-‐,.:;/)\]]|(?:[A-Z][a-z]?){1,3}\b))?"
)


def plain_text(markup: object) -> str:
    return " ".join(_lines(markup))


def abstract_lines(markup: object) -> list[str]:
    """Its paragraphs, without the heading "Abstract"."""
    first, *rest = _lines(markup) or [""]
    return [_FIRST_HEADING.sub("", first), *rest]


def _lines(markup: object) -> list[str]:
    """JATS parts words as HTML does. Anything but text counts as absent."""
    if not isinstance(markup, str):
        return []
    text = _ESCAPED_TAG.sub(r"<\1>", markup.replace("jats:", "")).replace("\N{SOFT HYPHEN}", "")
    text = _HEADING.sub(r" \2: ", _PARTED_SUBSCRIPT.sub(r"\1", text))
    return html_lines(_LESS_THAN.sub("&lt;", text))
