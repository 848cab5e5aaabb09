"""Commands that add to the graph."""

import datetime as dt
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError, ServiceError
from papertide.core.files import read_text
from papertide.core.text import counted
from papertide.frontends.cli.common import open_library, typed_day, typed_path
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table, warn

if TYPE_CHECKING:
    from papertide.core.records.ingest import IngestResult, Options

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


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="arXiv ids, forum links, files or folders."),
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
    all_versions: AllVersions = False,
    no_pdfs: NoPdfs = False,
    no_scholar: NoScholar = False,
    workers: Workers = None,
    cluster: Cluster = None,
    strict: Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Parse papers into the graph. Run it again to resume: what is there is not added twice."""
    start, end, day = typed_day(first), typed_day(last or "today"), typed_day(written)
    if (categories or start or last) and not (categories and start):
        raise InputError("A range of arXiv needs both --category and --from.")
    lines = read_text(listed).splitlines() if listed else []
    named = [*(sources or ()), *(line for line in map(str.strip, lines) if line[:1] not in "#")]
    if not (named or categories or venues or retry):
        raise InputError("Name arXiv ids, files or folders, or use --category, --venue or --retry.")
    options = _options(workers, cluster, all_versions, no_pdfs, no_scholar)
    options["time"] = dt.datetime.combine(day, dt.time.min, dt.UTC) if day else None
    with open_library() as library:
        graph = library.graph
        if retry:
            named += (job.source for job in graph.unfinished())
        tally = graph.ingest(*named, **options)
        if categories and start and end:
            tally += graph.ingest_announced(categories, start, end, **options)
        for venue in venues or ():
            tally += graph.ingest_venue(venue, **options)
    _report(tally, "item", as_json=as_json)
    _conclude(tally, strict=strict)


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
    with open_library() as library:
        rounds = library.graph.crawl(
            categories or (), venues or (), start=start, every=every, **options
        )
        for tally in rounds:
            _report(tally, "item", as_json=as_json)
            if once:
                _conclude(tally, strict=False)
            elif tally.stopped:
                warn(tally.stopped)


def failures(as_json: JsonFlag = False) -> None:
    """List what failed, and why, and what still waits. `ingest --retry` takes it up."""
    with open_library() as library:
        jobs = library.graph.unfinished()
    if as_json:
        show_json([{"source": j.source, "state": j.state, "cause": j.detail} for j in jobs])
    elif jobs:
        show_table(["Source", "Cause"], ((job.source, job.detail or "Waiting.") for job in jobs))
    else:
        show("Nothing has failed, and nothing waits.")


def link(as_json: JsonFlag = False) -> None:
    """Match submissions to arXiv again, and ask Semantic Scholar what it has not answered."""
    with open_library() as library:
        linked = library.graph.link()
    if as_json:
        show_json({"submissions": linked})
    else:
        show(f"Linked {counted(linked, 'more submission')} to arXiv.")


def import_files(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders.")],
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file not named after its table.")
    ] = None,
    strict: Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Add saved OpenReview forums, manuscripts, or tables in CSV, JSON or Parquet."""
    with open_library() as library:
        tally = library.graph.import_files(*map(typed_path, paths), table=table)
    _report(tally, "record", as_json=as_json)
    _conclude(tally, strict=strict)


def _options(
    workers: int | None, cluster: str | None, all_versions: bool, no_pdfs: bool, no_scholar: bool
) -> "Options":
    return {
        "workers": workers,
        "cluster": cluster,
        "all_versions": all_versions,
        "skip_pdfs": no_pdfs,
        "skip_scholar": no_scholar,
    }


def _report(tally: "IngestResult", noun: str, *, as_json: bool) -> None:
    if as_json:
        show_json(asdict(tally))
    elif tally.added or tally.known or not (tally.failed or tally.stopped):
        failed = f" {tally.failed:,} failed; see above." if tally.failed else ""
        show(f"Added {counted(tally.added, noun)}; {tally.known:,} there already.{failed}")


def _conclude(tally: "IngestResult", *, strict: bool) -> None:
    if tally.stopped:
        raise ServiceError(f"{tally.stopped} The same command resumes the work.")
    if tally.failed and not (tally.added or tally.known):
        raise InputError("Nothing could be added.")
    if tally.failed and strict:
        raise typer.Exit(1)
