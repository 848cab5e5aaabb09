"""Work that a user's process does once, and that every test would do again in its new home."""

import shutil
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import numpy as np
import sqlalchemy as sa
import typer.main

from papertide.app.home import STORE_FILE
from papertide.nlp.embedding import OnnxEmbedder
from papertide.store.database import Database, upgrade


def embed_each_text_once(patch):
    known, embed = {}, OnnxEmbedder.embed

    def remembering(self, texts):
        own = known.setdefault(self.name, {})
        if new := [text for text in dict.fromkeys(texts) if text not in own]:
            own |= dict(zip(new, embed(self, new), strict=True))
        return np.array([own[text] for text in texts])

    patch.setattr(OnnxEmbedder, "embed", remembering)


def copy_new_stores(patch, folder):
    """Migrating an empty store for each test would take minutes in all."""
    with closing(Database(folder / STORE_FILE)) as database:
        upgrade(database)

    def copy_first(database):
        if database.name.endswith(STORE_FILE) and not Path(database.name).exists():
            shutil.copy(folder / STORE_FILE, database.name)
        upgrade(database)

    patch.setattr("papertide.app.home.upgrade", copy_first)


class _Statements(sa.util.LRUCache):
    """SQLAlchemy's key begins with the dialect, of which each engine has its own."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def compile_each_statement_once(patch):
    sharing = partial(sa.create_engine, execution_options={"compiled_cache": _Statements(5_000)})
    patch.setattr("papertide.store.database.create_engine", sharing)


def build_the_commands_once(patch):
    patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
