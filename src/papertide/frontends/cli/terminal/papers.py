"""Digests, reports and search results in a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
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
from papertide.core.records.report import Report
from papertide.core.records.search import Hit, Related, Snippet
from papertide.core.text import counted, tidy
from papertide.frontends.cli.common import show, warn
from papertide.reports.render import OutlineItem, byline, outline, verdict
from papertide.reports.render.html import to_html
from papertide.reports.render.markdown import escaped, is_edited, linked, save_note, to_markdown

_COLOURS = {"must_read": "magenta", "high_relevant": "green", "maybe_interested": "cyan"}


def show_digest(digest: Digest, top: int | None = None) -> None:
    show(Text(digest_heading(digest), "bold"))
    if note := digest_note(digest):
        show(Text(note))
    show("")
    for heading, entries in by_group(digest.entries[:top]):
        if heading:
            show(Text(heading, "bold underline"), "")
        show_entries(entries, blind=bool(digest.arm))
    if top and len(digest.entries) > top:
        show(f"… and {len(digest.entries) - top} more")


def show_entries(entries: Sequence[Entry], *, blind: bool = False) -> None:
    """`blind` leaves out the tier, score and reason, which would give the method away."""
    table = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for entry in entries:
        facts = Text(" · ".join(paper_facts(entry.paper)), "dim")
        lines = [Text(entry.paper.title, "bold"), facts]
        if entry.finding:
            lines.append(Text(entry.finding))
        if not blind:
            label, colour = tier_label(entry), _COLOURS.get(entry.tier or "", "default")
            lines[1] = Text.assemble((f"{label} {entry.score:.2f}", colour), " · ", facts)
            lines.append(Text(entry.why, "dim"))
        table.add_row(Text(str(entry.rank or ""), "bold"), Text("\n").join([*lines, Text()]))
    show(table)


def show_explanation(entry: Entry) -> None:
    paper = entry.paper
    parts = ", ".join(
        f"{name.replace('_', '-')} {value:+.3f}" for name, value in entry.parts.items()
    )
    place = f"Number {entry.rank}" if entry.rank else "Not shown"
    lines = [paper.title, " · ".join(paper_facts(paper)), paper.link, ""]
    if entry.finding:
        lines += [entry.finding, ""]
    score = f"{place}, {tier_label(entry)}. Score {entry.score:.3f}: {parts}."
    show(*lines, score, entry.why)


def digest_markdown(digest: Digest) -> str:
    lines = [f"# {digest_heading(digest)}", ""]
    if note := digest_note(digest):
        lines += [note, ""]
    headings = {entries[0].rank: heading for heading, entries in by_group(digest.entries)}
    for entry in digest.entries:
        if heading := headings.get(entry.rank):
            lines += [f"## {escaped(heading)}", ""]
        facts = [] if digest.arm else [f"{tier_label(entry)} {entry.score:.2f}"]
        lines += [
            f"{entry.rank}. **{linked(escaped(entry.paper.title), entry.paper.link)}**  ",
            f"    {escaped(' · '.join(facts + paper_facts(entry.paper)))}  ",
            *([f"    {escaped(entry.finding)}  "] if entry.finding else []),
            f"    {escaped(entry.why)}",
            "",
        ]
    return "\n".join(lines)


def show_reply(reply: Reply) -> None:
    lines = [f"Selected  {paper.id}  {paper.title}" for paper in reply.selected]
    lines += [f"Rejected  {paper.id}  {paper.title}" for paper in reply.rejected]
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
        *(f"  {paper.id}  {paper.title}" for paper in week.read),
        "",
        f"Your directions ({week.state})",
        *(f"  {weight(move.before)} → {weight(move.after)}  {move.name}" for move in week.moves),
        *(f"  {step.day}  {step.state} {step.direction}".rstrip() for step in week.transitions),
    )
    if week.missed:
        show("", "You may have missed")
        show_entries(week.missed)


def show_hits(hits: Sequence[Hit]) -> None:
    _show_bullets(
        (_marked(hit.title, "bold"), _facts(hit.paper), _place(hit) + _marked(hit.snippet))
        for hit in hits
    )


def show_related(related: Sequence[Related]) -> None:
    _show_bullets(
        (Text(tidy(found.paper.title), "bold"), _facts(found.paper), _relations(found))
        for found in related
    )


def show_reports(reports: Iterable[Report], form: str) -> None:
    for report in reports:
        if form == "html":
            print(to_html(report))
        elif form == "markdown":
            print(to_markdown(report))
        else:
            show(_styled(report), "")


def save_notes(reports: Iterable[Report], folder: Path) -> None:
    for report in reports:
        path = save_note(report, folder)
        if is_edited(path):
            warn(f"You have edited {path}, so it stays as it is.")
        else:
            warn(f"Saved {path}")


def _show_bullets(results: Iterable[Sequence[Text]]) -> None:
    """Without numbers, which other commands would take for those of the digest."""
    table = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
    for lines in results:
        table.add_row("•", Text("\n").join([*filter(None, lines), Text()]))
    show(table)


def _facts(paper: Paper) -> Text:
    date = [str(paper.date)] if paper.date else []
    return Text(tidy(" · ".join(paper_facts(paper) + date)), "dim")


def _relations(related: Related) -> Text:
    texts = (relation.text for relation in related.relations)
    return Text(" ".join(f"{text[0].upper()}{tidy(text)[1:]}." for text in texts))


def _place(hit: Hit) -> Text:
    if hit.paragraph is None:
        return Text()
    place = ", ".join(filter(None, (tidy(hit.section), f"paragraph {hit.paragraph}")))
    return Text.assemble((f"{place}: ", "cyan"))


def _marked(snippet: Snippet, style: str = "") -> Text:
    pieces = ((text, "bold yellow" if is_match else "") for text, is_match in snippet.pieces())
    return Text.assemble(*pieces, style=style)


def _styled(report: Report) -> RenderableType:
    parts: list[RenderableType] = [
        Text(report.paper.title, "bold"),
        Text(byline(report), "dim"),
        Text(tidy(verdict(report))),
    ]
    for _, heading, items in outline(report):
        grid = Table.grid(Column(width=1), Column(overflow="fold"), padding=(0, 1))
        for item in items:
            grid.add_row(" " if item.is_absent else "•", Group(*_lines(item)))
        parts += [Text(), Text(tidy(heading), "bold"), grid]
    return Group(*parts)


def _lines(item: OutlineItem) -> Iterator[RenderableType]:
    text = Text(tidy(item.text), "dim" if item.is_absent else "")
    where = f"[{item.place}]" if item.place else item.link
    yield Text.assemble(text, (tidy(where) and f" {tidy(where)}", "cyan"))
    for evidence in item.quotes:
        yield Text.assemble((f"“{evidence.quote}”", "dim"), (f" [{evidence.place}]", "cyan"))
    if item.cells:
        table = Table(show_header=False, box=box.SIMPLE)
        for row in item.cells:
            table.add_row(*(Text(tidy(cell), overflow="fold") for cell in row))
        yield table
