"""`schedule`: the daily run in the platform's scheduler."""

import datetime as dt
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.frontends.cli.common import ReaderName, open_library
from papertide.frontends.cli.output import JsonFlag, show, show_json, warn

if TYPE_CHECKING:
    from papertide.core.records.maintenance import Scheduled

Zone = Annotated[
    str, typer.Option(metavar="NAME", help="Such as Asia/Shanghai; by default this machine's.")
]

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def schedule(context: typer.Context, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show, install or remove the daily run in this system's scheduler."""
    if not context.invoked_subcommand:
        show_schedule(as_json)


@app.command("show")
def show_schedule(as_json: JsonFlag = False) -> None:
    """Show what is scheduled for this home."""
    from papertide.app.maintenance import schedule
    from papertide.core.config import default_home

    found = schedule.installed(default_home())
    if as_json:
        show_json(list(map(asdict, found)))
    else:
        show(*map(_line, found) if found else ["Nothing. `papertide schedule install` starts it."])


@app.command()
def install(
    # Off the hour and the half hour, when chat services are at their busiest.
    at: Annotated[str, typer.Option(metavar="TIME", help="Such as 6:45 or 7pm.")] = "07:17",
    zone: Zone = "",
    scheduler: Annotated[
        str, typer.Option(help="systemd, cron, launchd or windows; by default this system's.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be installed.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Run `daily` each day, or after waking if that time was slept through.

    With --reader, for that reader alone, who can so have a time and a zone of their own.
    """
    from papertide.app.maintenance import schedule

    with open_library() as library:
        reader = library.reader(name).name if name else ""
        job = schedule.plan(library.path, dt.datetime.now(dt.UTC), at, zone, reader)
    if dry_run:
        files = schedule.preview(job, scheduler)
        if as_json:
            show_json(files)
        else:
            print("\n".join(f"==> {path}\n{text}" for path, text in files.items()))
        return
    done = schedule.install(job, scheduler)
    if as_json:
        show_json(asdict(done))
    else:
        show(_line(done))
    for caveat in schedule.caveats(done):
        warn(caveat)


@app.command()
def remove(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Remove this home's daily runs; with --reader, only that reader's own."""
    from papertide.app.maintenance import schedule
    from papertide.core.config import default_home

    removed = schedule.remove(default_home(), name)
    if as_json:
        show_json(list(map(asdict, removed)))
    else:
        show(*[f"Removed: {each.words}." for each in removed] or ["Nothing was scheduled."])


def _line(scheduled: "Scheduled") -> str:
    return f"Runs {scheduled.words}. {scheduled.problem}".rstrip()
