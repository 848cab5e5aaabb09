"""Messages as styled text for chat, as HTML for mail, and as an Atom feed."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from papertide.app.delivery import messages
from papertide.app.delivery.links import Signer
from papertide.app.home import Home
from papertide.core.records.delivery import Message, MessageBlock
from papertide.store import outbox, readers

if TYPE_CHECKING:
    from jinja2 import Environment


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


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(ANSWER=ANSWER, OPEN=OPEN, **values)


@cache
def _environment() -> "Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("papertide.app.delivery"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


GENERATOR = "<generator>Papertide</generator>"
ENTRIES = 20


def atom_feed(home: Home, reader_id: int) -> str:
    """The reader's latest messages as an Atom feed."""
    with home.database.reading() as connection:
        posted = outbox.latest_messages(connection, reader_id, ENTRIES)
        newest = readers.current_day(connection, reader_id)
        days = sorted(each.day for each in readers.digest_coverage(connection, reader_id))[
            -ENTRIES:
        ]
        made = readers.digests_between(connection, reader_id, min(days, default=newest), newest)
    # Digests that were asked for by hand belong in the feed too.
    timed = {each.message.key: (each.time, each.message) for each in posted}
    for message in map(messages.of_digest, made):
        time, known = timed.get(message.key, (_midnight(message.date), message))
        timed[message.key] = time, known if known.numbered == message.numbered else message
    latest = sorted(timed.values(), key=lambda each: (each[0], each[1].date), reverse=True)
    signer = Signer(home, reader_id)
    text = render(
        "feed.xml",
        id=signer.urn("feed"),
        app=signer.app,
        generator=GENERATOR,
        updated=latest[0][0] if latest else home.now(),
        entries=[(signer.urn(m.key), time, signer.linked(m)) for time, m in latest[:ENTRIES]],
    )
    return text.translate({0xFFFE: None, 0xFFFF: None})  # XML has no way to write these.


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), dt.UTC)
