"""Reports and search results in a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.digest import (
    paper_facts,
)
from papertide.core.records.draft import RelatedWork
from papertide.core.records.paper import CITED_ONLY, Paper, known_date
from papertide.core.records.report import Report
from papertide.core.records.search import Hit, Related, Snippet
from papertide.core.records.unread import UnreadWork, UnreadWorks, search_link
from papertide.core.text import short_title, tidy
from papertide.frontends.cli.common import show, warn
from papertide.reports.render import OutlineItem, byline, outline, readable, readable_part, verdict
from papertide.reports.render.html import to_html
from papertide.reports.render.markdown import is_edited, save_note, to_markdown

_MOST_ENTRIES_SHOWN = 10
_MOST_CITING_SHOWN = 3


def show_hits(hits: Sequence[Hit]) -> None:
    _show_bullets(
        (
            _marked(hit.title, "bold"),
            _facts(hit.paper, hit.in_zotero),
            _place(hit) + _marked(hit.snippet),
        )
        for hit in hits
    )


def show_related(related: Sequence[Related]) -> None:
    _show_bullets(
        (Text(readable(found.paper.title), "bold"), _facts(found.paper), _relations(found))
        for found in related
    )


def show_unread(found: UnreadWorks) -> None:
    if found.works:
        _show_bullets(map(_unread, found.works))
        show(
            "`--known ID` takes a work off this list, and `--save ID` adds it to your reading list."
        )
    show(found.note + (" `papertide unread --fetch` gets more." if found.can_fetch else ""))


def show_related_work(found: RelatedWork, *, with_bibtex: bool) -> None:
    for passage in found.passages:
        show(Text.assemble((f"{readable(passage.place)}: ", "cyan"), readable(passage.opening)), "")
        _show_bullets(
            (Text(readable(one.paper.title), "bold"), _facts(one.paper)) for one in passage.papers
        )
    count = sum(len(passage.papers) for passage in found.passages)
    if with_bibtex and 0 < count <= _MOST_ENTRIES_SHOWN:
        print(found.bibtex)
    is_long = with_bibtex and count > _MOST_ENTRIES_SHOWN
    show(found.summary + (" Add `--bibtex FILE` to save their BibTeX." if is_long else ""))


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


def _facts(paper: Paper, is_in_zotero: bool = False) -> Text:
    date = [known_date(paper)] if paper.date else []
    link = [paper.link] if paper.id.startswith("openalex:") and paper.link else []
    absent = ["not stored"] if paper.source == CITED_ONLY else []
    return Text(tidy(" · ".join(paper_facts(paper, is_in_zotero) + date + link + absent)), "dim")


def _unread(work: UnreadWork) -> list[Text]:
    paper, count = work.paper, len(work.cited_by)
    citing = [f"“{short_title(readable(own.title))}”" for own in work.cited_by[:_MOST_CITING_SHOWN]]
    rest = f" and {count - len(citing):,} more" if count > len(citing) else ""
    saved = " You have saved it." if work.is_saved else ""
    return [
        Text(readable(paper.title), "bold"),
        _facts(paper),
        Text(tidy(f"Cited by {count:,} of your papers: {', '.join(citing)}{rest}.{saved}")),
        Text(tidy(paper.link or f"Look for it: {search_link(paper)}"), "cyan"),
    ]


def _relations(related: Related) -> Text:
    texts = (relation.text for relation in related.relations)
    return Text(" ".join(f"{text[0].upper()}{tidy(text)[1:]}." for text in texts))


def _place(hit: Hit) -> Text:
    if hit.paragraph is None:
        return Text()
    place = ", ".join(filter(None, (readable(hit.section), f"paragraph {hit.paragraph}")))
    return Text.assemble((f"{place}: ", "cyan"))


def _marked(snippet: Snippet, style: str = "") -> Text:
    """The matches are found again, since their places change where a formula is spelled out."""
    text = Text(readable_part(snippet.text), style)
    for match in {piece for piece, is_match in snippet.pieces() if is_match}:
        text.highlight_regex(rf"(?<!\w){re.escape(match)}(?!\w)", "bold yellow")
    return text


def _styled(report: Report) -> RenderableType:
    parts: list[RenderableType] = [
        Text(readable(report.paper.title), "bold"),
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
    text = Text(readable(item.text), "dim" if item.is_absent else "")
    where = f"[{readable(item.place)}]" if item.place else item.link
    yield Text.assemble(text, (tidy(where) and f" {tidy(where)}", "cyan"))
    for evidence in item.quotes:
        quote, place = readable(evidence.quote), readable(evidence.place)
        yield Text.assemble((f"“{quote}”", "dim"), (f" [{place}]", "cyan"))
    if item.cells:
        table = Table(show_header=False, box=box.SIMPLE)
        for row in item.cells:
            table.add_row(*(Text(readable(cell), overflow="fold") for cell in row))
        yield table
