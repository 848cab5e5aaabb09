"""Tasks and models by name: those built in, and those in a user's Python files."""

import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, get_args

from papertide.core.errors import InputError, NotFoundError, needs_extra
from papertide.core.files import read_bytes
from papertide.core.records.kinds import kind_of
from papertide.core.text import stable_hash
from papertide.tasks.builtin import TASKS
from papertide.tasks.example import Kind
from papertide.tasks.metrics import DEFAULT_METRICS
from papertide.tasks.model import Model
from papertide.tasks.models import MODELS
from papertide.tasks.paper_graph import MENTIONS, TYPES
from papertide.tasks.snapshot import Time
from papertide.tasks.task import Task

T = TypeVar("T")

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
"""It becomes part of a folder's name."""


class Registry:
    """Loading a file runs it. Its names go before the built-in ones."""

    def __init__(self, files: Sequence[str | Path] = ()) -> None:
        self.files = [Path(file).resolve() for file in files]
        found = [each for file in self.files for each in _named_classes(file)]
        self.tasks: dict[str, type[Task]] = {task.name: task for task in TASKS}
        self.tasks |= {each.name: each for each in found if issubclass(each, Task)}
        self._own: dict[str, type[Model]] = {c.name: c for c in found if issubclass(c, Model)}

    def task(self, given: str | type[Task]) -> type[Task]:
        return _checked_task(
            _chosen("task", given, self.tasks) if isinstance(given, str) else given
        )

    def describe(self, name: str) -> dict[str, Any]:
        task = self.task(name)
        return {
            "name": task.name,
            "kind": task.kind,
            "about": (task.__doc__ or "").strip().partition("\n")[0],
            "target": kind_of(task.target).name,
            "hops": task.hops,
            "split": task.split,
            "metrics": [
                getattr(m, "__name__", m) for m in task.metrics or DEFAULT_METRICS[task.kind]
            ],
            "models": self.models(task.kind),
        }

    def models(self, kind: Kind) -> list[str]:
        kinds = {name: each[1] for name, each in MODELS.items()}
        kinds |= {name: getattr(each, "kinds", ()) for name, each in self._own.items()}
        return [name for name in kinds if kind in kinds[name]]

    def model(self, given: str | type[Model], task: type[Task]) -> type[Model]:
        if not isinstance(given, str):
            _check_name(given)
            self._own[given.name], given = given, given.name
        name = _chosen(f"model for {task.name}", given, {n: n for n in self.models(task.kind)})
        if name in self._own:
            return self._own[name]
        with needs_extra("ml", f"The model {name}"):
            found: type[Model] = resolve_name(MODELS[name][0])
        return found


def _checked_task(task: type[Task]) -> type[Task]:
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
    is_plain = task.target in MENTIONS if task.kind == "ranking" else task.target in TYPES
    if task.question is Task.question and not (is_plain and (task.label or task.kind == "ranking")):
        raise InputError(
            f"{task.name} needs a `question` method, unless it ranks a paragraph's citations, "
            "figures or tables, or names as its `label` a field of a part of a paper."
        )
    return task


def _check_name(named: type[Any]) -> None:
    if not _NAME.fullmatch(str(getattr(named, "name", ""))):
        raise InputError(f"{named.__name__} needs a name in lower-case letters, digits and dashes.")


def _chosen(noun: str, name: str, known: Mapping[str, T]) -> T:
    for spelling in (name, "-".join(name.lower().replace("_", " ").split())):
        if spelling in known:
            return known[spelling]
    raise NotFoundError(f"There is no {noun} called {name!r:.80}, only {', '.join(known)}.")


def _named_classes(path: Path) -> list[type[Any]]:
    source = read_bytes(path)
    spec = spec_from_loader(f"papertide_file_{stable_hash(path.name):x}", None)
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:  # The file is the user's own program, and may raise anything.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    found = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Task | Model) and "name" in vars(each)
    ]
    if not found:
        raise InputError(f"{path} defines no subclass of Task or Model that has a name.")
    for each in found:
        _check_name(each)
    return found
