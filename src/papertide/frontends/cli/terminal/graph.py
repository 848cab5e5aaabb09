"""Nodes, trends and revisions of the graph. Every stored text is made printable."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from rich.padding import Padding
from rich.text import Text

from papertide.core.records.graph_results import (
    Diff,
    Neighbourhood,
    Overview,
    ParagraphEdit,
    Trend,
    label,
)
from papertide.core.text import counted, shortened, tidy
from papertide.core.word_diff import word_changes
from papertide.frontends.cli.common import show, show_table
from papertide.reports.render import readable

_FOR_PROGRAMS = {
    "id",
    "latex",
    "caption_latex",
    "mentions",
    "equations",
    "content",
    "hunks",
    "fingerprint",
    "title_key",
    "described",
    "arxiv_id_given",
    "doi_given",
}
_LONGEST_VALUE = 2_000
_WORDS_OF_CONTEXT = 6
_BAR_WIDTH = 40
# The brackets keep a change readable without colour.
_MARKS = {"removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green"), "kept": ("{}", "")}


def show_overview(found: Overview) -> None:
    values = ((field.name, getattr(found.node, field.name)) for field in fields(found.node))
    shown = [
        (name, _brief(_plain(value), _LONGEST_VALUE))
        for name, value in values
        if name not in _FOR_PROGRAMS and value is not False and value not in (None, "", ())
    ]
    show_table([found.type, tidy(found.node.id)], shown)
    lists = _written(found) if found.type == "authors" else _linked(found)
    for heading, lines in lists.items():
        if lines:
            show(f"{heading}:", *(f"  {_brief(line, 104)}" for line in lines))
    if found.thread:
        show("Discussion:")
    for depth, note in found.thread:
        show("  " * min(depth + 1, 10) + _brief(f"{_plain(note.time)} {note.id} {label(note)}", 96))
    if found.linked:
        show("Linked to: " + ", ".join(f"{name} {count:,}" for name, count in found.linked.items()))
    if found.type != "works" and found.linked.get("works", 0) > len(found.cites):
        show(f"All that it cites: papertide graph neighbours {tidy(found.node.id)} --type works")


def show_neighbours(found: Neighbourhood) -> None:
    nodes = sorted(found.nodes, key=found.hops.__getitem__)
    rows = ((found.hops[node], *node, _brief(label(found.nodes[node]), 56)) for node in nodes)
    show_table(["Hops", "Type", "Id", ""], rows)


def show_trend(trend: Trend) -> None:
    highest = max((period.share for period in trend.periods), default=0) or 1
    bars = ("█" * round(_BAR_WIDTH * period.share / highest) for period in trend.periods)
    rows = (
        (period.start, f"{period.papers:,}", f"{period.total:,}", f"{period.share:.1%}", bar)
        for period, bar in zip(trend.periods, bars, strict=True)
    )
    show(f"Papers {'in' if trend.is_category else 'that mention'} {trend.subject}")
    show_table([trend.unit.capitalize(), "Papers", "Of", "Share", ""], rows)


def show_diff(step: Diff) -> None:
    revision = step.revision
    counts = Counter(edit.kind for edit in step.edits)
    kinds = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    heading = f"{revision.before_id} → {revision.id}, {_plain(revision.time)}"
    nothing = "no change" if step.has_full_text else "no change in title or abstract"
    show(Text(tidy(f"{heading}: {kinds or nothing}"), "bold"))
    if not step.has_full_text:
        show("  The full texts of these two are not both stored.")
    if step.reviews:
        show(f"  After {counted(len(step.reviews), 'note')}:")
        show(*(f"    {_brief(f'{note.id} {label(note)}', 100)}" for note in step.reviews))
    for edit in step.edits:
        show("", Text(readable(f"{edit.section or 'Opening'} ({edit.kind})"), "underline"))
        show(Padding(Text(" ").join(_marked(edit)), (0, 2)))
    show("")


def _written(found: Overview) -> dict[str, list[str]]:
    """A submission has versions too, but is listed once."""
    titles = {one.paper_id: one.title for one in found.versions if one.paper_id}
    return {
        "Papers": [f"{id}  {title}" for id, title in sorted(titles.items())],
        "Submissions": [f"{one.id}  {one.title}" for one in found.submissions],
    }


def _linked(found: Overview) -> dict[str, list[str]]:
    return {
        "Versions": [
            f"{_plain(version.time)}  {version.id}  {version.format}"
            + "  (time estimated)" * version.estimated
            for version in found.versions
        ],
        "Stored papers that it cites": [f"{paper.id}  {paper.title}" for paper in found.cites],
        f"Cited by {counted(len(found.cited_by), 'stored paper')}": [
            f"{paper.id}  {paper.title}" for paper in found.cited_by
        ],
        "Submitted as": [
            f"{submission.id}  {submission.venue}  {submission.decision}"
            + f"  (linked by {submission.linked_by})" * bool(submission.linked_by)
            for submission in found.submissions
        ],
    }


def _brief(text: str, length: int) -> str:
    return shortened(readable(text), length)


def _marked(edit: ParagraphEdit) -> Iterator[Text]:
    for kind, text in word_changes(readable(edit.before), readable(edit.after)):
        words = text.split()
        if kind == "kept" and len(words) > 3 * _WORDS_OF_CONTEXT:
            text = " ".join([*words[:_WORDS_OF_CONTEXT], "…", *words[-_WORDS_OF_CONTEXT:]])
        form, style = _MARKS[kind]
        yield Text(form.format(text), style)


def _plain(value: object) -> str:
    if isinstance(value, dt.datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(value, tuple):
        parts = list(map(_plain, value))
        return ("; " if any("," in part for part in parts) else ", ").join(parts)
    if is_dataclass(value):
        return _plain(getattr(value, fields(value)[0].name))
    return "undated" if value is None else str(value)
