"""The images of a paper's figures, found again in its source and drawn as PNG."""

import io
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock

from papertide.core.errors import InputError, NotFoundError
from papertide.core.files import read_bytes
from papertide.core.records.graph import Figure
from papertide.graph.graph_view import GraphHost
from papertide.parsing.bundle import Bundle, decompress, is_archive, list_folder, unpack
from papertide.parsing.limits import LIMITS, UnreadableError
from papertide.sources.downloads import DownloadCache
from papertide.store.graph import writing

_MOST_PANELS_LISTED, _MOST_PANELS_DRAWN = 12, 4
_DRAWABLE = (".png", ".jpg", ".jpeg", ".gif", ".pdf")
_LONGEST_SIDE = 1024
_MOST_PIXELS = 80_000_000
_pdfium = Lock()
"""PDFium must not be used by two threads at once."""


class FigureImages:
    """The graph keeps only the names of images. They are read from a local or cached source."""

    def __init__(self, home: GraphHost) -> None:
        self._downloads = DownloadCache.in_home(home.path, home.settings)
        with home.database.reading() as connection:
            done = writing.jobs_in_state(connection, "done")
        self._files = {job.version_id: Path(job.source) for job in done}
        self._opened: tuple[str | None, Bundle] = None, Bundle({})

    def panels(self, version: str, figures: list[Figure]) -> dict[int | None, list[int]]:
        """For each figure's position, the places of those of its images that can be drawn."""
        source = self._source(version)
        return {
            figure.position: [
                panel
                for panel, name in enumerate(figure.images[:_MOST_PANELS_LISTED])
                if (source.find(name) or "").lower().endswith(_DRAWABLE)
            ]
            for figure in figures
        }

    def png(self, figure: Figure, panel: int) -> bytes:
        drawn = self.of(replace(figure, images=figure.images[panel : panel + 1]))
        if not drawn:
            raise NotFoundError("That picture is not in the paper's source, or cannot be drawn.")
        return drawn[0]

    def of(self, figure: Figure) -> list[bytes]:
        """Its first panels. Empty if the source is gone, or they are drawn in TeX or PostScript."""
        if figure.images and figure.version_id and figure.version_id != self._opened[0]:
            self._opened = figure.version_id, self._source(figure.version_id)
        with _pdfium:
            return list(_pictures(self._opened[1], figure.images[:_MOST_PANELS_DRAWN]))

    def _source(self, version_id: str) -> Bundle:
        path = self._files.get(version_id)
        with suppress(InputError, UnreadableError, OSError):
            if path and path.is_absolute() and path.is_dir():
                return list_folder(path, LIMITS)
            if path and path.is_absolute() and path.is_file():
                data = decompress(read_bytes(path, LIMITS.size), LIMITS)
                return unpack(data, LIMITS) if is_archive(data) else Bundle.around(path)
            data = decompress(self._downloads.get(f"arxiv {version_id}") or b"", LIMITS)
            if is_archive(data):
                return unpack(data, LIMITS)
        return Bundle({})


def _pictures(source: Bundle, names: tuple[str, ...]) -> Iterator[bytes]:
    for path in filter(None, map(source.find, names)):
        with suppress(Exception):  # The decoders' errors share no narrower base.
            yield _as_png(source.data(path))


def _as_png(data: bytes) -> bytes:
    import pypdfium2
    from PIL import Image

    picture: Image.Image
    if data.startswith(b"%PDF"):
        with closing(pypdfium2.PdfDocument(data)) as document:
            page = document[0]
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
