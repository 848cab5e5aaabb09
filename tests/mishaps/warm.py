"""Imported once by the process that the others are forked from."""

import gc
import importlib

import apprise

from papertide.core.files import decode

for name in (
    "alembic.command",
    "httpcore2",
    "mishaps.process",
    "papertide.recommend.learning.update",
    "papertide.frontends.cli.commands",
    "papertide.app.reports",
    "papertide.app.search",
    "papertide.app.feedback",
    "papertide.app.pipeline",
    "papertide.graph.ingest.bulk",
    "papertide.nlp.llm.chat",
    "papertide.sources.registry",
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
