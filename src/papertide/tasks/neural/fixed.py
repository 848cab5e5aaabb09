"""What the models that are not trained share."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

from papertide.core.files import read_text, write_text
from papertide.tasks.model import Model

_FILE = "backbone.txt"


class Fixed(Model):
    """It saves its backbone's name, so that a run predicts the same after the settings change."""

    setting: ClassVar[Literal["encoder", "generator"]]

    @cached_property
    def backbone(self) -> str:
        return str(getattr(self.context.settings.tasks, self.setting))

    def save(self, folder: Path) -> None:
        write_text(folder / _FILE, self.backbone)

    def load(self, folder: Path) -> None:
        self.backbone = read_text(folder / _FILE)
