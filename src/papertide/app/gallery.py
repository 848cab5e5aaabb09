"""The pictures of a paper's figures, one at a time, for a page."""

from dataclasses import replace
from threading import Lock

from papertide.core.errors import NotFoundError
from papertide.core.records.graph import Figure
from papertide.graph.enrich.figures import Pictures

MOST_PANELS = 12
_DRAWABLE = (".png", ".jpg", ".jpeg", ".gif", ".pdf")
_pdfium = Lock()
"""It must not be used by two threads at once."""


class Gallery(Pictures):
    def panels(self, version: str, figures: list[Figure]) -> dict[int | None, list[int]]:
        """For each figure's position, those of its images that a browser can be shown."""
        source = self._source(version)
        return {
            figure.position: [
                panel
                for panel, name in enumerate(figure.images[:MOST_PANELS])
                if (source.find(name) or "").lower().endswith(_DRAWABLE)
            ]
            for figure in figures
        }

    def png(self, figure: Figure, panel: int) -> bytes:
        with _pdfium:
            drawn = self.of(replace(figure, images=figure.images[panel : panel + 1]))
        if not drawn:
            raise NotFoundError("That picture is not in the paper's source, or cannot be drawn.")
        return drawn[0]
