"""`lab`: consent, papers for colleagues, the journal club and the weekly lab digest."""

import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Annotated

import typer

from papertide import app
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, PaperArgument, ReaderName

To = Annotated[str, typer.Option("--to", metavar="NAME", help="A colleague.")]
Note = Annotated[str, typer.Option(metavar="TEXT", help="A line on why it is worth reading.")]


class ConsentChoice(StrEnum):
    REACHABLE = "reachable"
    PICKS = "picks"


def lab(context: typer.Context, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Share papers with the other readers of this home, or show what was shared."""
    if context.invoked_subcommand:
        return
    with common.open_reader(name) as reader:
        overview = reader.lab.overview()
    if as_json:
        common.show_json(overview)
    else:
        terminal.lab.show_overview(overview)


def allow(
    what: Annotated[
        list[ConsentChoice], typer.Argument(metavar="CONSENTS", help="reachable, picks or both.")
    ],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a consent: reachable, picks or both. They are off until you do.

    With "reachable", colleagues can send you papers. With "picks", they and the weekly lab digest
    see which papers you selected or read, earlier ones too.
    """
    _change(name, as_json, lambda lab: lab.consent(**{kind.value: True for kind in what}))


def withdraw(
    what: Annotated[
        list[ConsentChoice] | None,
        typer.Argument(metavar="CONSENTS", help="reachable or picks; by default both."),
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Withdraw a consent, with effect at once."""
    chosen = {kind.value: False for kind in what or ConsentChoice}
    _change(name, as_json, lambda lab: lab.consent(**chosen))


def send(
    paper: PaperArgument,
    to: To,
    note: Note = "",
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Send a paper to a colleague, who sees it in their digest and their next message."""
    _change(name, as_json, lambda lab: lab.send(paper, to, note))


def unsend(
    paper: PaperArgument, to: To, name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Take back a paper that you sent."""
    _change(name, as_json, lambda lab: lab.unsend(paper, to))


def dismiss(
    paper: PaperArgument,
    select: Annotated[
        bool, typer.Option("--select", help="Also select it for your reading list.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Clear a paper that a colleague sent from your digests."""
    _change(name, as_json, lambda lab: lab.dismiss(paper, select=select))


def add(
    paper: PaperArgument,
    note: Note = "",
    date: Annotated[
        str | None, typer.Option(metavar="DAY", help="The day on which it is discussed.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Put a paper on the journal club's list, which every reader and the lab digest show."""
    _change(name, as_json, lambda lab: lab.add(paper, note, common.typed_day(date)))


def schedule(
    paper: PaperArgument,
    date: Annotated[
        str | None, typer.Argument(metavar="DAY", help="Leave it out to clear the date.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the day on which the journal club discusses a paper."""
    _change(name, as_json, lambda lab: lab.schedule(paper, common.typed_day(date)))


def remove(paper: PaperArgument, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Take a paper that you added off the journal club's list."""
    _change(name, as_json, lambda lab: lab.remove(paper))


def channel(
    context: typer.Context,
    address: Annotated[
        str,
        typer.Argument(metavar="ADDRESS", help="As for `deliver add`. Leave it out to be asked."),
    ] = "",
    remove: Annotated[bool, typer.Option("--remove", help="Send no more lab digests.")] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Name the channel to which `daily` sends the weekly lab digest, and nothing else."""
    if remove and address:
        context.fail("Give either an address or --remove.")

    def asked() -> str:
        if not sys.stdin.isatty():
            return sys.stdin.readline()
        return str(typer.prompt("Address", hide_input=True, err=True))

    _change(name, as_json, lambda lab: lab.set_channel(None if remove else address or asked()))


def _change(
    name: str | None, as_json: bool, change: Callable[["app.lab.member.Lab"], Sequence[str]]
) -> None:
    with common.open_reader(name) as reader:
        changes = change(reader.lab)
    common.show_result(as_json, {"changes": changes}, *(f"{line}." for line in changes))
