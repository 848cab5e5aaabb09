"""A figure's pictures, found again in the paper's source, and a vision model's account of them."""

import io
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from pydantic import BaseModel, Field

from papertide.core.errors import InputError, ModelError
from papertide.core.files import read_bytes
from papertide.core.records.graph import Figure
from papertide.core.text import tidy
from papertide.graph.home import GraphHost
from papertide.nlp.llm.grounding import malformed
from papertide.nlp.llm.model import LanguageModel
from papertide.parsing.bundle import Bundle, decompress, is_archive, list_folder, unpack
from papertide.parsing.limits import LIMITS, UnreadableError
from papertide.sources.downloads import DownloadCache
from papertide.store.graph import jobs

MOST_PANELS = 4
_LONGEST_SIDE = 1024
_MOST_PIXELS = 80_000_000
_INSTRUCTIONS = """\
The pictures are one figure of a research paper, and the material is its caption. Describe the \
figure for someone who cannot see it: what kind it is, what its axes or parts are, and the main \
pattern that it shows. Say only what is visible, and do not repeat the caption."""


class _Description(BaseModel):
    description: str = Field(description="Two or three sentences.")


class Pictures:
    """The graph keeps only the names of image files. Nothing is downloaded for them."""

    def __init__(self, home: GraphHost) -> None:
        self._downloads = DownloadCache.in_home(home.path, home.settings)
        with home.database.reading() as connection:
            done = jobs.in_state(connection, "done")
        self._files = {job.version_id: Path(job.source) for job in done}
        self._opened: tuple[str | None, Bundle] = None, Bundle({})

    def of(self, figure: Figure) -> list[bytes]:
        """As PNG. Empty if the source is gone, or the figure is drawn in TeX or PostScript."""
        if figure.images and figure.version_id and figure.version_id != self._opened[0]:
            self._opened = figure.version_id, self._source(figure.version_id)
        return list(_pictures(self._opened[1], figure.images[:MOST_PANELS]))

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


def describe(model: LanguageModel, figure: Figure, pictures: list[bytes]) -> str:
    """Only its form can be checked: what it says of a picture is in no text."""
    reply = model.ask(
        "figures", _INSTRUCTIONS, figure.caption, _Description, max_tokens=250, images=pictures
    )
    description = tidy(reply.description)
    if fault := malformed(description):
        raise ModelError(f"The description by {model.name} {fault}.")
    return description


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
