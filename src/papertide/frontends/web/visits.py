"""What was sent from the welcome page, so that going back to it corrects that."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import BinaryIO, cast

from fastapi import UploadFile

from papertide.core.files import MEGABYTE
from papertide.core.records.author import AuthorRecord

_KEPT = 8


@dataclass(eq=False)
class Visit:
    """One opening of the page, however often its form is sent."""

    makes_reader: bool
    reader: str = ""
    event: int = 0
    """The start that it led to, if it has."""
    typed: dict[str, str] = field(default_factory=dict)
    files: list[UploadFile] = field(default_factory=list)
    """A browser does not offer a file a second time."""
    asked: str = ""
    """The name that was last looked up."""
    namesakes: list[AuthorRecord] = field(default_factory=list)

    def keep_files(self, earlier: Collection[str], new: Iterable[UploadFile]) -> None:
        """The earlier ones of these names, unless they were sent again, and the new ones."""
        copies = list(map(_copied, new))
        wanted = set(earlier).difference(file.filename for file in copies)
        self.files = [*(file for file in self.files if file.filename in wanted), *copies]
        for file in self.files:
            file.file.seek(0)


class Visits:
    """By their owner, which is empty where no secret is needed, and the token in their address."""

    def __init__(self) -> None:
        self._visits: dict[tuple[str, str], Visit] = {}
        self._lock = Lock()

    def get(self, owner: str, token: str) -> Visit | None:
        return self._visits.get((owner, token))

    def open(self, owner: str, token: str, *, makes_reader: bool) -> Visit:
        with self._lock:
            visit = self._visits.setdefault((owner, token), Visit(makes_reader))
            for old in list(self._visits)[:-_KEPT]:
                del self._visits[old]
        return visit

    def latest_token(self, reader: str) -> str:
        with self._lock:
            own = [token for (_, token), visit in self._visits.items() if visit.reader == reader]
        return own[-1] if own else ""


def _copied(upload: UploadFile) -> UploadFile:
    copy = SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115 It goes with its visit.
    shutil.copyfileobj(upload.file, copy)
    return UploadFile(cast(BinaryIO, copy), filename=upload.filename)
