"""Digests, replies and the week in a terminal."""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.digest import (
    Digest,
    Entry,
    Week,
    by_group,
    digest_heading,
    digest_note,
    paper_facts,
    tier_label,
)
from papertide.core.records.events import Reply
from papertide.core.records.paper import Paper
from papertide.core.records.reviewing import reviews_in_brief
from papertide.core.text import counted
from papertide.frontends.cli import terminal
from papertide.frontends.cli.common import show
from papertide.reports.render import readable
from papertide.reports.render.markdown import escaped, linked

if TYPE_CHECKING:
    from papertide.core.records.lab import LabNews

_COLOURS = {"must_read": "magenta", "high_relevant": "green", "maybe_interested": "cyan"}


def show_digest(
    digest: Digest,
    top: int | None = None,
    lab: "LabNews | None" = None,
    in_zotero: Container[str] = (),
) -> None:
    if lab and digest.after is None:
        terminal.lab.show_received(lab.received)
    show(Text(digest_heading(digest), "bold"))
    if note := digest_note(digest):
        show(Text(note))
    show("")
    for heading, entries in by_group(digest.entries[:top]):
        if heading:
            show(Text(heading, "bold underline"), "")
        show_entries(entries, blind=bool(digest.arm), lab=lab, in_zotero=in_zotero)
    if top and len(digest.entries) > top:
        show(f"… and {len(digest.entries) - top} more")


def show_entries(
    entries: Sequence[Entry],
    *,
    blind: bool = False,
    lab: "LabNews | None" = None,
    in_zotero: Container[str] = (),
) -> None:
    """`blind` leaves out the tier, score and reason, which would give the method away."""
    table = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for entry in entries:
        facts = Text(" · ".join(paper_facts(entry.paper, entry.paper.id in in_zotero)), "dim")
        lines = [Text(readable(entry.paper.title), "bold"), facts]
        if entry.finding:
            lines.append(Text(readable(entry.finding)))
        if not blind:
            label, colour = tier_label(entry), _COLOURS.get(entry.tier or "", "default")
            lines[1] = Text.assemble((f"{label} {entry.score:.2f}", colour), " · ", facts)
            lines.append(Text(readable(entry.why), "dim"))
        if entry.reviewing:
            lines.append(Text(readable(reviews_in_brief(entry.reviewing)), "dim"))
        if lab and (also := terminal.lab.also_picked(lab, entry.paper)):
            lines.append(Text(also, "yellow"))
        table.add_row(Text(str(entry.rank or ""), "bold"), Text("\n").join([*lines, Text()]))
    show(table)


def show_explanation(entry: Entry) -> None:
    paper = entry.paper
    parts = ", ".join(
        f"{name.replace('_', '-')} {value:+.3f}" for name, value in entry.parts.items()
    )
    place = f"Number {entry.rank}" if entry.rank else "Not shown"
    lines = [readable(paper.title), " · ".join(paper_facts(paper)), paper.link, ""]
    if entry.finding:
        lines += [readable(entry.finding), ""]
    if entry.reviewing:
        lines += [readable(reviews_in_brief(entry.reviewing)), ""]
    score = f"{place}, {tier_label(entry)}. Score {entry.score:.3f}: {parts}."
    show(*lines, score, readable(entry.why))


def digest_markdown(
    digest: Digest, lab: "LabNews | None" = None, in_zotero: Container[str] = ()
) -> str:
    lines = [f"# {digest_heading(digest)}", ""]
    if note := digest_note(digest):
        lines += [note, ""]
    headings = {entries[0].rank: heading for heading, entries in by_group(digest.entries)}
    for entry in digest.entries:
        if heading := headings.get(entry.rank):
            lines += [f"## {escaped(heading)}", ""]
        facts = [] if digest.arm else [f"{tier_label(entry)} {entry.score:.2f}"]
        facts += paper_facts(entry.paper, entry.paper.id in in_zotero)
        also = terminal.lab.also_picked(lab, entry.paper) if lab else ""
        lines += [
            f"{entry.rank}. **{linked(escaped(entry.paper.title), entry.paper.link)}**  ",
            f"    {escaped(' · '.join(facts))}  ",
            *([f"    {escaped(entry.finding)}  "] if entry.finding else []),
            *([f"    {escaped(reviews_in_brief(entry.reviewing))}  "] if entry.reviewing else []),
            f"    {escaped(f'{entry.why} {also}'.rstrip())}",
            "",
        ]
    if lab and digest.after is None:
        lines += terminal.lab.received_markdown(lab.received)
    return "\n".join(lines)


def show_papers(papers: Sequence[Paper]) -> None:
    lines = (f"{paper.id}  {readable(paper.title)}" for paper in papers)
    show(*lines, counted(len(papers), "paper"))


def show_reply(reply: Reply) -> None:
    lines = [f"Selected  {paper.id}  {readable(paper.title)}" for paper in reply.selected]
    lines += [f"Rejected  {paper.id}  {readable(paper.title)}" for paper in reply.rejected]
    lines += [f"{change}." for change in reply.changes]
    lines += reply.answers
    show(*lines or ["Noted: none of these."])


def show_week(week: Week) -> None:
    def weight(value: float | None) -> str:
        return "  - " if value is None else f"{value:.2f}"

    answered = f"{counted(week.digests, 'digest')}, {week.answered} answered"
    show(
        f"{week.first_date} to {week.date}: {answered}",
        "",
        f"You picked {counted(len(week.read), 'paper')}",
        *(f"  {paper.id}  {readable(paper.title)}" for paper in week.read),
        "",
        f"Your directions ({week.state})",
        *(f"  {weight(move.before)} → {weight(move.after)}  {move.name}" for move in week.moves),
        *(f"  {step.day}  {step.state} {step.direction}".rstrip() for step in week.transitions),
    )
    if week.missed:
        show("", "You may have missed")
        show_entries(week.missed)
