"""Importing files and folders: saved OpenReview forums, manuscripts and tables."""

import datetime as dt
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.core.records.graph import PAPERS, Author, Version
from papertide.core.records.ingest import IngestResult
from papertide.core.records.kinds import KINDS, kind_of
from papertide.core.records.paper import Paper
from papertide.core.rows import MOST_FAULTS_IN_A_ROW
from papertide.core.text import tidy
from papertide.graph.exchange import cells
from papertide.graph.exchange.catalogue import LAYOUTS, layout_named, layout_of_file
from papertide.graph.exchange.layout import Cell, Column, IncomingRow, TableLayout
from papertide.graph.exchange.manuscript_records import holds_manuscripts
from papertide.graph.exchange.manuscripts import import_manuscripts
from papertide.graph.exchange.restoring import restore_pending
from papertide.graph.exchange.table_files import FileFormat, Row, format_of_file, json_rows
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.openreview import keep_forum
from papertide.graph.linking import link_pending
from papertide.sources.openreview.saved import holds_forums, read_forums
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import authors, queries, queues, sketches, writing
from papertide.store.graph.schema import IMPORTED, unrestored

_BATCH_ROWS = 2_000
_BATCH_CHARACTERS = 8_000_000
_TYPED: Mapping[type, Callable[[str], Cell]] = {
    int: cells.whole,
    float: cells.real,
    bool: cells.flag,
}


def import_paths(home: GraphHost, paths: Iterable[Path], table: str | None = None) -> IngestResult:
    """Forums go first, then manuscripts, then each table after those that it refers to."""
    result, named = IngestResult(), layout_named(table) if table else None
    forums, manuscripts, tables = [], [], []
    for path in _files(home, paths, result):
        format, layout = format_of_file(path), named or layout_of_file(path.name)
        if not named and holds_manuscripts(path, beyond_doubt=bool(layout)):
            manuscripts.append(path)
        elif not named and holds_forums(path):
            forums.append(path)
        elif format and layout:
            tables.append((path, layout, format))
        else:
            result.fail(_why_not(path, layout), home.progress)
    link_pending(home.database, home.progress)
    for path in forums:
        _import_forums(home, path, result)
    for path in manuscripts:
        import_manuscripts(home, path, result)
    order = list(LAYOUTS)
    for path, layout, format in sorted(tables, key=lambda found: order.index(found[1].name)):
        _TableImport(home, path, layout, result).run(format)
    with home.database.writing() as connection:
        authors.queue_rest(connection)
        sketches.queue_unlinked(connection, again=bool(manuscripts or tables))
    restore_pending(home)
    link_pending(home.database, home.progress)
    return result


def _files(home: GraphHost, paths: Iterable[Path], result: IngestResult) -> Iterator[Path]:
    for path in paths:
        try:
            with file_errors(path):
                path.stat()
                found = _data_files(path) if path.is_dir() else [path]
            if not found:
                raise InputError(f"{path} holds no CSV, JSON or Parquet file.")
            yield from found
        except InputError as error:
            result.fail(str(error), home.progress)


def _data_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if format_of_file(path) and path.is_file()
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def _why_not(path: Path, layout: TableLayout | None) -> str:
    if layout or not format_of_file(path):
        return f"{path} is not named as a CSV, JSON or Parquet file, and holds no forums."
    try:
        if ".json" in path.name.lower():
            next(json_rows(path), None)
    except InputError as error:
        return str(error)
    return (
        f"{path} holds no forums or manuscripts, and is not named after a table. "
        "Name its table with --table."
    )


def _import_forums(home: GraphHost, path: Path, result: IngestResult) -> None:
    try:
        for batch in home.progress.track(read_forums(path), f"{path.name}, in batches"):
            for problem in batch.problems:
                result.fail(problem, home.progress)
            for forum in batch.forums:
                try:
                    with home.database.writing() as connection:
                        result.count(is_new=keep_forum(connection, forum))
                except InputError as error:
                    result.fail(f"{path}: {error}", home.progress)
    except InputError as error:
        result.fail(str(error), home.progress)


class _TableImport:
    """Reads one table into the store. It fills gaps and changes no value, so a rerun is safe."""

    def __init__(
        self, home: GraphHost, path: Path, layout: TableLayout, result: IngestResult
    ) -> None:
        self._home, self._path, self._layout, self._result = home, path, layout, result
        self._kind = layout.kind
        self._defaults = {name: field.default for name, field in layout.kind.fields.items()}

    def run(self, format: FileFormat) -> None:
        rows = format.read(self._path, self._layout)
        for batch in _batches(self._entries(self._home.progress.track(rows, self._path.name))):
            with self._home.database.writing() as connection:
                self._keep(connection, batch)

    def _entries(self, rows: Iterable[tuple[str, Row]]) -> Iterator[IncomingRow]:
        faults = 0
        try:
            for number, (place, row) in enumerate(rows):
                if number == 0 and not isinstance(row, str):
                    self._name_unknown_columns(row)
                try:
                    yield self._entry(place, row)
                    faults = 0
                except (InputError, ValueError) as error:
                    self._refuse(place, str(error))
                    if (faults := faults + 1) == MOST_FAULTS_IN_A_ROW:
                        # A notice, because so many failures leave no room to name another.
                        cause = f"reading stopped after {faults:,} bad rows in a row"
                        self._home.progress.notice(f"{self._path}, {place}: {cause}.")
                        return
        except InputError as error:  # The rows before the damage still go in.
            self._result.fail(str(error), self._home.progress)

    def _name_unknown_columns(self, row: Mapping[str, Any]) -> None:
        """One may be a misspelling. pandas adds a column without a name, or an unnamed one."""
        known = {"", "unnamed:_0", *(column.name for column in self._layout.columns)}
        if unknown := ", ".join(name for name in row if name not in known):
            self._home.progress.notice(
                f"{self._path}: {self._layout.name} has no column {unknown:.200}; left out."
            )

    def _entry(self, place: str, row: Row) -> IncomingRow:
        if isinstance(row, str):
            raise InputError(row)
        entry = IncomingRow(place, {}, {})
        for column in self._layout.columns:
            try:
                cell = _typed(column, row.get(column.name))
                value = column.value(cell)
            except (TypeError, ValueError) as error:
                raise InputError(f"{column.name} {row[column.name]!r:.60} {error}") from error
            if column.required and not str("" if cell is None else cell).strip():
                raise InputError(f"it has no {column.name}")
            if column.name in row:
                entry.cells[column.name] = cell
            if value is not None:
                entry.values[column.paths[0]] = value
        if self._layout.complete:
            entry.values |= self._layout.complete(entry)
        writing.check_lengths(self._kind, entry.values)
        return entry

    def _keep(self, connection: Connection, entries: Sequence[IncomingRow]) -> None:
        if self._kind is PAPERS:
            self._keep_papers(connection, entries)
            return
        entries = self._without_parsed(connection, entries)
        for step in self._layout.steps:
            step(connection, entries)
        entries = self._with_papers(connection, entries)
        self._follow_merged_authors(connection, entries)
        kind, leading = self._kind, self._kind.key[0]
        firsts = {entry.values[leading] for entry in entries}
        found = queries.stored_values(connection, kind, leading, firsts)
        rows = {kind.key_of(row): row for row in found}
        changed = {}
        for entry in entries:
            try:
                key = kind.key_of(entry.values)
                writing.check_lengths(kind, entry.values)
                merged = self._merged(rows.get(key), entry)
            except InputError as error:
                self._refuse(entry.place, str(error))
                continue
            self._result.count(is_new=merged != rows.get(key))
            merged |= {
                name: entry.values[name] for name in self._layout.overrides if name in entry.values
            }
            if merged != rows.get(key):
                rows[key] = changed[key] = merged
        writing.add_placeholders(connection, kind, list(changed.values()))
        writing.put_values(connection, kind, list(changed.values()))
        if kind.is_node and not self._layout.is_native:
            ends = [name for name, to in kind.foreign_keys.items() if to.table == "versions"]
            versions = {row[name] for row in changed.values() for name in ends}
            queues.add(connection, unrestored, versions - {None})

    def _merged(self, old: Mapping[str, Any] | None, entry: IncomingRow) -> dict[str, Any]:
        layout, defaults = self._layout, self._defaults
        is_blank = old is None or old.get("placeholder", False)
        if old is None:
            row = defaults | entry.values | {IMPORTED: None}
        else:
            for name in self._kind.owners:
                if old[name] and entry.values.get(name) not in (None, old[name]):
                    raise InputError(f"its id is taken by a row of {old[name]}")
            read = {one.paths[0] for one in layout.columns if one.source and old[one.source]}
            gaps = (name for name in entry.values.keys() - read if old[name] == defaults[name])
            row = dict(old)
            row |= {name: entry.values[name] for name in gaps if name not in layout.overrides}
        if is_blank and self._kind.has_placeholders:
            row["placeholder"] = not layout.defines
        if not layout.is_native and (is_blank or row[IMPORTED] is not None):
            row[IMPORTED] = {layout.name: self._remembered(entry, row)} | (row[IMPORTED] or {})
        return row

    def _remembered(self, entry: IncomingRow, row: Mapping[str, Any]) -> dict[str, Cell]:
        """The cells that the row's fields would not give back on export."""

        def is_lost(column: Column) -> bool:
            if column.read is None:
                return column.remembered
            if column.type is not str:
                return False
            cell = entry.cells[column.name]
            if not cell and any(path not in row for path in column.paths):
                return True  # Another row may fill it later.
            return bool(column.written([row.get(path) for path in column.paths]) != cell)

        given = (column for column in self._layout.columns if column.name in entry.cells)
        return {column.name: entry.cells[column.name] for column in given if is_lost(column)}

    def _without_parsed(
        self, connection: Connection, entries: Sequence[IncomingRow]
    ) -> Sequence[IncomingRow]:
        """A version that was parsed here has these rows already, under other ids."""
        if not self._layout.version:
            return entries
        named = [entry.cells.get(self._layout.version) or "" for entry in entries]
        ids = {name: cells.version_id(name) for name in set(named)}
        found = queries.stored_values(
            connection, kind_of(Version), "id", ids.values(), ["id", "format"]
        )
        parsed = {row["id"] for row in found if row["format"]}
        kept = [
            entry for entry, name in zip(entries, named, strict=True) if ids[name] not in parsed
        ]
        self._result.known += len(entries) - len(kept)
        return kept

    def _with_papers(
        self, connection: Connection, entries: Sequence[IncomingRow]
    ) -> Sequence[IncomingRow]:
        """Papers are shared with the daily loop, so no placeholder can stand in for one."""
        for name, to in self._kind.foreign_keys.items():
            if not KINDS[to.table].has_placeholders:
                wanted = {entry.values.get(name) or "" for entry in entries} - {""}
                missing = wanted - queries.holders(connection, KINDS[to.table].record, "id", wanted)
                for entry in (entry for entry in entries if entry.values.get(name) in missing):
                    self._refuse(entry.place, f"its {name} is not among the {to.table}")
                entries = [entry for entry in entries if entry.values.get(name) not in missing]
        return entries

    def _follow_merged_authors(
        self, connection: Connection, entries: Sequence[IncomingRow]
    ) -> None:
        """An earlier export may name an author who has since been merged into another."""
        name = "id" if self._kind.record is Author else "author_id"
        named = [entry.values for entry in entries if name in entry.values]
        heirs = authors.heirs_of(connection, {values[name] for values in named})
        for values in named:
            values[name] = heirs.get(values[name], values[name])

    def _keep_papers(self, connection: Connection, entries: Sequence[IncomingRow]) -> None:
        rows = ({name: _tidied(value) for name, value in entry.values.items()} for entry in entries)
        given = [replace(Paper("", ""), **row) for row in rows]
        old = papers.get(connection, (paper.id for paper in given))
        for paper in papers.put(connection, given, by_id_only=True):
            self._result.count(is_new=paper != old.get(paper.id))

    def _refuse(self, place: str, cause: str) -> None:
        self._result.fail(f"{self._path}, {place}: {cause.rstrip('.')}.", self._home.progress)


def _typed(column: Column, given: object) -> Cell:
    """The same for a value of JSON or Parquet as for its spelling in CSV."""
    if isinstance(given, str) and column.type is str:
        return given
    if given is None or (isinstance(given, float) and math.isnan(given)):
        return None
    text = _spelled(given)
    if column.type is str:
        return text
    return _TYPED[column.type](text) if text.strip() else None


def _spelled(given: object) -> str:
    if isinstance(given, list | dict):
        return json.dumps(given, ensure_ascii=False, default=float)
    if isinstance(given, dt.datetime) and given.tzinfo is not None and not given.utcoffset():
        return str(given.replace(tzinfo=None))
    return str(given)


def _tidied(value: Any) -> Any:
    """The daily loop shows a paper's text as it is stored."""
    if isinstance(value, tuple):
        return tuple(map(tidy, value))
    return tidy(value) if isinstance(value, str) else value


def _batches(entries: Iterable[IncomingRow]) -> Iterator[list[IncomingRow]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        size += sum(len(cell) for cell in entry.cells.values() if isinstance(cell, str))
        if len(batch) == _BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
