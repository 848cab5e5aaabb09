"""Files that a browser sends, kept in a scratch folder until their job is done."""

import re
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, UploadFile

from papertide.core.files import MEGABYTE

LARGEST_UPLOAD = 100 * MEGABYTE
MOST_FILES = 50


def router_for_uploads() -> APIRouter:
    return APIRouter(max_body_size=LARGEST_UPLOAD, form_limits={"max_files": MOST_FILES})


def sent(files: Iterable[UploadFile]) -> list[UploadFile]:
    """A browser sends a nameless file if none was chosen."""
    return [each for each in files if each.filename]


def saved(files: Iterable[UploadFile]) -> tuple[TemporaryDirectory[str], list[Path]]:
    folder = TemporaryDirectory(prefix="papertide-upload-")
    return folder, [_saved(each, Path(folder.name)) for each in sent(files)]


def _saved(upload: UploadFile, folder: Path) -> Path:
    name = re.sub(r"[^\w .-]+", "-", upload.filename or "")[-60:].strip(" .") or "upload"
    paths = (folder / (f"{n}-{name}" if n else name) for n in count())
    path = next(each for each in paths if not each.exists())
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path
