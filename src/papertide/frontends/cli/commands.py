"""Every command, in the order that help lists them, and `main`, which runs one."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated, Any

import typer

from papertide.core.errors import InputError, PapertideError
from papertide.frontends.cli import (
    benchmarks,
    delivery,
    digests,
    graph,
    lab,
    maintenance,
    papers,
    profile,
    reading_benchmarks,
    serve,
    start,
    tasks,
    writing,
    zotero,
)
from papertide.frontends.cli.common import JsonFlag, ReaderName, warn

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

cli = typer.Typer(
    help="The few new papers worth reading each day, with reasons.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"papertide {version('papertide')}")
        raise typer.Exit


@cli.callback()
def _options(
    name: ReaderName = None,
    as_json: JsonFlag = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options' own callbacks hand them on to the command."""


def _group(name: str, **settings: Any) -> typer.Typer:
    group = typer.Typer(**settings)
    cli.add_typer(group, name=name)
    return group


cli.command()(start.demo)
cli.command()(start.init)
cli.command("import")(start.import_listings)
cli.command()(digests.digest)
cli.command(context_settings={"ignore_unknown_options": True})(digests.feedback)
cli.command()(digests.undo)
cli.command()(digests.why)
cli.command()(papers.read)
cli.command()(papers.ask)
cli.command()(writing.compare)
cli.command()(writing.related)
cli.command("open")(digests.open_paper)
cli.command("list")(digests.reading_list)
cli.command()(digests.week)
cli.command()(papers.parse)
cli.command()(papers.remove_text)
cli.command()(digests.rate)
cli.command()(digests.stats)
cli.command()(start.categories)
cli.command()(papers.search)
cli.command()(papers.similar)
cli.command()(papers.unread)
cli.command()(papers.index)
cli.command()(serve.serve)
cli.command()(serve.secret)
cli.command()(serve.mcp)
cli.command()(delivery.daily)
cli.command()(maintenance.doctor)
cli.command()(maintenance.backup)
cli.command()(maintenance.restore)
cli.command()(maintenance.prune)
cli.command()(maintenance.usage)

group = _group("deliver", callback=delivery.deliver, invoke_without_command=True)
group.command("list")(delivery.list_channels)
group.command("add")(delivery.add_channel)
group.command("remove")(delivery.remove_channel)

group = _group(
    "zotero", help="Learn from a Zotero library, and send papers to it.", no_args_is_help=True
)
group.command()(zotero.connect)
group.command()(zotero.choose)
group.command()(zotero.sync)
group.command()(zotero.status)
group.command()(zotero.disconnect)

group = _group("schedule", callback=delivery.schedule, invoke_without_command=True)
group.command("show")(delivery.show_schedule)
group.command("install")(delivery.install_schedule)
group.command("remove")(delivery.remove_schedule)

group = _group("lab", callback=lab.lab, invoke_without_command=True)
group.command()(lab.allow)
group.command()(lab.withdraw)
group.command()(lab.send)
group.command()(lab.unsend)
group.command()(lab.dismiss)
group.command()(lab.add)
group.command()(lab.schedule)
group.command()(lab.remove)
group.command()(lab.channel)

group = _group("readers", callback=maintenance.readers, invoke_without_command=True)
group.command("export")(maintenance.export_reader)
group.command("delete")(maintenance.delete_reader)

group = _group("graph", help="Build, explore and export the academic graph.", no_args_is_help=True)
group.command()(graph.ingest)
group.command()(graph.crawl)
group.command()(graph.failures)
group.command()(graph.link)
group.command("import")(graph.import_files)
group.command()(graph.export)
group.command()(graph.stats)
group.command()(graph.trends)
# OpenReview's ids can begin with a dash.
_takes_ids = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
group.command("show", context_settings=_takes_ids)(graph.show_node)
group.command(context_settings=_takes_ids)(graph.neighbours)
group.command(context_settings=_takes_ids)(graph.diff)
group.command(context_settings=_takes_ids)(graph.enrich)

group = _group("profile", callback=profile.profile, invoke_without_command=True)
group.command()(profile.add)
group.command()(profile.remove)
group.command()(profile.rename)
group.command()(profile.report)
group.command()(profile.confirm)
group.command()(profile.dismiss)
group.command()(profile.export)
group.command("import")(profile.import_profile)

group = _group("config", callback=maintenance.settings, invoke_without_command=True)
group.command("get")(maintenance.get_setting)
group.command("set")(maintenance.set_setting)
group.command("unset")(maintenance.unset_setting)

group = _group("task", help="Run models on tasks over the academic graph.", no_args_is_help=True)
group.command("list")(tasks.list_tasks)
group.command()(tasks.run)
group.command()(tasks.export)
group.command()(tasks.predict)
group.command()(tasks.compare)

group = _group(
    "bench", help="Measure ranking methods on real and on simulated readers.", no_args_is_help=True
)
group.command()(benchmarks.replay)
group.command()(benchmarks.drift)
group.command()(benchmarks.coldstart)
group.command()(reading_benchmarks.questions)
group.command()(reading_benchmarks.question_cost)
group.command()(reading_benchmarks.formulas)
group.command()(reading_benchmarks.search)
group.command()(reading_benchmarks.reports)
group.command()(reading_benchmarks.related)
group.command()(benchmarks.build)
group.command()(benchmarks.run)
group.command()(benchmarks.models)
group.command()(benchmarks.evaluate)
group.command()(benchmarks.cases)
group.command()(benchmarks.validity)
group.command()(benchmarks.packets)
group.command()(benchmarks.ratings)


def main() -> None:
    # The matrices here are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects live as long as the command, so looking for cycles among them is wasted time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    _write_utf8()
    try:
        if sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv[1:]).isascii():
            raise InputError("This locale can read only ASCII arguments. Set PYTHONUTF8=1.")
        try:
            cli(prog_name="papertide")
        finally:
            _flush()
    except (PapertideError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        warn("Error: There is not enough memory for this.")
        sys.exit(1)


def _write_utf8() -> None:
    """Windows would write a pipe or a file in its code page, which has no Greek."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def _flush() -> None:
    """Left until Python exits, output that cannot be written would end in a traceback."""
    try:
        print(end="", flush=True)  # Unlike `sys.stdout.flush`, this works with no console too.
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # As after `| head`, whose user has seen enough.
            sys.exit(1)
        raise PapertideError(f"Cannot write the output: {error.strerror}.") from error
