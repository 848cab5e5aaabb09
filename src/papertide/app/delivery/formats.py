"""Messages as styled text for chat, as HTML for mail, and as an Atom feed."""

import datetime as dt
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import jinja2

from papertide import app
from papertide.app.delivery import messages
from papertide.app.delivery.links import Signer
from papertide.app.home import Home
from papertide.core.records.delivery import Message, MessageBlock
from papertide.store import outbox, readers

ANSWER = "Select or reject"
OPEN = "Open Papertide"
GENERATOR = "<generator>Papertide</generator>"
_FEED_ENTRIES = 20
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("papertide.app.delivery"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


class TextSpan(NamedTuple):
    text: str
    link: str = ""
    style: Literal["", "bold", "italic"] = ""


def paragraphs(message: Message, *, chat: bool = True) -> list[list[TextSpan]]:
    """The subject, each block, and a link to the app.

    For chat, abstracts are left out, and text is kept from acting as mentions or markup.
    """
    found = [[TextSpan(message.subject, style="bold")]]
    found += (_spans(block, chat) for block in message.blocks)
    if message.app:
        found.append([TextSpan(OPEN, message.app)])
    if not chat:
        return found
    return [[span._replace(text=_inert(span.text)) for span in spans] for spans in found]


def plain_text(paragraphs: Iterable[Sequence[TextSpan]]) -> str:
    """With each link on a line of its own."""
    return "\n\n".join(
        "".join(f"{span.text}\n{span.link}" if span.link else span.text for span in spans)
        for spans in paragraphs
    )


def divided(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """In pieces that fit, for a single paper that does not. They end with a line where they can."""
    while not fits(text):
        ends = range(2, len(text))
        end = 1 + bisect_left(ends, True, key=lambda end: not fits(text[:end]))
        piece = text[:end].rpartition("\n")[0] or text[:end]
        yield piece
        text = text[len(piece) :].lstrip()
    yield text


def render(template: str, **values: object) -> str:
    """Fill a template, escaping every value."""
    return _TEMPLATES.get_template(template).render(ANSWER=ANSWER, OPEN=OPEN, **values)


def shown_blocks(
    home: Home, reader_id: int, many: Sequence[Message]
) -> list[dict[int, MessageBlock]]:
    """For each message its blocks, by their places, as the lab's consents allow them now."""
    if home.has_lab or any(message.is_from_lab for message in many):
        return list(map(app.lab.naming.Namer(home, reader_id).blocks, many))
    return [dict(enumerate(message.blocks)) for message in many]


def atom_feed(home: Home, reader_id: int) -> str:
    """The reader's latest messages as an Atom feed."""
    with home.database.reading() as connection:
        posted = outbox.latest_messages(connection, reader_id, _FEED_ENTRIES)
        newest = readers.current_day(connection, reader_id)
        days = sorted(covered.day for covered in readers.digest_coverage(connection, reader_id))
        made = readers.digests_between(
            connection, reader_id, min(days[-_FEED_ENTRIES:], default=newest), newest
        )
    # Digests that were asked for by hand belong in the feed too.
    timed = {post.message.key: (post.time, post.message) for post in posted}
    for message in map(messages.of_digest, made):
        time, known = timed.get(message.key, (_midnight(message.date), message))
        timed[message.key] = time, known if known.numbered == message.numbered else message
    latest = sorted(timed.values(), key=lambda pair: (pair[0], pair[1].date), reverse=True)
    latest = latest[:_FEED_ENTRIES]
    shown = shown_blocks(home, reader_id, [message for _, message in latest])
    signer = Signer(home, reader_id)
    text = render(
        "feed.xml",
        id=signer.urn("feed"),
        app=signer.app,
        generator=GENERATOR,
        updated=latest[0][0] if latest else home.now(),
        entries=[
            (signer.urn(one.key), time, signer.linked(one.replace(blocks=tuple(blocks.values()))))
            for (time, one), blocks in zip(latest, shown, strict=True)
            if blocks
        ],
    )
    return text.translate({0xFFFE: None, 0xFFFF: None})  # XML has no way to write these.


def _spans(block: MessageBlock, chat: bool) -> list[TextSpan]:
    if block.kind != "paper":
        return [TextSpan(block.text, style="" if block.kind == "text" else "bold")]
    lines = [
        TextSpan(block.details, style="italic"),
        TextSpan(block.finding),
        TextSpan(block.why),
        TextSpan(block.reviews),
        TextSpan("" if chat else block.opening),
        TextSpan(ANSWER if block.answer else "", block.answer),
    ]
    rest = (span for line in lines if line.text for span in (TextSpan("\n"), line))
    return [TextSpan(block.title, block.link, "bold"), *rest]


def _inert(text: str) -> str:
    """An invisible joiner breaks up @mentions, <tags> and [links](...)."""
    return re.sub(r"@|<|\](?=\()", "\\g<0>\u2060", text)


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), dt.UTC)
