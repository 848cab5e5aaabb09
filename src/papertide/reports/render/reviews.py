"""A review or a rebuttal as HTML: its Markdown, tables and mathematics, and nothing that acts."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from papertide.core.records.graph import Review
from papertide.core.text import tidy
from papertide.reports.render.html import piece_html
from papertide.reports.render.tex.finding import Formula, MaskedText, without_commands

# Images would load from other hosts, and writers indent much that is not code.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "code", "lheading", "reference"])
)
_WEB_LINK = re.compile(r"(?i)https?://")
# OpenReview reads Markdown first, so writers escape in a formula what Markdown would take.
_ESCAPED_FOR_MARKDOWN = re.compile(r"\\\\\\\\|\\\\(?=[{}|,;!%#]|[a-zA-Z]{3})|\\[_*^]")
_ESCAPED_DELIMITERS = re.compile(r"\\(\\[(\[])(.{1,2000}?)\\(\\[)\]])")
_ESCAPED_BRACKETS = re.compile(r"\\\[[\w\s,.;–-]*\\\]")


def review_html(note: Review) -> Markup:
    fields = [(heading, _markdown(text)) for heading, text in _fields(note)]
    return Markup().join(
        Markup('<h4 class="label">{}</h4>{}').format(heading, body) if heading else body
        for heading, body in fields
    )


def _fields(note: Review) -> list[tuple[str, str]]:
    """The note's text has lost its indentation, which its fields as they were sent still have."""
    whole = tidy(note.text)
    sent = {
        tidy(name).replace("_", " ").capitalize(): value
        for name, value in (note.content or {}).items()
        if isinstance(value, str) and tidy(value)
    }
    if only := next((value for value in sent.values() if tidy(value) == whole), None):
        return [("", only)]
    places = {name: whole.find(f"{name}: {tidy(value)}") for name, value in sent.items()}
    found = [
        (name, sent[name]) for name in sorted(sent, key=places.__getitem__) if places[name] >= 0
    ]
    is_whole = tidy(" ".join(f"{name}: {value}" for name, value in found)) == whole
    return found if is_whole else [("", note.text)]


def _markdown(text: str) -> Markup:
    lines = (line[: len(line) - len(line.lstrip(" \t"))] + tidy(line) for line in text.splitlines())
    masked = MaskedText(_ESCAPED_DELIMITERS.sub(r"\1\2\3", "\n".join(lines)), _is_formula)
    tokens = _MARKDOWN.parse(masked.text)
    for token in tokens:
        _restrain(token, masked)
        for child in token.children or ():
            _restrain(child, masked)
    # Every token's text is escaped by the parser, or by `_restrain`.
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _is_formula(formula: Formula) -> bool:
    """No formula runs over the end of a paragraph, and `\\[3\\]` is a citation."""
    spans_blocks = "\n\n" in formula.latex or "`" in formula.latex or "\n|" in formula.latex
    is_cut = spans_blocks and not formula.is_display
    return not (is_cut or _ESCAPED_BRACKETS.fullmatch(formula.written))


def _restrain(token: Token, masked: MaskedText) -> None:
    """Put the formulas back, and leave no attribute but a link to the web or a list's start."""
    link, start = str(token.attrs.get("href", "")), token.attrs.get("start")
    token.attrs, token.info = {"start": start} if start else {}, ""
    if _WEB_LINK.match(link):
        token.attrs = {"href": link, "rel": "nofollow noreferrer"}
    if token.type.startswith("heading"):
        token.tag = "h5"
    elif token.type == "text":
        token.type = "html_inline"
        pieces = masked.pieces(without_commands(token.content))
        token.content = "".join(piece_html(_unescaped(piece)) for piece in pieces)
    elif token.type in ("code_inline", "fence"):
        pieces = masked.pieces(token.content)
        token.content = "".join(part if isinstance(part, str) else part.written for part in pieces)


def _unescaped(piece: str | Formula) -> str | Formula:
    if isinstance(piece, str):
        return piece
    latex = _ESCAPED_FOR_MARKDOWN.sub(lambda sign: sign[0][len(sign[0]) // 2 :], piece.latex)
    if re.search(r"[_^]\\\{", latex):
        latex = latex.replace("\\{", "{").replace("\\}", "}")
    return piece._replace(latex=latex)
