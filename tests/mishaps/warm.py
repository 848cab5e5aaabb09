"""Imported once by the process that the others are forked from."""

import gc
import importlib

import apprise

from papertide.files import decode

for name in (
    "alembic.command",
    "httpcore2",
    "mishaps.process",
    "papertide.adapting.update",
    "papertide.cli.app",
    "papertide.daily.reports",
    "papertide.daily.searching",
    "papertide.daily.understanding",
    "papertide.delivery.daily",
    "papertide.graph.ingest.requests",
    "papertide.providers.chat",
    "papertide.sources.fetch",
    "papertide.sources.listings",
    "psycopg",
    "pytest",
    "rich.progress",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
):
    importlib.import_module(name)
apprise.Apprise().add("json://127.0.0.1")  # This loads its plug-ins, and sends nothing.
decode("é".encode(), "")
gc.freeze()
