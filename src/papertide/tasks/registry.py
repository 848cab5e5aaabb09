"""Tasks and models by name: those built in, and those in a user's Python files."""

import re
import sys
import traceback
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from inspect import isabstract
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, get_args

from papertide.core.errors import InputError, NotFoundError, PapertideError, needs_extra
from papertide.core.files import read_bytes
from papertide.core.records.graph import ParagraphCitation, Submission, Work
from papertide.core.records.kinds import kind_of
from papertide.core.text import stable_hash
from papertide.tasks.builtin import TASKS
from papertide.tasks.example import Kind
from papertide.tasks.metrics import usual_metrics
from papertide.tasks.model import Model
from papertide.tasks.models import built_in
from papertide.tasks.paper_graph import HUBS, MENTIONS, PARTS
from papertide.tasks.snapshot import Time
from papertide.tasks.task import Task

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
"""A task's or a model's name becomes part of a folder's name."""


class Registry:
    """Loading a user's file runs it. Its tasks and models replace built-in ones of their names."""

    def __init__(self, files: Sequence[str | Path] = ()) -> None:
        self.files = [Path(file).resolve() for file in files]
        found = [cls for file in self.files for cls in _named_classes(file)]
        self.tasks: dict[str, type[Task]] = {task.name: task for task in TASKS}
        self.tasks |= {task.name: task for task in found if issubclass(task, Task)}
        self._user_models = {model.name: model for model in found if issubclass(model, Model)}

    def task(self, given: str | type[Task]) -> type[Task]:
        if isinstance(given, str):
            given = self.tasks[_known_name("task", given, self.tasks)]
        _check_task(given)
        return given

    def describe(self, name: str) -> dict[str, Any]:
        task = self.task(name)
        metrics = task.metrics or usual_metrics(task.kind, has_classes=_has_classes(task))
        return {
            "name": task.name,
            "kind": task.kind,
            "about": (task.__doc__ or "").strip().partition("\n")[0],
            "target": kind_of(task.target).name,
            "hops": task.hops,
            "split": task.split,
            "metrics": [getattr(metric, "__name__", metric) for metric in metrics],
            "models": self.models(task.kind),
        }

    def models(self, kind: Kind) -> list[str]:
        kinds: dict[str, Collection[Kind]] = dict.fromkeys(built_in(kind), (kind,))
        kinds |= {name: getattr(model, "kinds", ()) for name, model in self._user_models.items()}
        return [name for name in kinds if kind in kinds[name]]

    def model(self, given: str | type[Model], task: type[Task]) -> type[Model]:
        if not isinstance(given, str):
            _check_name(given)
            self._user_models[given.name] = given
            given = given.name
        name = _known_name(f"model for {task.name}", given, self.models(task.kind))
        if name in self._user_models:
            if isabstract(self._user_models[name]):
                raise InputError(f"The model {name} needs a `predict` method.")
            return self._user_models[name]
        with needs_extra("ml", f"The model {name}"):
            found: type[Model] = resolve_name(built_in(task.kind)[name])
        return found


def _has_classes(task: type[Task]) -> bool | None:
    """Whether its labels are other than yes or no. None where only the data can tell."""
    if task.question is not Task.question or not task.label:
        return None
    return kind_of(task.target).field(task.label).type is not bool


def _check_task(task: type[Task]) -> None:
    _check_name(task)
    choices = {"kind": get_args(Kind), "time": get_args(Time), "split": ("paper", "time")}
    for field, allowed in choices.items():
        if getattr(task, field, None) not in allowed:
            raise InputError(f"The {field} of {task.name} must be one of {', '.join(allowed)}.")
    if not hasattr(task, "target"):
        raise InputError(f"{task.name} needs a target: a class from papertide.graph.")
    kind = kind_of(task.target)
    if task.label:
        kind.field(task.label)
    for field in ("types", "metrics"):
        if not isinstance(value := getattr(task, field), Collection) or isinstance(value, str):
            raise InputError(f"The {field} of {task.name} must be a list, even of one item.")
    if task.among not in HUBS:
        raise InputError(f"The among of {task.name} must be Work, Author or Venue.")
    if task.question is Task.question and not _fits_the_default_question(task):
        raise InputError(
            f"{task.name} needs a `question` method, unless it ranks a paragraph's citations, "
            "figures or tables, retrieves the work that a paragraph cites, or names as its "
            "`label` a field of a submission or of a part of a paper."
        )


def _fits_the_default_question(task: type[Task]) -> bool:
    if task.kind == "retrieval":
        return task.target is ParagraphCitation and task.among is Work
    if task.kind == "ranking":
        return task.target in MENTIONS
    return task.target in (*PARTS, Submission) and bool(task.label)


def _check_name(named: type[Any]) -> None:
    if not _NAME.fullmatch(str(getattr(named, "name", ""))):
        raise InputError(f"{named.__name__} needs a name in lower-case letters, digits and dashes.")


def _known_name(noun: str, name: str, known: Collection[str]) -> str:
    """The known name that was meant: `Citation prediction` is `citation-prediction`."""
    for spelling in (name, "-".join(name.lower().replace("_", " ").split())):
        if spelling in known:
            return spelling
    raise NotFoundError(f"There is no {noun} called {name!r:.80}, only {', '.join(known)}.")


@contextmanager
def blaming(files: Sequence[str | Path]) -> Iterator[None]:
    """Report what a user's own code raises by its file and line."""
    paths = {str(Path(file).resolve()) for file in files}
    try:
        yield
    except PapertideError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if own := [frame for frame in frames if frame.filename in paths]:
            place = f"{own[-1].filename}, line {own[-1].lineno}"
            raise InputError(f"{place}: {type(error).__name__}: {error}") from error
        raise


def _named_classes(path: Path) -> list[type[Any]]:
    """Run a Python file, and return its tasks and models."""
    source = read_bytes(path)
    name = f"papertide_file_{stable_hash(path.name):x}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        code = compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path}: {type(error).__name__}: {error}") from error
    with blaming([path]):
        exec(code, vars(module))
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Task | Model) and "name" in vars(value)
    ]
    if not found:
        raise InputError(f"{path} defines no subclass of Task or Model that has a name.")
    for cls in found:
        _check_name(cls)
    return found
