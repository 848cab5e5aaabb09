"""The commands of an ordinary day: digest, feedback, why, undo, open, list, week, rate, stats."""

import json
import shlex
import webbrowser
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, frontends
from papertide.core.errors import InputError
from papertide.core.files import write_text
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result, warn

Day = Annotated[str | None, typer.Option("--date", metavar="DAY", help="Such as 2026-03-05.")]

_ANSWERS = ("1", "2", "3", "4", "5", "-")


class DigestFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def digest(
    date: Day = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Rank the day again, with the profile as it is now.")
    ] = False,
    more: Annotated[
        bool, typer.Option("--more", help="The next papers after those of the digest shown last.")
    ] = False,
    form: Annotated[
        DigestFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = DigestFormat.TEXT,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """The best new papers since your last digest, or those of one day."""
    with common.open_reader(name) as reader:
        made = reader.digest(common.typed_day(date), refresh=refresh, more=more)
        lab = reader.lab.news(made) if reader.has_colleagues else None
        held = app.holdings.in_zotero(app.reader.log_of(reader), [e.paper for e in made.entries])
    if as_json or form == DigestFormat.JSON:
        show_json(frontends.views.digest_json(made, held) | ({"lab": lab} if lab else {}))
    elif form == DigestFormat.MARKDOWN:
        print(terminal.digests.digest_markdown(made, lab, held))
    else:
        terminal.digests.show_digest(made, lab=lab, in_zotero=held)
        if made.entries:
            first, last = made.entries[0].rank, made.entries[-1].rank
            answer = first if first == last else f"{first}, not {last}"
            show(f'Answer with: papertide feedback "{answer}"')
        if made.considered and not made.arm and (made.entries or made.after is None):
            show("See the next papers with: papertide digest --more")
    if made.arm:
        warn("This is a round of the pilot study. Afterwards, please run `papertide rate`.")


def feedback(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help='Such as "1 4, not 7".')],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer the digest shown last.

    Papers: "1 3 5-7", "all but 2", "none", "not 3", "save 4 for later", "why is 7 here?". Topics:
    "more on surface codes", "less computer vision", "I hate vision papers". Rules: "always show
    NAME", "stop following NAME", "only 10 papers a day". Your own words do as well.
    """
    if " ".join(text).strip().lower() == "undo":
        undo(name, as_json)
        return
    with common.open_reader(name) as reader:
        reply = reader.feedback(" ".join(text))
    if as_json:
        show_json(frontends.views.reply_json(reply))
    else:
        terminal.digests.show_reply(reply)
    for clause in reply.not_understood:
        warn(f"Not understood, so it changed nothing: {clause}")
    if reply.unclear_text:
        again = ["papertide", "feedback", reply.guess or reply.unclear_text]
        offer = "If you meant this, send it" if reply.guess else "Correct it and send it again"
        warn(f"{offer}: {shlex.join([*again, '--reader', name] if name else again)}")


def why(paper: common.PaperArgument, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Explain the score of any paper of a day, shown or not."""
    with common.open_reader(name) as reader:
        entry = reader.why(paper)
    if as_json:
        show_json(frontends.views.entry_json(entry))
    else:
        terminal.digests.show_explanation(entry)


def undo(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Take back the last feedback, reading or edit."""
    with common.open_reader(name) as reader:
        undone = reader.undo()
    show_result(as_json, {"undone": undone}, f"Took back: {undone}.")


def open_paper(paper: common.PaperArgument, name: ReaderName = None) -> None:
    """Open a paper's page in the browser: weak evidence."""
    with common.open_reader(name) as reader:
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
    with common.open_reader(name) as reader:
        papers = reader.reading_list()
    if as_json:
        show_json(list(map(frontends.views.paper_json, papers)))
    elif bibtex:
        print(app.bibtex.to_bibtex(papers), end="")
    else:
        terminal.digests.show_papers(papers)


def week(date: Day = None, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Sum up seven days: what you read, how your profile moved, and what you missed."""
    with common.open_reader(name) as reader:
        summary = reader.week(common.typed_day(date))
    if as_json:
        show_json(frontends.views.week_json(summary))
    else:
        terminal.digests.show_week(summary)


def rate(
    answers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ANSWERS",
            help="Six answers from 1 to 5, with - for none. Without them, it asks.",
        ),
    ] = None,
    name: ReaderName = None,
) -> None:
    """Answer the pilot study's six questions on the digest shown last."""
    questions = app.pilot.QUESTIONS
    if not answers and common.is_interactive():
        answers = list(map(_ask, questions.values()))
    given = " ".join(answers or ()).replace(",", " ").split()
    if len(given) != len(questions) or not set(given).issubset(_ANSWERS):
        raise InputError(f"Give six answers from 1 to 5, or -, to: {' '.join(questions.values())}")
    with common.open_reader(name) as reader:
        pairs = zip(questions, given, strict=True)
        reader.rate({question: int(answer) for question, answer in pairs if answer != "-"})
    show("Recorded.")


def _ask(question: str) -> str:
    while (answer := typer.prompt(f"{question} 1 to 5", "-").strip()) not in _ANSWERS:
        warn("Answer with a number from 1 to 5, or press Enter to skip.")
    return str(answer)


def stats(
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them as JSON that names nobody.")
    ] = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """How well your digests served you: precision, read rate and your ratings, by method."""
    with common.open_reader(name) as reader:
        rows = [method.model_dump() for method in reader.stats()]
    if export:
        write_text(export, json.dumps(rows, indent=2) + "\n")
        warn(f"Wrote {export}.")
    if as_json:
        show_json(rows)
    elif rows:
        columns = ["Method", "Rounds", "Prec@5", "Prec@20", "ReadRate", "Satisfaction", "Reports"]
        cells = (["-" if cell is None else cell for cell in row.values()] for row in rows)
        common.show_table(columns, cells)
    else:
        show("You have not answered a digest yet.")
