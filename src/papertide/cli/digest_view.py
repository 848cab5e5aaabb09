"""A digest for the terminal, as JSON and as Markdown."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.records.digest import Digest, Entry
from papertide.records.paper import Paper
from papertide.records.text import counted

_TIERS = {
    "must_read": ("must read", "magenta"),
    "high_relevant": ("high", "green"),
    "maybe_interested": ("maybe", "cyan"),
    "edge_relevant": ("edge", "default"),
    None: ("no tier", "default"),
}
_NOTHING = "Nothing in them is close enough to your interests."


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
    heading = Text(_heading(digest), "bold")
    if not digest.entries:
        return Group(heading, Text(_NOTHING))
    return Group(heading, Text(), entries_terminal(digest.entries[:top], blind=bool(digest.arm)))


def entries_terminal(entries: Sequence[Entry], *, blind: bool = False) -> RenderableType:
    table = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for entry in entries:
        facts = Text(" · ".join(paper_facts(entry.paper)), "dim")
        lines = [Text(entry.paper.title, "bold"), facts]
        if not blind:
            label, colour = _label(entry), _TIERS[entry.tier][1]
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
    return [*lines, f"{place}, {_label(entry)}. Score {entry.score:.3f}: {parts}.", entry.why]


def digest_markdown(digest: Digest) -> str:
    lines = [f"# {_heading(digest)}", ""]
    for entry in digest.entries:
        title, link = _escaped(entry.paper.title), quote(entry.paper.link, safe=":/?&=%#+,;@~")
        facts = [] if digest.arm else [f"{_label(entry)} {entry.score:.2f}"]
        lines += [
            f"{entry.rank}. **{f'[{title}]({link})' if link else title}**  ",
            f"    {_escaped(' · '.join(facts + paper_facts(entry.paper)))}  ",
            f"    {_escaped(entry.why)}",
            "",
        ]
    return "\n".join(lines if digest.entries else [*lines, _NOTHING])


def _heading(digest: Digest) -> str:
    days = f"{digest.first_date} to " * (digest.first_date < digest.date) + str(digest.date)
    heading = f"{days}: {len(digest.entries)} of {counted(digest.considered, 'new paper')}"
    return heading if digest.model else f"{heading}, ranked on words alone"


def _label(entry: Entry) -> str:
    return "exploring" if entry.exploring else _TIERS[entry.tier][0]


def paper_facts(paper: Paper) -> list[str]:
    authors = ", ".join(paper.authors[:3]) + " et al." * (len(paper.authors) > 3)
    return list(filter(None, [paper.id, "".join(paper.categories[:1]) or paper.venue, authors]))


def _escaped(text: str) -> str:
    """A paper's text can open no link, image or HTML."""
    return re.sub(r"([\\`*_\[\]|])", r"\\\1", text).replace("&", "&amp;").replace("<", "&lt;")
