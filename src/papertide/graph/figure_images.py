"""The images of a paper's figures, found again in its source or its PDF and drawn as PNG."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock

from papertide.core.errors import InputError, NotFoundError
from papertide.core.files import read_bytes
from papertide.core.records.graph import Figure, Table, Version
from papertide.graph.graph_view import GraphHost
from papertide.parsing.bundle import Bundle, decompress, is_archive, list_folder, unpack
from papertide.parsing.limits import LIMITS, UnreadableError
from papertide.sources.downloads import DownloadCache
from papertide.store.graph import queries, writing

_MOST_PANELS_LISTED, _MOST_PANELS_DRAWN = 12, 4
_DRAWABLE = (".png", ".jpg", ".jpeg", ".gif", ".pdf")
_PLACE = re.compile(r"#page=(\d+)(?:&box=(-?\d+),(-?\d+),(-?\d+),(-?\d+))?")
_PDF = "paper.pdf"
_LONGEST_SIDE = 1024
_MOST_PIXELS = 80_000_000
_pdfium = Lock()
"""PDFium must not be used by two threads at once."""


def keep_pdf(home: GraphHost, version: Version, data: bytes) -> None:
    """An upload is deleted once it is read, and a file may be moved, so a copy is cached."""
    DownloadCache.in_home(home.path, home.settings).put(_copy_key(version), data)


def forget_pdf(home: GraphHost, version: Version) -> None:
    DownloadCache.in_home(home.path, home.settings).drop(_copy_key(version))


class FigureImages:
    """The graph keeps only the names of images. They are read from a local or cached source."""

    def __init__(self, home: GraphHost) -> None:
        self._downloads = DownloadCache.in_home(home.path, home.settings)
        self._database = home.database
        with home.database.reading() as connection:
            done = writing.jobs_in_state(connection, "done")
        self._files = {job.version_id: Path(job.source) for job in done}
        self._opened: tuple[str | None, Bundle] = None, Bundle({})

    def panels(
        self, version: str, figures: Sequence[Figure | Table]
    ) -> dict[int | None, list[int]]:
        """For each figure's position, the places of those of its images that can be drawn."""
        source = self._source(version)
        return {
            figure.position: [
                panel
                for panel, name in enumerate(figure.images[:_MOST_PANELS_LISTED])
                if _file_of(source, name).lower().endswith(_DRAWABLE)
            ]
            for figure in figures
        }

    def png(self, figure: Figure | Table, panel: int) -> bytes:
        drawn = self.of(replace(figure, images=figure.images[panel : panel + 1]))
        if not drawn:
            raise NotFoundError("That picture is not in the paper's source, or cannot be drawn.")
        return drawn[0]

    def of(self, figure: Figure | Table) -> list[bytes]:
        """Its first panels. Empty if the source is gone, or they are drawn in TeX or PostScript."""
        if figure.images and figure.version_id and figure.version_id != self._opened[0]:
            self._opened = figure.version_id, self._source(figure.version_id)
        with _pdfium:
            return list(_pictures(self._opened[1], figure.images[:_MOST_PANELS_DRAWN]))

    def _source(self, version_id: str) -> Bundle:
        with self._database.reading() as connection:
            version = queries.get(connection, Version, version_id) or Version(version_id)
        with suppress(InputError, UnreadableError, OSError):
            if version.format == "pdf":
                return self._pdf(version)
            path = self._files.get(version_id)
            if path and path.is_absolute() and path.is_dir():
                return list_folder(path, LIMITS)
            data = decompress(self._local(version) or self._cached(f"arxiv {version_id}"), LIMITS)
            if is_archive(data):
                return unpack(data, LIMITS)
            if path and path.is_absolute() and path.is_file():
                return Bundle.around(path)
        return Bundle({})

    def _pdf(self, version: Version) -> Bundle:
        keys = [_copy_key(version), f"arxiv pdf {version.id}", f"arxiv {version.id}"]
        keys += (
            f"openreview {id} {version.fingerprint}" for id in (version.id, version.submission_id)
        )
        data = decompress(self._cached(*keys) or self._local(version), LIMITS)
        pdf = unpack(data, LIMITS).wrapped_pdf() if is_archive(data) else data
        return Bundle({_PDF: pdf} if pdf else {})

    def _cached(self, *keys: str) -> bytes:
        return next(filter(None, map(self._downloads.get, keys)), b"")

    def _local(self, version: Version) -> bytes:
        path = self._files.get(version.id)
        return (
            read_bytes(path, LIMITS.size) if path and path.is_absolute() and path.is_file() else b""
        )


def _copy_key(version: Version) -> str:
    return f"text {version.id} {version.fingerprint}"


def _file_of(source: Bundle, name: str) -> str:
    return source.find(_PDF if _PLACE.fullmatch(name) else name) or ""


def _pictures(source: Bundle, names: tuple[str, ...]) -> Iterator[bytes]:
    for name in names:
        if path := _file_of(source, name):
            with suppress(Exception):  # The decoders' errors share no narrower base.
                yield _as_png(source.data(path), name)


def _as_png(data: bytes, name: str) -> bytes:
    import pypdfium2
    from PIL import Image

    picture: Image.Image
    if name.startswith("#") or data.startswith(b"%PDF"):
        place = _PLACE.fullmatch(name)
        with closing(pypdfium2.PdfDocument(data)) as document:
            page = document[int(place[1]) - 1 if place else 0]
            if place and place[2]:
                page.set_cropbox(*map(int, place.groups()[1:]))
            picture = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil().copy()
    else:
        picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF"))
    if picture.width * picture.height > _MOST_PIXELS:
        raise UnreadableError("it has too many pixels")
    picture = picture.convert("RGBA")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Without a white ground, black lines on a transparent one would come out all black.
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    picture.convert("RGB").save(file := io.BytesIO(), "PNG")
    return file.getvalue()
