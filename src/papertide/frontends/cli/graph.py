"""`papertide graph`: the commands that add to the graph, then those that read it."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, frontends
from papertide.core import records
from papertide.core.errors import InputError, ModelError, ServiceError
from papertide.core.files import read_text, typed_path
from papertide.core.text import counted
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, show, show_json, show_result, typed_day, warn

Categories = Annotated[
    list[str] | None, typer.Option("--category", metavar="CODE", help="Of arXiv; may be repeated.")
]
Venues = Annotated[
    list[str] | None,
    typer.Option("--venue", metavar="ID", help="Of OpenReview, as 'ICLR 2025'; may be repeated."),
]
First = Annotated[str | None, typer.Option("--from", metavar="DAY", help="First day announced.")]
Workers = Annotated[int | None, typer.Option(help="Parser processes. [default: one for each core]")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Parse on this Dask scheduler's workers.")
]
AllVersions = Annotated[bool, typer.Option("--all-versions", help="Not only arXiv's latest.")]
NoPdfs = Annotated[bool, typer.Option("--no-pdfs", help="Skip OpenReview's revisions and PDFs.")]
NoScholar = Annotated[bool, typer.Option("--no-scholar", help="Ask Semantic Scholar nothing.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 1 if any item failed.")]
AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="DAY", help="Only what was known by its end.")
]
NodeArgument = Annotated[
    str, typer.Argument(metavar="ID", help="Of any node; or a title, or an author's name.")
]


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE", help="arXiv ids, forum links, files, archives or folders."
        ),
    ] = None,
    listed: Annotated[
        Path | None, typer.Option("--list", metavar="FILE", help="Sources, one on each line.")
    ] = None,
    categories: Categories = None,
    first: First = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="DAY", help="Last day announced. [default: today]")
    ] = None,
    venues: Venues = None,
    retry: Annotated[bool, typer.Option("--retry", help="What `failures` lists.")] = False,
    written: Annotated[
        str | None, typer.Option("--date", metavar="DAY", help="When the files were written.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Parse stored papers again, in place of their texts.")
    ] = False,
    all_versions: AllVersions = False,
    no_pdfs: NoPdfs = False,
    no_scholar: NoScholar = False,
    workers: Workers = None,
    cluster: Cluster = None,
    strict: Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Parse papers into the graph. Run it again to resume: what is there is not added twice."""
    start, end, day = typed_day(first), typed_day(last or None), typed_day(written)
    lines = read_text(listed).splitlines() if listed else []
    named = [*(sources or ()), *(line for line in map(str.strip, lines) if line[:1] not in "#")]
    options = _options(workers, cluster, all_versions, no_pdfs, no_scholar)
    options["time"] = dt.datetime.combine(day, dt.time.min, dt.UTC) if day else None
    options["refresh"] = refresh
    with common.open_library() as library:
        result = app.full_text.ingest_all(
            library.graph,
            named,
            options,
            categories=categories or (),
            first=start,
            last=end,
            venues=venues or (),
            retry=retry,
        )
    _show_added(result, "item", as_json=as_json)
    _exit_if_failed(result, strict=strict)


def crawl(
    categories: Categories = None,
    venues: Venues = None,
    first: First = None,
    hours: Annotated[
        int, typer.Option("--every", metavar="HOURS", min=1, max=8760, help="Between rounds.")
    ] = 24,
    once: Annotated[bool, typer.Option("--once", help="One round now, as for cron.")] = False,
    all_versions: AllVersions = False,
    no_pdfs: NoPdfs = False,
    no_scholar: NoScholar = False,
    workers: Workers = None,
    cluster: Cluster = None,
    as_json: JsonFlag = False,
) -> None:
    """Keep the graph current. Started again, it goes on where and when it left off."""
    if as_json and not once:
        raise InputError("--json prints one value, so it needs --once.")
    options = _options(workers, cluster, all_versions, no_pdfs, no_scholar)
    start, every = typed_day(first), None if once else dt.timedelta(hours=hours)
    with common.open_library() as library:
        rounds = library.graph.crawl(
            categories or (), venues or (), start=start, every=every, **options
        )
        for result in rounds:
            _show_added(result, "item", as_json=as_json)
            if once:
                _exit_if_failed(result, strict=False)
            elif result.stopped:
                warn(result.stopped)


def failures(as_json: JsonFlag = False) -> None:
    """List what failed, and why, and what still waits. `ingest --retry` takes it up."""
    with common.open_library() as library:
        jobs = library.graph.unfinished()
    if as_json:
        show_json([{"source": job.source, "state": job.state, "cause": job.detail} for job in jobs])
    elif jobs:
        rows = ((job.source, job.detail or "Waiting.") for job in jobs)
        common.show_table(["Source", "Cause"], rows)
    else:
        show("Nothing has failed, and nothing waits.")


def link(as_json: JsonFlag = False) -> None:
    """Match submissions to arXiv again, and ask Semantic Scholar what it has not answered."""
    with common.open_library() as library:
        linked = library.graph.link()
    line = f"Linked {counted(linked, 'more submission')} to arXiv."
    show_result(as_json, {"submissions": linked}, line)


def import_files(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files or folders.")],
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file not named after its table.")
    ] = None,
    strict: Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Add saved OpenReview forums, manuscripts, or tables in CSV, JSON or Parquet."""
    with common.open_library() as library:
        result = library.graph.import_files(*map(typed_path, paths), table=table)
    _show_added(result, "record", as_json=as_json)
    _exit_if_failed(result, strict=strict)


def enrich(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID", help="Papers, submissions or versions. [default: all]"),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="revisions, summaries or figures; may be repeated."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Most rows of each part.")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Also the rows that are done.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Categorise revisions, summarise papers and describe figures. Run it again to resume."""
    with common.open_library() as library:
        done = library.graph.enrich(*names or (), only=only or (), limit=limit, refresh=refresh)
    if as_json:
        show_json(done)
    else:
        rows = ((part, result.added, result.known, result.failed) for part, result in done.items())
        common.show_table(["Part", "Added", "There already", "Failed"], rows)
    if stopped := next((result.stopped for result in done.values() if result.stopped), ""):
        raise ModelError(f"{stopped} The same command resumes the work.")
    is_any_usable = any(result.added or result.known for result in done.values())
    if not is_any_usable and any(result.failed for result in done.values()):
        raise ModelError("Nothing that the model wrote could be used.")


def export(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="It gets a file for each table.")],
    format: Annotated[
        str, typer.Option(help="csv (safe in a spreadsheet), raw-csv, json or parquet.")
    ] = "csv",
    native: Annotated[
        bool, typer.Option("--native", help="The graph's own tables, with every field and time.")
    ] = False,
    tables: Annotated[
        list[str] | None,
        typer.Option("--table", metavar="NAME", help="Only this; may be repeated."),
    ] = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the graph as ResearchArcade's 26 tables."""
    with common.open_library() as library:
        graph = library.graph.as_of(typed_day(as_of))
        rows = graph.export(typed_path(folder), format, native=native, tables=tables or ())
    line = f"Wrote {counted(sum(rows.values()), 'row')} in {counted(len(rows), 'table')}."
    show_result(as_json, rows, line)


def stats(as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Count the rows of each table."""
    with common.open_library() as library:
        rows = library.graph.as_of(typed_day(as_of)).stats()
    show_result(as_json, rows, *(f"{count:>11,}  {name}" for name, count in rows.items()))


def trends(
    subject: Annotated[
        str, typer.Argument(metavar="SUBJECT", help="A phrase, or a category such as cs.CL.")
    ],
    by: Annotated[str | None, typer.Option(help="day, week, month or year.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as PNG, SVG or PDF.")
    ] = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Follow a topic or a category through the stored papers."""
    with common.open_library() as library:
        trend = library.graph.as_of(typed_day(as_of)).trend(subject, by)
    if not trend.periods:
        warn("No stored paper has a date, so there is nothing to count.")
    elif plot:
        trend.plot(plot.expanduser())
    if as_json:
        show_json(trend)
    else:
        terminal.graph.show_trend(trend)


def show_node(name: NodeArgument, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Show a node and what it is linked to."""
    with common.open_library() as library:
        graph, node = app.graph_names.located(library, name, typed_day(as_of))
        overview = graph.overview(node)
    if as_json:
        show_json(overview)
    else:
        terminal.graph.show_overview(overview)


def neighbours(
    name: NodeArgument,
    hops: Annotated[int, typer.Option(help="How many edges away.")] = 1,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TABLE", help="Walk only these nodes; may be repeated."),
    ] = None,
    relations: Annotated[
        list[str] | None,
        typer.Option("--relation", metavar="NAME", help="Walk only these edges; may be repeated."),
    ] = None,
    limit: Annotated[int, typer.Option(help="Most nodes.")] = 1_000,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """List the nodes within some hops of one."""
    with common.open_library() as library:
        graph, node = app.graph_names.located(library, name, typed_day(as_of))
        found = graph.neighbours(node, hops, types=types, relations=relations, limit=limit)
    if not found.is_complete:
        warn(f"Stopped at {counted(limit, 'node')}; raise --limit or choose a --type.")
    if as_json:
        show_json(frontends.views.neighbourhood_json(found))
    else:
        terminal.graph.show_neighbours(found)


def diff(name: NodeArgument, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Show what changed between versions, and the reviews written in between."""
    with common.open_library() as library:
        graph, node = app.graph_names.located(library, name, typed_day(as_of))
        found = graph.diff(node)
    if as_json:
        show_json(list(map(frontends.views.diff_json, found)))
    elif found:
        for step in found:
            terminal.graph.show_diff(step)
    else:
        show(
            "No revision is stored: that takes two versions. `ingest --all-versions` gets arXiv's."
        )


def _options(
    workers: int | None, cluster: str | None, all_versions: bool, no_pdfs: bool, no_scholar: bool
) -> "records.ingest.Options":
    return {
        "workers": workers,
        "cluster": cluster,
        "all_versions": all_versions,
        "skip_pdfs": no_pdfs,
        "skip_scholar": no_scholar,
    }


def _show_added(result: "records.ingest.IngestResult", noun: str, *, as_json: bool) -> None:
    if as_json:
        show_json(result)
    elif result.added or result.known or not (result.failed or result.stopped):
        failed = f" {result.failed:,} failed; see above." if result.failed else ""
        show(f"Added {counted(result.added, noun)}; {result.known:,} there already.{failed}")


def _exit_if_failed(result: "records.ingest.IngestResult", *, strict: bool) -> None:
    if result.stopped:
        raise ServiceError(f"{result.stopped} The same command resumes the work.")
    if result.failed and not (result.added or result.known):
        raise InputError("Nothing could be added.")
    if result.failed and strict:
        raise typer.Exit(1)
