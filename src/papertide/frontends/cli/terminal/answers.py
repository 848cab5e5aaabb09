"""An answer and its passages in a terminal."""

from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.answer import Answer, Excerpt
from papertide.core.text import tidy
from papertide.frontends.cli.common import show
from papertide.reports.render import readable, readable_part


def show_answer(answer: Answer) -> None:
    for sentence in answer.written:
        show(
            Text.assemble(
                (readable(sentence.text), "bold"), (f" [{sentence.evidence + 1}]", "cyan")
            )
        )
    show(Text(answer.heading, "dim" if answer.written else "bold"), "")
    table = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
    for number, excerpt in enumerate(answer.evidence, 1):
        paper = readable(f"{excerpt.title} · {excerpt.paper}")
        source = Text.assemble((readable(excerpt.place), "cyan"), (f" · {paper}\n", "dim"))
        table.add_row(Text(f"[{number}]", "cyan"), source + _marked(excerpt) + "\n")
    show(table, *(Text(tidy(remark), "dim") for remark in answer.remarks))


def _marked(excerpt: Excerpt) -> Text:
    """The brackets mark the quote where there is no colour."""
    before, quote, after = map(readable_part, excerpt.around_quote())
    return Text.assemble((before, "dim"), (f"»{quote}«", "bold"), (after, "dim"))
