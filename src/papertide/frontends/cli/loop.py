"""The commands of an ordinary day: digest, why, feedback, undo, open, list and week."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError
from papertide.core.text import counted
from papertide.frontends.cli.common import PaperArgument, ReaderName, open_reader, typed_day
from papertide.frontends.cli.output import JsonFlag, show, show_json, warn

if TYPE_CHECKING:
    from papertide.app.reader import Reply
    from papertide.core.records.digest import Week

Day = Annotated[str | None, typer.Option("--date", metavar="DAY", help="Such as 2026-03-05.")]


class DigestFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def digest(
    date: Day = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Rank the day again, with the profile as it is now.")
    ] = False,
    form: Annotated[
        DigestFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = DigestFormat.TEXT,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """The best new papers since your last digest, or those of one day."""
    from papertide.frontends.cli.digest_view import digest_json, digest_markdown, digest_terminal

    with open_reader(name) as reader:
        made = reader.digest(typed_day(date), refresh=refresh)
    if as_json or form == DigestFormat.JSON:
        show_json(digest_json(made))
    elif form == DigestFormat.MARKDOWN:
        print(digest_markdown(made))
    else:
        show(digest_terminal(made))
        if made.entries:
            show('Answer with: papertide feedback "1 4, not 7"')
    if made.arm:
        warn("This is a round of the pilot study. Afterwards, please run `papertide rate`.")


def why(paper: PaperArgument, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Explain the score of any paper of a day, shown or not."""
    from papertide.frontends.cli.digest_view import entry_in_full, entry_json

    with open_reader(name) as reader:
        entry = reader.why(paper)
    if as_json:
        show_json(entry_json(entry))
    else:
        show(*entry_in_full(entry))


def feedback(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help='Such as "1 4, not 7".')],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer the digest shown last.

    Papers: "1 3 5-7", "all but 2", "none", "not 3". Topics: "more on surface codes", "less
    computer vision", "I hate vision papers". Rules: "always show NAME", "stop following NAME".
    """
    if " ".join(text).strip().lower() == "undo":
        undo(name, as_json)
        return
    with open_reader(name) as reader:
        reply = reader.feedback(" ".join(text))
    if as_json:
        show_json(
            {
                "selected": [paper.id for paper in reply.selected],
                "rejected": [paper.id for paper in reply.rejected],
                "changes": reply.changes,
                "not_understood": reply.not_understood,
            }
        )
    else:
        show(*reply_lines(reply))
    for clause in reply.not_understood:
        warn(f"Not understood, so it changed nothing: {clause}")


def reply_lines(reply: "Reply") -> list[str]:
    lines = [f"Selected  {paper.id}  {paper.title}" for paper in reply.selected]
    lines += [f"Rejected  {paper.id}  {paper.title}" for paper in reply.rejected]
    return lines + [f"{change}." for change in reply.changes] or ["Noted: none of these."]


def undo(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Take back the last feedback, reading or edit."""
    with open_reader(name) as reader:
        undone = reader.undo()
    if as_json:
        show_json({"undone": undone})
    else:
        show(f"Took back {undone}.")


def read(paper: str, name: str | None = None, as_json: bool = False) -> None:
    """For programs that call it here. The command itself is `reports.read`."""
    from papertide.frontends.cli import reports

    reports.read([paper], name=name, as_json=as_json)


def open_paper(paper: PaperArgument, name: ReaderName = None) -> None:
    """Open a paper's page in the browser: weak evidence."""
    import webbrowser

    with open_reader(name) as reader:
        found = reader.open(paper)
    if not found.link:
        raise InputError(f"{found.id} has no page to open.")
    show(found.link)
    webbrowser.open(found.link)


def reading_list(
    bibtex: Annotated[bool, typer.Option("--bibtex", help="Print BibTeX.")] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Your reading list: every paper that you selected or read."""
    from papertide.app.reading_list import to_bibtex
    from papertide.frontends.cli.digest_view import paper_json

    with open_reader(name) as reader:
        papers = reader.reading_list()
    if as_json:
        show_json(list(map(paper_json, papers)))
    elif bibtex:
        print(to_bibtex(papers), end="")
    else:
        show(*(f"{paper.id}  {paper.title}" for paper in papers), counted(len(papers), "paper"))


def week(date: Day = None, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Sum up seven days: what you read, how your profile moved, and what you missed."""
    from papertide.frontends.cli.digest_view import entries_terminal, entry_json, paper_json

    with open_reader(name) as reader:
        summary = reader.week(typed_day(date))
    if as_json:
        show_json(
            summary.model_dump(mode="json")
            | {
                "read": list(map(paper_json, summary.read)),
                "missed": list(map(entry_json, summary.missed)),
            }
        )
        return
    show(*_week_lines(summary))
    if summary.missed:
        show("", "You may have missed", entries_terminal(summary.missed))


def _week_lines(summary: "Week") -> list[str]:
    def weight(value: float | None) -> str:
        return "  - " if value is None else f"{value:.2f}"

    answered = f"{counted(summary.digests, 'digest')}, {summary.answered} answered"
    return [
        f"{summary.first_date} to {summary.date}: {answered}",
        "",
        f"You picked {counted(len(summary.read), 'paper')}",
        *(f"  {paper.id}  {paper.title}" for paper in summary.read),
        "",
        f"Your directions ({summary.state})",
        *(f"  {weight(m.before)} → {weight(m.after)}  {m.name}" for m in summary.moves),
        *(f"  {t.day}  {t.state} {t.direction}".rstrip() for t in summary.transitions),
    ]
