"""`usage`."""

from dataclasses import asdict
from typing import Annotated

import typer

from papertide.core.records.maintenance import EMBEDDING
from papertide.core.text import counted
from papertide.frontends.cli.common import open_library
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table

app = typer.Typer(rich_markup_mode=None)


@app.command()
def usage(
    days: Annotated[int, typer.Option(min=1, help="How many days to go back.")] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Show the tokens that language models took, by day and purpose."""
    with open_library() as library:
        rows, budget = library.usage(days), library.settings.llm.daily_tokens
        today = sum(row.tokens for row in library.usage(1) if row.purpose != EMBEDDING)
    if as_json:
        show_json({"today": today, "daily_tokens": budget, "usage": list(map(asdict, rows))})
        return
    if not rows:
        show(f"No language model was asked in the last {counted(days, 'day')}.")
        return
    show_table(
        ("Day", "Purpose", "Model", "Calls", "Parsed", "Failed", "Tokens in", "Tokens out"),
        (
            (row.day, row.purpose, row.model, *(f"{count:,}" for count in counts))
            for row in rows
            for counts in [
                (row.calls, row.parsed, row.failed, row.prompt_tokens, row.completion_tokens)
            ]
        ),
    )
    show(f"Today: {today:,} tokens" + (f" of {budget:,}." if budget else ", with no limit."))
