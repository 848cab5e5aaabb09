"""`daily`, the channels that it delivers to, and its schedule."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, core
from papertide.app import maintenance
from papertide.core import records
from papertide.core.text import counted
from papertide.frontends.cli import common
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result, warn

SOME_PROBLEMS = 3
"""The exit status of a run that went through with problems; 1 is for one that could not start."""

Zone = Annotated[
    str, typer.Option(metavar="NAME", help="Such as Asia/Shanghai; by default this machine's.")
]


class _NoticesOnce(common.TerminalProgress):
    """Readers who follow the same source meet the same problems."""

    def __init__(self) -> None:
        self.said: set[str] = set()

    def notice(self, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            super().notice(message)


def daily(
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Do nothing if a run has succeeded since this time."),
    ] = None,
    zone: Zone = "",
    home: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="In place of PAPERTIDE_HOME.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Fetch, rank, deliver and write reports, for every reader. Safe to repeat.

    Exits with 3 if a source, a channel or a report failed. The next run tries those again.
    """
    time = app.typed_times.read_time(at) if at else None
    clock = partial(app.home.local_now, app.typed_times.read_zone(zone))
    if at and home:  # As a scheduler calls it.
        maintenance.schedule.adopt_environment(home, name or "")
    progress = _NoticesOnce()
    with app.library.Library(home, progress=progress, clock=clock) as library:
        runs = library.delivery.daily(library.reader(name).name if name else None, at=time)
        unserved = [run.reader for run in runs if not library.delivery.channels(run.reader)]
    for run in runs:
        for problem in run.problems:
            if problem not in progress.said:
                warn(f"{run.reader}: {problem}" if len(runs) > 1 else problem)
    if as_json:
        show_json(runs)
    else:
        for run in runs:
            digest = f"digest of {run.digest}" if run.digest else "no digest"
            done = f"{counted(run.sent, 'message')} sent, {counted(run.reports, 'report')} written"
            show(f"{run.reader}: {digest}, {done}.")
    if unserved:
        warn(f"There is no channel for {', '.join(unserved)}. `papertide deliver add` adds one.")
    if failed := [run.reader for run in runs if run.problems]:
        warn(f"There were problems for {', '.join(failed)}. The next run tries again.")
    app.background.embed_after_run(library.path, library.settings, progress)
    if failed:
        raise typer.Exit(SOME_PROBLEMS)


def deliver(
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
        _test_channels(name, channel, as_json)
    else:
        list_channels(name, as_json)


def _test_channels(name: str | None, channel: str | None, as_json: bool) -> None:
    with common.open_library() as library:
        attempts = library.delivery.test(library.reader(name).name, channel)
    lines = (f"{sent.channel}: {sent.state}. {sent.problem}".rstrip() for sent in attempts)
    show_result(as_json, attempts, *lines)
    if any(sent.problem for sent in attempts):
        raise typer.Exit(1)


def list_channels(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show the channels and the latest deliveries."""
    with common.open_library() as library:
        reader = library.reader(name).name
        found, attempts = library.delivery.channels(reader), library.delivery.deliveries(reader, 10)
    if as_json:
        show_json({"channels": found, "deliveries": attempts})
        return
    if not found:
        show("There is no channel yet. `papertide deliver add --help` shows how to add one.")
        return
    channels = ((channel.name, channel.kind, channel.destination) for channel in found)
    common.show_table(["Channel", "Kind", "To"], channels)
    rows = [
        (f"{sent.time.astimezone():%F %H:%M}", sent.channel, sent.subject, sent.state, sent.problem)
        for sent in attempts
    ]
    if rows:
        common.show_table(["When", "Channel", "Message", "State", "Problem"], rows)


def add_channel(
    address: Annotated[
        str,
        typer.Argument(
            metavar="ADDRESS", help="Leave it out to be asked, which keeps it out of shell history."
        ),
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
              mailtos://me%40uni.edu:PASSWORD@uni.edu?smtp=SERVER   logs in as me@uni.edu
    Slack     https://hooks.slack.com/services/T.../B.../...
    Telegram  tgram://BOT_TOKEN/CHAT_ID
    Feishu    https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN?secret=SECRET
    WeCom     https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY
    DingTalk  https://oapi.dingtalk.com/robot/send?access_token=TOKEN&secret=SECRET
    Atom      feed:~/papertide.xml
    Notes     notes:~/Notes/Papers
    Others    any address of Apprise's, such as discord://... or ntfy://...
    """
    with common.open_library() as library:
        reader = library.reader(name).name
        if not address and sys.stdin.isatty():
            address = typer.prompt("Address", hide_input=True, err=True)
        added = library.delivery.add(reader, address or sys.stdin.readline(), channel)
    line = f"Added {added.name} ({added.destination}). Try it with `papertide deliver --test`."
    show_result(as_json, added, line)


def remove_channel(
    channel: Annotated[str, typer.Argument(metavar="CHANNEL", help="Its name.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove a channel, and whatever is waiting for it."""
    with common.open_library() as library:
        removed = library.delivery.remove(library.reader(name).name, channel)
    show_result(as_json, removed, f"Removed {removed.name}.")


def schedule(context: typer.Context, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show, install or remove the daily run in this system's scheduler."""
    if not context.invoked_subcommand:
        show_schedule(as_json)


def show_schedule(as_json: JsonFlag = False) -> None:
    """Show what is scheduled for this home."""
    found = maintenance.schedule.installed(core.config.default_home())
    lines = list(map(_schedule_line, found)) or ["Nothing. `papertide schedule install` starts it."]
    show_result(as_json, found, *lines)


def install_schedule(
    at: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Such as 6:45 or 7pm; by default 7:17, or after arXiv's list."
        ),
    ] = None,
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
    with common.open_library() as library:
        reader = library.reader(name).name if name else ""
        served = [library.reader(one) for one in ([reader] if reader else library.readers())]
        has_arxiv = maintenance.schedule.needs_arxiv([one.profile() for one in served])
        now = app.home.local_now()
        if at is None:
            at = maintenance.schedule.usual_time(now, zone, after_arxiv=has_arxiv)
        job = maintenance.schedule.plan(library.path, now, at, zone, reader)
    if has_arxiv:
        warn(maintenance.schedule.note_on_arxiv(job))
    for note in maintenance.schedule.notes_on(job, scheduler):
        warn(note)
    if dry_run:
        files = maintenance.schedule.preview(job, scheduler)
        if as_json:
            show_json(files)
        else:
            print("\n".join(f"==> {path}\n{text}" for path, text in files.items()))
        return
    done = maintenance.schedule.install(job, scheduler)
    show_result(as_json, done, _schedule_line(done))
    for caveat in maintenance.schedule.caveats(done):
        warn(caveat)


def remove_schedule(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Remove this home's daily runs; with --reader, only that reader's own."""
    removed = maintenance.schedule.remove(core.config.default_home(), name)
    lines = [f"Removed: {job.words}." for job in removed] or ["Nothing was scheduled."]
    show_result(as_json, removed, *lines)


def _schedule_line(scheduled: "records.maintenance.Scheduled") -> str:
    return f"Runs {scheduled.words}. {scheduled.problem}".rstrip()
