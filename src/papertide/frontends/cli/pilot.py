"""Commands for measuring your own digests: rate and stats."""

from pathlib import Path
from typing import Annotated

import typer

from papertide.core.errors import InputError
from papertide.frontends.cli.common import ReaderName, is_interactive, open_reader
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table, warn

_SCALE = ("1", "2", "3", "4", "5")


def rate(
    answers: Annotated[
        list[str] | None,
        typer.Argument(help="Six answers from 1 to 5, with - for none. Without them, it asks."),
    ] = None,
    name: ReaderName = None,
) -> None:
    """Answer the pilot study's six questions on the digest shown last."""
    from papertide.app.pilot import QUESTIONS

    if not answers and is_interactive():
        answers = list(map(_ask, QUESTIONS.values()))
    given = " ".join(answers or ()).replace(",", " ").split()
    if len(given) != len(QUESTIONS) or set(given) - {*_SCALE, "-"}:
        raise InputError(f"Give six answers from 1 to 5, or -, to: {' '.join(QUESTIONS.values())}")
    with open_reader(name) as reader:
        reader.rate({key: int(a) for key, a in zip(QUESTIONS, given, strict=True) if a != "-"})
    show("Recorded.")


def _ask(question: str) -> str:
    while (answer := typer.prompt(f"{question} 1 to 5", "-").strip()) not in (*_SCALE, "-"):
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
    import json

    from papertide.core.files import write_text

    with open_reader(name) as reader:
        rows = [each.model_dump() for each in reader.stats()]
    if export:
        write_text(export, json.dumps(rows, indent=2) + "\n")
        warn(f"Wrote {export}.")
    if as_json:
        show_json(rows)
    elif rows:
        columns = ["Method", "Rounds", "Prec@5", "Prec@20", "ReadRate", "Satisfaction", "Reports"]
        show_table(columns, (["-" if v is None else v for v in row.values()] for row in rows))
    else:
        show("You have not answered a digest yet.")
