"""A digest for the terminal, as JSON and as Markdown."""

from collections.abc import Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.digest import (
    NOTHING_CLOSE,
    Digest,
    Entry,
    digest_heading,
    paper_facts,
    tier_label,
)
from papertide.core.records.paper import Paper

_COLOURS = {"must_read": "magenta", "high_relevant": "green", "maybe_interested": "cyan"}


def paper_json(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "authors": paper.authors,
        "categories": paper.categories,
        "date": paper.date,
        "url": paper.link,
        "abstract": paper.abstract,
    }


def entry_json(entry: Entry) -> dict[str, Any]:
    return {"rank": entry.rank, **paper_json(entry.paper)} | entry.model_dump(exclude={"paper"})


def digest_json(digest: Digest) -> dict[str, Any]:
    return digest.model_dump(exclude={"entries", "arm"}) | {
        "papers": [entry_json(entry) for entry in digest.entries]
    }


def digest_terminal(digest: Digest, top: int | None = None) -> RenderableType:
    heading = Text(digest_heading(digest), "bold")
    if not digest.entries:
        return Group(heading, Text(NOTHING_CLOSE))
    return Group(heading, Text(), entries_terminal(digest.entries[:top], blind=bool(digest.arm)))


def entries_terminal(entries: Sequence[Entry], *, blind: bool = False) -> RenderableType:
    table = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for entry in entries:
        facts = Text(" · ".join(paper_facts(entry.paper)), "dim")
        lines = [Text(entry.paper.title, "bold"), facts]
        if not blind:
            label, colour = tier_label(entry), _COLOURS.get(entry.tier or "", "default")
            lines[1] = Text.assemble((f"{label} {entry.score:.2f}", colour), " · ", facts)
            lines.append(Text(entry.why))
        table.add_row(Text(str(entry.rank or ""), "bold"), Text("\n").join([*lines, Text()]))
    return table


def entry_in_full(entry: Entry) -> list[str]:
    paper = entry.paper
    parts = ", ".join(
        f"{name.replace('_', '-')} {value:+.3f}" for name, value in entry.parts.items()
    )
    place = f"Number {entry.rank}" if entry.rank else "Not shown"
    lines = [paper.title, " · ".join(paper_facts(paper)), paper.link, ""]
    score = f"{place}, {tier_label(entry)}. Score {entry.score:.3f}: {parts}."
    return [*lines, score, entry.why]


def digest_markdown(digest: Digest) -> str:
    from papertide.reports.render.markdown import escaped, linked

    lines = [f"# {digest_heading(digest)}", ""]
    for entry in digest.entries:
        facts = [] if digest.arm else [f"{tier_label(entry)} {entry.score:.2f}"]
        lines += [
            f"{entry.rank}. **{linked(escaped(entry.paper.title), entry.paper.link)}**  ",
            f"    {escaped(' · '.join(facts + paper_facts(entry.paper)))}  ",
            f"    {escaped(entry.why)}",
            "",
        ]
    return "\n".join(lines if digest.entries else [*lines, NOTHING_CLOSE])
