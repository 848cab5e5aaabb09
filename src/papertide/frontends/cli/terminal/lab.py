"""The lab in a terminal."""

from collections.abc import Iterable, Sequence
from typing import get_args

from rich.padding import Padding
from rich.text import Text

from papertide.app.lab.member import consent_in_words
from papertide.core.records.lab import (
    ClubPaper,
    Consent,
    LabNews,
    LabOverview,
    SentPaper,
    club_date_in_words,
    names_in_words,
)
from papertide.core.records.paper import Paper
from papertide.frontends.cli.common import show
from papertide.reports.render import readable
from papertide.reports.render.markdown import escaped, linked

_RECEIVED = "From your colleagues"


def show_overview(lab: LabOverview) -> None:
    for kind in get_args(Consent):
        is_given = kind in lab.consents
        change = f"papertide lab {'withdraw' if is_given else 'allow'} {kind}"
        show(Text.assemble(f"{consent_in_words(kind, is_given)}. ", (f"({change})", "dim")))
    if lab.colleagues:
        show(f"You can send papers to {', '.join(lab.colleagues)}.")
    else:
        show("No colleague has agreed to get papers yet.")
    if lab.channel:
        place = f"{lab.channel.destination} ({lab.channel.kind})"
        show(f"The weekly lab digest goes to {place}, as set by {lab.channel_keeper}.", "")
    else:
        show("The weekly lab digest has no channel. `papertide lab channel` sets one.", "")
    _show_list(_RECEIVED, ((one.paper, _received(one)) for one in lab.received))
    _show_list("Journal club", ((one.paper, _in_club(one)) for one in lab.club))
    picks = ((pick.paper, f"Picked by {names_in_words(pick.readers)}") for pick in lab.picks)
    _show_list("Picked in the last seven days", picks)
    _show_list("You sent", ((one.paper, _sent(f"To {one.recipient}", one)) for one in lab.sent))


def show_received(received: Sequence[SentPaper]) -> None:
    """Above a digest."""
    if received:
        _show_list(_RECEIVED, ((one.paper, _sent(f"From {one.sender}", one)) for one in received))
        clear = f"papertide lab dismiss {received[0].paper.id}"
        show(f"Clear one with `{clear}`; add --select to keep it.", "")


def also_picked(lab: LabNews, paper: Paper) -> str:
    names = lab.also_picked_by.get(paper.id)
    return f"Also picked by {names_in_words(names)}." if names else ""


def received_markdown(received: Sequence[SentPaper]) -> list[str]:
    """The lines that follow a digest's."""
    lines = [f"## {_RECEIVED}", ""] if received else []
    for one in received:
        title = linked(escaped(one.paper.title), one.paper.link)
        lines += [f"- **{title}**  ", f"    {escaped(_sent(f'From {one.sender}', one))}", ""]
    return lines


def _show_list(heading: str, items: Iterable[tuple[Paper, str]]) -> None:
    if listed := list(items):
        show(Text(heading, "bold underline"), "")
    for paper, words in listed:
        title = Text.assemble((readable(paper.title), "bold"), (f"  {paper.id}", "dim"))
        show(Padding(Text("\n").join([title, Text(words)]), (0, 0, 1, 2)))


def _received(one: SentPaper) -> str:
    return _sent(f"{'New, from' if one.is_new else 'From'} {one.sender}", one)


def _sent(party: str, one: SentPaper) -> str:
    day = one.time.astimezone()
    return _with_note(f"{party}, {day.day} {day:%B}", one.note)


def _in_club(entry: ClubPaper) -> str:
    added = f"added by {entry.proposer or 'a colleague'}"
    return _with_note(f"{club_date_in_words(entry)}, {added}", entry.note)


def _with_note(words: str, note: str) -> str:
    return f"{words}: “{note}”" if note else words
