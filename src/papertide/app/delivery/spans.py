"""A message as paragraphs of styled text, which chat services and plain text are set from."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from papertide.core.records.message import Message, MessageBlock

ANSWER = "Select or reject"
OPEN = "Open Papertide"


class Span(NamedTuple):
    text: str
    link: str = ""
    style: Literal["", "bold", "italic"] = ""


def paragraphs(message: Message, *, chat: bool = True) -> list[list[Span]]:
    """The subject, each block, and a link to the app. Chat has little room, and acts on text."""
    found = [[Span(message.subject, style="bold")], *(_spans(b, chat) for b in message.blocks)]
    if message.app:
        found.append([Span(OPEN, message.app)])
    if not chat:
        return found
    return [[span._replace(text=_inert(span.text)) for span in spans] for spans in found]


def plain(paragraphs: Iterable[Sequence[Span]]) -> str:
    """With each link on a line of its own."""
    return "\n\n".join(
        "".join(f"{span.text}\n{span.link}" if span.link else span.text for span in spans)
        for spans in paragraphs
    )


def _spans(block: MessageBlock, chat: bool) -> list[Span]:
    if block.kind != "paper":
        return [Span(block.text, style="" if block.kind == "text" else "bold")]
    lines = [
        Span(block.details, style="italic"),
        Span(block.why),
        Span("" if chat else block.opening),
        Span(ANSWER if block.answer else "", block.answer),
    ]
    rest = (span for line in lines if line.text for span in (Span("\n"), line))
    return [Span(block.title, block.link, "bold"), *rest]


def _inert(text: str) -> str:
    """An invisible joiner breaks up @mentions, <tags> and [links](...)."""
    return re.sub(r"@|<|\](?=\()", "\\g<0>\u2060", text)
