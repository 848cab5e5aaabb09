"""What real papers cost in time and room, ingested from one tar that is laid out as arXiv's are.

    source .ci/postgres; PYTHONPATH=tests python scripts/measure/bulk_archive.py FULLTEXT

The tar goes into SQLite by local parsers, and into PostgreSQL by a Dask cluster of two workers.
The script then says which tables differ between the two.
"""

import argparse
import io
import sqlite3
import tarfile
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from distributed import LocalCluster
from measuring import cpu_seconds
from pydantic import SecretStr
from stores import postgres_database

from papertide import Library, Settings
from papertide.app.search import INDEX_FILE
from papertide.core.files import MEGABYTE
from papertide.core.records.kinds import KINDS
from papertide.frontends.cli.common import print_table
from papertide.graph.identity import arxiv_name

NOW = datetime(2026, 6, 1, tzinfo=UTC)
SMALLEST_SHOWN = MEGABYTE // 10
SQLITE_SIZES = """SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name)
    GROUP BY tbl_name"""
POSTGRESQL_SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"


def packed(files: Mapping[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as tar:
        for name, data in files.items():
            add(tar, name, data)
    return stream.getvalue()


def add(tar: tarfile.TarFile, name: str, data: bytes) -> None:
    header = tarfile.TarInfo(name)
    header.size = len(data)
    tar.addfile(header, io.BytesIO(data))


def sources(fulltext: Path) -> Iterator[tuple[str, bytes]]:
    yield from ((path.name, path.read_bytes()) for path in sorted(fulltext.glob("latex/*gz")))
    folders: dict[str, dict[str, bytes]] = defaultdict(dict)
    with tarfile.open(fulltext / "corpus/sources.tar.xz") as corpus:
        for header in corpus:
            if file := corpus.extractfile(header):
                folder, _, name = header.name.partition("/")
                folders[folder][name] = file.read()
    yield from ((folder, packed(files)) for folder, files in folders.items())


def write_archive(fulltext: Path, path: Path) -> None:
    """arXiv's members have no version in their names, and all end in `.gz`."""
    with tarfile.open(path, "w") as tar:
        for name, data in sources(fulltext):
            named = arxiv_name(Path(name))
            add(tar, f"papers/{named.id.replace('/', '')}.gz" if named else name, data)


def opened(home: Path, url: str = "") -> Library:
    settings = Settings(offline=True, store_url=SecretStr(url))
    return Library(home, settings=settings, clock=lambda: NOW)


def ingest(library: Library, archive: Path, cluster: str | None = None) -> None:
    """The parsers' time is known only for those on this machine, and the server's not at all."""
    own, both = time.process_time(), cpu_seconds()
    result = library.graph.ingest(archive, cluster=cluster)
    own, both = time.process_time() - own, cpu_seconds() - both
    print(f"{result.added} added, {result.known} known, {result.failed} failed", *result.problems)
    print(f"CPU: {own:.1f} s in the process that stores, {both - own:.1f} s in parsers", flush=True)


def differing(one: Library, other: Library) -> list[str]:
    return [
        kind.name
        for kind in KINDS.values()
        if Counter(map(repr, one.graph.find(kind.record)))
        != Counter(map(repr, other.graph.find(kind.record)))
    ]


def print_sizes(sizes: Mapping[str, Mapping[str, int]], paragraphs: int) -> None:
    """Each table with its indexes."""
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for store, tables in sizes.items():
        for name, size in Counter({**tables, "all": sum(tables.values())}).most_common():
            if size >= SMALLEST_SHOWN:
                rows[name][store] = f"{size / MEGABYTE:.1f} MB, {size // paragraphs} B a paragraph"
    print_table("Table", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("fulltext", type=Path)
    fulltext = parser.parse_args().fulltext
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres_database() as url,
        opened(Path(folder, "one")) as one,
        opened(Path(folder, "other"), url) as other,
    ):
        write_archive(fulltext, archive := Path(folder, "arXiv_src.tar"))
        ingest(one, archive)
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            ingest(other, archive, cluster.scheduler_address)
        print("Tables that differ:", differing(one, other), counts := one.graph.stats())
        with (
            closing(sqlite3.connect(one.path / "papertide.db")) as file,
            psycopg.connect(url) as server,
        ):
            sizes = {
                "SQLite": dict(file.execute(SQLITE_SIZES)),
                "PostgreSQL": dict(server.execute(POSTGRESQL_SIZES)),
            }
        print_sizes(sizes, counts["paragraphs"])
        one.index()
        index = (one.path / INDEX_FILE).stat().st_size
        print_sizes({"Beside either store": {"search index": index}}, counts["paragraphs"])


if __name__ == "__main__":
    main()
