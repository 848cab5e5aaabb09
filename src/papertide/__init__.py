"""Papertide: the few new papers worth reading each day, with reasons.

The names exported here are the public API. They load on first use, so that a command which needs
none of them starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from papertide.errors import (
    InputError,
    ModelError,
    NotFoundError,
    PapertideError,
    ServiceError,
    StoreError,
)

if TYPE_CHECKING:
    from papertide.config import Settings
    from papertide.graph.api import Graph
    from papertide.library import Library
    from papertide.reader import Reader
    from papertide.records.digest import Digest, Entry
    from papertide.records.paper import Paper
    from papertide.records.profile import Profile
    from papertide.records.progress import Progress
    from papertide.records.report import Report

_MODULES = {
    "Digest": "records.digest",
    "Entry": "records.digest",
    "Graph": "graph.api",
    "Library": "library",
    "Paper": "records.paper",
    "Profile": "records.profile",
    "Progress": "records.progress",
    "Reader": "reader",
    "Report": "records.report",
    "Settings": "config",
}

__all__ = [
    "Digest",
    "Entry",
    "Graph",
    "InputError",
    "Library",
    "ModelError",
    "NotFoundError",
    "Paper",
    "PapertideError",
    "Profile",
    "Progress",
    "Reader",
    "Report",
    "ServiceError",
    "Settings",
    "StoreError",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'papertide' has no attribute {name!r}")
    return getattr(import_module(f"papertide.{_MODULES[name]}"), name)
