"""A folder of Markdown notes: one for each message, and one for each report."""

from collections.abc import Iterator

from papertide.app.delivery.channels.local import Local
from papertide.app.delivery.spans import Span, paragraphs
from papertide.core.files import write_text
from papertide.core.records.message import Message
from papertide.core.records.report import Report
from papertide.reports.render.escaping import escaped, linked
from papertide.reports.render.markdown_files import save_note


class Notes(Local):
    kind = "notes"
    pattern = r"notes:"

    def read_address(self) -> None:
        super().read_address()
        self.require_folder(self.path)

    def send(self, message: Message, start: int) -> Iterator[int]:
        path = self.path / f"Papertide {message.key}.md"
        if not path.exists():  # The reader may have written in it.
            _, *rest = paragraphs(message, chat=False)
            texts = ("".join(map(_markdown, spans)) for spans in rest)
            write_text(path, "\n\n".join([f"# {message.subject}", *texts]) + "\n")
        yield len(message.blocks)

    def keep(self, report: Report) -> None:
        save_note(report, self.path)


def _markdown(span: Span) -> str:
    text = linked(escaped(span.text), span.link).replace("\n", "  \n")
    mark = {"bold": "**", "italic": "*", "": ""}[span.style]
    return f"{mark}{text}{mark}"
