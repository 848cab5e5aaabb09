"""The channels that write files: an Atom feed, and a folder of Markdown notes."""

import os
from collections.abc import Iterator
from pathlib import Path

from papertide.app.delivery.channels.base import Channel
from papertide.app.delivery.formats import GENERATOR, TextSpan, atom_feed, paragraphs
from papertide.core.errors import InputError
from papertide.core.files import file_errors, read_bytes, write_text
from papertide.core.records.delivery import Message
from papertide.core.records.report import Report
from papertide.reports.render.markdown import escaped, linked, save_note


class FileChannel(Channel):
    """Its address is `KIND:PATH`."""

    is_local = True

    def read_address(self) -> None:
        typed = self.address.partition(":")[2].strip()
        if not typed:
            raise InputError(f"A path must follow `{self.kind}:`.")
        self.path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (Path's may raise)
        # A scheduled run starts in another folder, so the address that is kept is absolute.
        self.address, self.destination = f"{self.kind}:{self.path}", str(self.path)

    def require_folder(self, folder: Path) -> None:
        """Refuse a folder that cannot be written in, or cannot be made."""
        with file_errors(folder, "use"):
            nearest = next(path for path in (folder, *folder.parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{nearest} is no folder that can be written in.")


class FeedFile(FileChannel):
    """An Atom file, for a feed reader or a web server."""

    kind = "feed"
    pattern = r"(feed|atom):(?!https?:|//)"

    def read_address(self) -> None:
        super().read_address()
        self.require_folder(self.path.parent)
        old = read_bytes(self.path) if self.path.exists() else b""
        if old and GENERATOR.encode() not in old:
            raise InputError(f"{self.path} is no feed of Papertide's, and would be overwritten.")

    def send(self, message: Message, start: int) -> Iterator[int]:
        write_text(self.path, atom_feed(self.home, self.reader_id))
        yield len(message.blocks)


class NotesFolder(FileChannel):
    """Markdown notes: one for each message, and one for each report."""

    kind = "notes"
    pattern = r"notes:"
    takes_reports = True

    def read_address(self) -> None:
        super().read_address()
        self.require_folder(self.path)

    def send(self, message: Message, start: int) -> Iterator[int]:
        path = self.path / f"Papertide {message.key}.md"
        if not path.exists():  # The reader may have written in it, so it is only ever added to.
            write_text(path, f"# {message.subject}\n{_note(message)}")
        elif start or _is_another(message, path):
            with file_errors(path, "write"), path.open("a", encoding="utf-8") as file:
                file.write(_note(message.part(start, len(message.blocks))))
        yield len(message.blocks)

    def send_report(self, report: Report) -> None:
        save_note(report, self.path)


def _is_another(message: Message, path: Path) -> bool:
    """Whether the note is of another digest, which a wrong clock gave the same date."""
    text = read_bytes(path).decode(errors="replace")
    is_digest = text.startswith("# ") and bool(message.numbered)
    return is_digest and not any(escaped(id) in text for id in message.numbered)


def _note(message: Message) -> str:
    """Its paragraphs, without the subject."""
    _, *rest = paragraphs(message, chat=False)
    return "".join(f"\n{''.join(map(_markdown, spans))}\n" for spans in rest)


def _markdown(span: TextSpan) -> str:
    text = linked(escaped(span.text), span.link).replace("\n", "  \n")
    mark = {"bold": "**", "italic": "*", "": ""}[span.style]
    return f"{mark}{text}{mark}"
