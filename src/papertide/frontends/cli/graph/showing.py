"""Commands that read the graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.text import counted
from papertide.frontends.cli.common import open_library, typed_day, typed_path
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table, warn

if TYPE_CHECKING:
    from papertide.graph.graph_view import GraphView

AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="DAY", help="Only what was known by its end.")
]
Name = Annotated[
    str, typer.Argument(metavar="ID", help="Of a paper, version, submission or any other node.")
]

_BAR_WIDTH = 40


@contextmanager
def _open_view(day: str | None) -> Iterator["GraphView"]:
    when = typed_day(day)
    with open_library() as library:
        yield library.graph.as_of(when)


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
    with _open_view(as_of) as graph:
        rows = graph.export(typed_path(folder), format, native=native, tables=tables or ())
    if as_json:
        show_json(rows)
    else:
        show(f"Wrote {counted(sum(rows.values()), 'row')} in {counted(len(rows), 'table')}.")


def stats(as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Count the rows of each table."""
    with _open_view(as_of) as graph:
        rows = graph.stats()
    if as_json:
        show_json(rows)
    else:
        show(*(f"{count:>11,}  {name}" for name, count in rows.items()))


def trends(
    subject: Annotated[str, typer.Argument(help="A phrase, or a category such as cs.CL.")],
    by: Annotated[str | None, typer.Option(help="day, week, month or year.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as PNG, SVG or PDF.")
    ] = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Follow a topic or a category through the stored papers."""
    with _open_view(as_of) as graph:
        trend = graph.trend(subject, by)
    if not trend.periods:
        warn("No stored paper has a date, so there is nothing to count.")
    elif plot:
        trend.plot(plot.expanduser())
    if as_json:
        show_json(asdict(trend))
        return
    highest = max((period.share for period in trend.periods), default=0) or 1
    bars = ("█" * round(_BAR_WIDTH * period.share / highest) for period in trend.periods)
    rows = (
        (period.start, f"{period.papers:,}", f"{period.total:,}", f"{period.share:.1%}", bar)
        for period, bar in zip(trend.periods, bars, strict=True)
    )
    show(f"Papers {'in' if trend.is_category else 'that mention'} {trend.subject}")
    show_table([trend.unit.capitalize(), "Papers", "Of", "Share", ""], rows)


def show_node(name: Name, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Show a node and what it is linked to."""
    from papertide.frontends.cli.graph import rendering

    with _open_view(as_of) as graph:
        overview = graph.overview(name)
    if as_json:
        show_json(asdict(overview))
    else:
        rendering.overview(overview)


def neighbours(
    name: Name,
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
    from papertide.core.records.graph_results import label
    from papertide.frontends.cli.graph.rendering import brief

    with _open_view(as_of) as graph:
        found = graph.neighbours(name, hops, types=types, relations=relations, limit=limit)
    if not found.is_complete:
        warn(f"Stopped at {counted(limit, 'node')}; raise --limit or choose a --type.")
    nodes = sorted(found.nodes, key=found.hops.__getitem__)
    rows = [(found.hops[node], *node, label(found.nodes[node])) for node in nodes]
    if as_json:
        keys = ("hops", "type", "id", "label")
        show_json(
            {
                "nodes": [dict(zip(keys, row, strict=True)) for row in rows],
                "links": [{k: str(v) for k, v in link._asdict().items()} for link in found.links],
                "complete": found.is_complete,
            }
        )
    else:
        show_table(["Hops", "Type", "Id", ""], ((*row[:3], brief(row[3], 56)) for row in rows))


def diff(name: Name, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Show what changed between versions, and the reviews written in between."""
    from papertide.core.records.graph_results import label
    from papertide.frontends.cli.graph import rendering

    with _open_view(as_of) as graph:
        found = graph.diff(name)
    if as_json:
        show_json(
            [
                {
                    "before": step.revision.before_id,
                    "after": step.revision.id,
                    "time": step.revision.time,
                    "full_text": step.has_full_text,
                    "edits": [asdict(edit) for edit in step.edits],
                    "reviews": [{"id": note.id, "label": label(note)} for note in step.reviews],
                }
                for step in found
            ]
        )
    elif found:
        for step in found:
            rendering.diff(step)
    else:
        show(
            "No revision is stored: that takes two versions. `ingest --all-versions` gets arXiv's."
        )
