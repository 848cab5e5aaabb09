"""Names that a release offered and that the code has outgrown. Nothing new belongs here."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import datetime as dt

    from papertide.app.home import Home
    from papertide.app.reader import Reader
    from papertide.core.records.digest import Digest, DigestView, Verdict, WeightSnapshot
    from papertide.core.records.paper import Paper
    from papertide.core.records.report import ReadingListItem, ReadState
    from papertide.graph.figure_images import FigureImages

_MOVED = {
    # What the docs named, and what it takes to call that.
    "adapting.update": "recommend.learning.update",
    "config": "core.config",
    "features.meaning": "nlp.embedding",
    "features.pool": "recommend.ranking.features",
    "recommending.ranking": "recommend.ranking.rank",
    "records.document": "core.records.document",
    "records.graph": "core.records.graph",
    # What the pickles of saved task models name.
    "tasks.models.best.classifier": "tasks.models.ensemble",
    "tasks.models.best.ranker": "tasks.models.ensemble",
    # What tracebacks and the installed `papertide` script named.
    "cli": "frontends.cli",
    "errors": "core.errors",
    "library": "app.library",
    "reader": "app.reader",
}
_RENAMED = {
    "features.meaning": {"Meaning": "Embeddings"},
    "features.pool": {"Pool": "CandidateFeatures"},
    "recommending.ranking": {"Ranking": "rank"},
    "tasks.models.best.classifier": {"Classifier": "ViewClassifier"},
    "tasks.models.best.ranker": {"Ranker": "FeatureRanker"},
}
_TOOK_MEANING = {"Ranking", "adapt"}
"""Their argument `embeddings` can also be given as `meaning`."""
_PARENTS = {old.rpartition(".")[0] for old in _MOVED}


class _OldPaths:
    """Python asks it for a module only after finding no file of that name."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, old = name.partition(".")
        if package == "papertide" and (old in _MOVED or old in _PARENTS):
            return ModuleSpec(name, self, is_package=old in _PARENTS)  # type: ignore[arg-type]
        return None

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        if old not in _MOVED:
            return
        members = vars(import_module(f"papertide.{_MOVED[old]}"))
        offered = {name: value for name, value in members.items() if not name.startswith("__")}
        offered |= {name: members[new] for name, new in _RENAMED.get(old, {}).items()}
        for name in _TOOK_MEANING & offered.keys():
            offered[name] = _taking_meaning(offered[name])
        vars(module).update(offered)


def _taking_meaning(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        if "meaning" in named:
            named["embeddings"] = named.pop("meaning")
        return function(*arguments, **named)

    return call


def serve_old_paths() -> None:
    sys.meta_path.append(_OldPaths())


class Desk:
    """`Reader.desk`: the methods of `Reader` that pages use, under their released names."""

    def __init__(self, reader: "Reader", home: "Home") -> None:
        self._reader, self._home = reader, home

    def paper(self, paper: str) -> "Paper":
        return self._reader.stored_paper(paper)

    def newest_day(self) -> "dt.date | None":
        return self._reader.newest_day()

    def digest(self, date: "dt.date | None" = None) -> "Digest | None":
        return self._reader.stored_digest(date)

    def sheet(self, date: "dt.date | None" = None) -> "DigestView | None":
        return self._reader.digest_view(date)

    def count_as_shown(self, date: "dt.date") -> None:
        self._reader.count_as_shown(date)

    def history(self) -> "list[WeightSnapshot]":
        return self._reader.history()

    def judge(self, paper: str, verdict: "Verdict | None") -> tuple[str, ...]:
        return self._reader.judge(paper, verdict)

    def open(self, paper: str) -> None:
        self._reader.count_as_opened(paper)

    def mute(self, topic: str, *, on: bool = True) -> tuple[str, ...]:
        return self._reader.mute(topic, on=on)

    def follow(self, author: str, *, on: bool = True) -> tuple[str, ...]:
        return self._reader.follow(author, on=on)

    def undo(self) -> str:
        return self._reader.undo_answer()

    def shelf(self, query: str = "") -> "list[ReadingListItem]":
        return self._reader.reading_list_items(query)

    def mark(
        self, paper: str, *, state: "ReadState | None" = None, note: str | None = None
    ) -> None:
        self._reader.mark(paper, state=state, note=note)

    def gallery(self) -> "FigureImages":
        from papertide.graph.figure_images import FigureImages

        return FigureImages(self._home)
