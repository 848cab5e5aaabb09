"""`daily` and `deliver`."""

import datetime as dt
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from papertide.core.text import counted
from papertide.frontends.cli import schedule
from papertide.frontends.cli.common import ReaderName, open_library
from papertide.frontends.cli.output import (
    JsonFlag,
    TerminalProgress,
    show,
    show_json,
    show_table,
    warn,
)

SOME_PROBLEMS = 3
"""The exit status of a run that went through with problems; 1 is for one that could not start."""

app = typer.Typer(rich_markup_mode=None)
deliver = typer.Typer(rich_markup_mode=None)
app.add_typer(deliver, name="deliver")
app.add_typer(schedule.app, name="schedule")


class _Once(TerminalProgress):
    """Readers who follow the same source meet the same problems."""

    def __init__(self) -> None:
        self.said: set[str] = set()

    def notice(self, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            super().notice(message)


@app.command()
def daily(
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Do nothing if a run has succeeded since this time."),
    ] = None,
    zone: schedule.Zone = "",
    home: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="In place of PAPERTIDE_HOME.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Fetch, rank, deliver and write reports, for every reader. Safe to repeat.

    Exits with 3 if a source, a channel or a report failed. The next run tries those again.
    """
    from papertide.app.clock import read_time, read_zone
    from papertide.app.library import Library

    time, place = read_time(at) if at else None, read_zone(zone)
    progress = _Once()
    with Library(
        home, progress=progress, clock=lambda: dt.datetime.now(dt.UTC).astimezone(place)
    ) as library:
        runs = library.delivery.daily(library.reader(name).name if name else None, at=time)
        unserved = [run.reader for run in runs if not library.delivery.channels(run.reader)]
    for run in runs:
        for problem in (each for each in run.problems if each not in progress.said):
            warn(f"{run.reader}: {problem}" if len(runs) > 1 else problem)
    if as_json:
        show_json(list(map(asdict, runs)))
    for run in () if as_json else runs:
        digest = f"digest of {run.digest}" if run.digest else "no digest"
        done = f"{counted(run.sent, 'message')} sent, {counted(run.reports, 'report')} written"
        show(f"{run.reader}: {digest}, {done}.")
    if unserved:
        warn(f"There is no channel for {', '.join(unserved)}. `papertide deliver add` adds one.")
    if failed := [run.reader for run in runs if run.problems]:
        warn(f"There were problems for {', '.join(failed)}. The next run tries again.")
        raise typer.Exit(SOME_PROBLEMS)


@deliver.callback(invoke_without_command=True)
def channels(
    context: typer.Context,
    test: Annotated[bool, typer.Option("--test", help="Send a test message.")] = False,
    channel: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one to test; by default all.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Show, add, remove or test the channels that `daily` delivers to."""
    if context.invoked_subcommand:
        if test or channel:
            context.fail("--test stands alone: papertide deliver --test [--channel NAME]")
    elif test or channel:
        _test(name, channel, as_json)
    else:
        list_channels(name, as_json)


@deliver.command("list")
def list_channels(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show the channels and the latest deliveries."""
    with open_library() as library:
        reader = library.reader(name).name
        found, attempts = library.delivery.channels(reader), library.delivery.deliveries(reader, 10)
    if as_json:
        show_json({"channels": list(map(asdict, found)), "deliveries": list(map(asdict, attempts))})
        return
    if not found:
        show("There is no channel yet. `papertide deliver add --help` shows how to add one.")
        return
    show_table(["Channel", "Kind", "To"], ((c.name, c.kind, c.destination) for c in found))
    rows = [
        (f"{each.time.astimezone():%F %H:%M}", each.channel, each.subject, each.state, each.problem)
        for each in attempts
    ]
    if rows:
        show_table(["When", "Channel", "Message", "State", "Problem"], rows)


@deliver.command()
def add(
    address: Annotated[
        str, typer.Argument(help="Leave it out to be asked, which keeps it out of shell history.")
    ] = "",
    channel: Annotated[
        str, typer.Option("--name", help="By default its kind. One that exists gets this address.")
    ] = "",
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Add a channel, by its address.

    \b
    Mail      mailtos://USER:APP_PASSWORD@gmail.com
              mailtos://USER:PASSWORD@uni.edu?smtp=mail.uni.edu&to=me@uni.edu
    Slack     https://hooks.slack.com/services/T.../B.../...
    Telegram  tgram://BOT_TOKEN/CHAT_ID
    Feishu    https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN?secret=SECRET
    Atom      feed:~/papertide.xml
    Notes     notes:~/Notes/Papers
    Others    any address of Apprise's, such as discord://... or ntfy://...
    """
    with open_library() as library:
        reader = library.reader(name).name
        if not address and sys.stdin.isatty():
            address = typer.prompt("Address", hide_input=True, err=True)
        added = library.delivery.add(reader, address or sys.stdin.readline(), channel)
    if as_json:
        show_json(asdict(added))
    else:
        show(f"Added {added.name} ({added.destination}). Try it with `papertide deliver --test`.")


@deliver.command()
def remove(
    channel: Annotated[str, typer.Argument(help="Its name.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove a channel, and whatever is waiting for it."""
    with open_library() as library:
        removed = library.delivery.remove(library.reader(name).name, channel)
    if as_json:
        show_json(asdict(removed))
    else:
        show(f"Removed {removed.name}.")


def _test(name: str | None, channel: str | None, as_json: bool) -> None:
    with open_library() as library:
        attempts = library.delivery.test(library.reader(name).name, channel)
    if as_json:
        show_json(list(map(asdict, attempts)))
    else:
        show(*(f"{each.channel}: {each.state}. {each.problem}".rstrip() for each in attempts))
    if any(each.problem for each in attempts):
        raise typer.Exit(1)
