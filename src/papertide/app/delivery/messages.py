"""What the messages say."""

import datetime as dt
from collections.abc import Iterator, Sequence
from textwrap import shorten

from papertide.core.records.delivery import Message, MessageBlock
from papertide.core.records.digest import (
    FURTHER,
    MORE,
    Digest,
    Entry,
    Move,
    Week,
    by_group,
    digest_note,
    paper_facts,
    tier_label,
)
from papertide.core.records.paper import Paper
from papertide.core.records.reviewing import reviews_in_brief
from papertide.core.text import by_cause, counted, quoted_link, shortened
from papertide.reports.render import readable

# With these limits, one block fits the smallest of the chat services' messages.
_LONGEST_TITLE = 300
_LONGEST_FACTS = 200
_LONGEST_TEXT = 600
_LONGEST_LINK = 500
_LONGEST_COMMENTS = 800
"""Of an entry's finding, reason and reviews together."""
_LONGEST_REVIEWS = 400
_LONGEST_OPENING = 280
_MOST_PROBLEMS = 3
_MOST_PICKS = 30


def of_digest(digest: Digest, problems: Sequence[str] = ()) -> Message:
    digest = digest.replace(fetch_failed=digest.fetch_failed or bool(problems))
    since = f" since {day_in_words(digest.first_date)}" if digest.first_date < digest.date else ""
    lead = f"Out of {counted(digest.considered, 'new paper')}{since}"
    lead += ", ranked on words alone." if not digest.model else "."
    blocks = [MessageBlock(text=lead)]
    if problems:
        blocks += _warnings(digest_note(digest), problems)
    elif note := digest_note(digest):
        blocks.append(MessageBlock(kind="warning" if digest.fetch_failed else "text", text=note))
    if digest.arm:
        blocks.append(
            MessageBlock(text="A round of the pilot study: please run `papertide rate` after.")
        )
    blocks += _list(digest.entries, blind=bool(digest.arm))
    if digest.entries:
        subject = f"{counted(len(digest.entries), 'paper')} for {day_in_words(digest.date)}"
    else:
        cause = "Not all could be fetched" if digest.fetch_failed else "Nothing for you"
        subject = f"{cause} on {day_in_words(digest.date)}"
    return Message(
        kind="digest",
        date=digest.date,
        subject=subject,
        blocks=tuple(blocks),
        considered=digest.considered,
    )


def continued(posted: Message, digest: Digest, *, is_awaited: bool) -> Message | None:
    """A digest's message with what has arrived since it was posted, if that is worth sending.

    That none of it is close is worth sending only if a message `is_awaited`.
    """
    count = len(posted.numbered)
    later = digest.entries[count:]
    is_listed = any(entry.group not in (MORE, FURTHER) for entry in later)
    # The messages of earlier releases have no count.
    has_grown = is_listed if posted.considered is None else posted.considered < digest.considered
    if digest.ids()[:count] != posted.numbered or not (has_grown and (is_listed or is_awaited)):
        return None
    lead = f"More papers have arrived, which makes {digest.considered:,} in all."
    lead += "" if is_listed else " None of these is close enough to your interests."
    blocks = (*posted.blocks, MessageBlock(text=lead), *_list(later))
    return of_digest(digest).replace(blocks=blocks)


def of_week(week: Week) -> Message:
    lead = f"{counted(week.digests, 'digest')}, {week.answered} answered."
    blocks = [MessageBlock(text=f"{lead} You picked {counted(len(week.read), 'paper')}.")]
    blocks.append(MessageBlock(kind="heading", text=f"Your directions ({week.state})"))
    blocks += (MessageBlock(text=shortened(_move(move), _LONGEST_TEXT)) for move in week.moves)
    if week.missed:
        blocks.append(MessageBlock(kind="heading", text="You may have missed"))
        blocks += map(_entry, week.missed)
    if week.read:
        blocks.append(MessageBlock(kind="heading", text="You picked"))
        blocks += map(paper_block, week.read[:_MOST_PICKS])
    subject = f"Your week to {day_in_words(week.date)}"
    return Message(kind="week", date=week.date, subject=subject, blocks=tuple(blocks))


def of_quiet_day(today: dt.date, last: dt.date, *, offline: bool) -> Message:
    if offline:
        cause = "Papertide is set to offline, and no new listing was imported."
    elif today.weekday() >= 5:
        cause = "arXiv announces nothing on weekends."
    else:
        cause = "The sources that answered have announced nothing new so far."
    blocks = (MessageBlock(text=f"{cause} Your last digest is that of {day_in_words(last)}."),)
    return Message(
        kind="quiet", date=today, subject=f"No new papers on {day_in_words(today)}", blocks=blocks
    )


def of_failure(today: dt.date, problems: Sequence[str]) -> Message:
    advice = "The next run tries again, and catches up. `papertide doctor` looks for the cause."
    blocks = (*_warnings("Papertide could not make it.", problems), MessageBlock(text=advice))
    return Message(
        kind="failure", date=today, subject=f"No digest on {day_in_words(today)}", blocks=blocks
    )


def of_lasting_failure(today: dt.date, causes: Sequence[str]) -> Message:
    advice = (
        "Papertide tries it again each day, and says no more about it unless you look at Status or "
        "run `papertide doctor`. You can remove it from your profile."
    )
    blocks = (*_warnings("Its papers are left out.", causes), MessageBlock(text=advice))
    return Message(kind="failure", date=today, subject="A source does not work", blocks=blocks)


def of_test(today: dt.date, *, for_lab: bool = False) -> Message:
    coming = "The weekly lab digest" if for_lab else "Your digests"
    blocks = (MessageBlock(text=f"This channel works. {coming} will arrive here."),)
    return Message(kind="test", date=today, subject="A test from Papertide", blocks=blocks)


def _warnings(lead: str, problems: Sequence[str]) -> list[MessageBlock]:
    first, *others = by_cause(problems)
    texts = [f"{lead} {first}", *others[: _MOST_PROBLEMS - 1]]
    if len(others) >= _MOST_PROBLEMS:
        texts.append(f"And {counted(len(others) + 1 - _MOST_PROBLEMS, 'more problem')}.")
    return [MessageBlock(kind="warning", text=shortened(text, _LONGEST_TEXT)) for text in texts]


def _list(entries: Sequence[Entry], *, blind: bool = False) -> Iterator[MessageBlock]:
    for heading, members in by_group(entries):
        if heading:
            yield MessageBlock(kind="heading", text=shortened(heading, _LONGEST_TITLE))
        yield from (_entry(one, blind=blind).replace(number=one.rank) for one in members)


def paper_block(paper: Paper) -> MessageBlock:
    link = quoted_link(paper.link)
    return MessageBlock(
        kind="paper",
        paper=paper.id,
        text=shortened(readable(paper.title), _LONGEST_TITLE),
        link=link if len(link) <= _LONGEST_LINK else "",
        facts=shortened(" · ".join(paper_facts(paper)), _LONGEST_FACTS),
    )


def _entry(entry: Entry, *, blind: bool = False) -> MessageBlock:
    opening = shorten(readable(entry.paper.abstract), _LONGEST_OPENING, placeholder="…")
    reviews = shortened(readable(reviews_in_brief(entry.reviewing)), _LONGEST_REVIEWS)
    room = (_LONGEST_COMMENTS - len(reviews)) // 2
    finding, why = (shortened(readable(text), room) for text in (entry.finding, entry.why))
    block = paper_block(entry.paper).replace(
        finding=finding, opening="" if finding else opening, reviews=reviews
    )
    return block if blind else block.replace(label=tier_label(entry), why=why)


def _move(move: Move) -> str:
    if move.before is None:
        return f"{move.name}: new, at {move.after:.2f}"
    if move.after is None:
        return f"{move.name}: dropped"
    return f"{move.name}: {move.before:.2f} → {move.after:.2f}"


def day_in_words(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
