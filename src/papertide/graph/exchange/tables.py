"""Reading one table into the store. It fills gaps and changes no value, so a rerun is harmless."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from papertide.core.errors import InputError
from papertide.core.records.graph import PAPERS, Version
from papertide.core.records.ingest import IngestResult
from papertide.core.records.kinds import KINDS, kind_of
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.graph.exchange import cells
from papertide.graph.exchange.formats import Format, Row
from papertide.graph.exchange.layout import Cell, Column, Entry, Layout
from papertide.graph.home import GraphHost
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import bulk, reading, writing
from papertide.store.graph.schema import IMPORTED

_BATCH_ROWS = 2_000
_BATCH_CHARACTERS = 8_000_000
_MOST_FAULTS_IN_A_ROW = 1_000
_TYPED: Mapping[type, Callable[[str], Cell]] = {
    int: cells.whole,
    float: cells.real,
    bool: cells.flag,
}


class TableImport:
    def __init__(self, home: GraphHost, path: Path, layout: Layout, tally: IngestResult) -> None:
        self._home, self._path, self._layout, self._tally = home, path, layout, tally
        self._kind = layout.kind
        self._defaults = {name: field.default for name, field in layout.kind.fields.items()}

    def run(self, format: Format) -> None:
        rows = format.read(self._path, self._layout)
        for batch in _batches(self._entries(self._home.progress.track(rows, self._path.name))):
            with self._home.database.writing() as connection:
                self._keep(connection, batch)

    def _entries(self, rows: Iterable[tuple[str, Row]]) -> Iterator[Entry]:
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
                    if (faults := faults + 1) == _MOST_FAULTS_IN_A_ROW:
                        # A notice, because so many failures leave no room to name another.
                        cause = f"reading stopped after {faults:,} bad rows in a row"
                        self._home.progress.notice(f"{self._path}, {place}: {cause}.")
                        return
        except InputError as error:  # The rows before the damage still go in.
            self._tally.fail(str(error), self._home.progress)

    def _name_unknown_columns(self, row: Mapping[str, Any]) -> None:
        """One may be a misspelling. pandas adds a column without a name, or an unnamed one."""
        known = {"", "unnamed:_0", *(column.name for column in self._layout.columns)}
        if unknown := ", ".join(name for name in row if name not in known):
            self._home.progress.notice(
                f"{self._path}: {self._layout.name} has no column {unknown:.200}; left out."
            )

    def _entry(self, place: str, row: Row) -> Entry:
        if isinstance(row, str):
            raise InputError(row)
        entry = Entry(place, {}, {})
        for column in self._layout.columns:
            try:
                cell = _typed(column, row.get(column.name))
                value = column.value(cell)
            except ValueError as error:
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

    def _keep(self, connection: Connection, entries: Sequence[Entry]) -> None:
        if self._kind is PAPERS:
            self._keep_papers(connection, entries)
            return
        entries = self._without_parsed(connection, entries)
        for step in self._layout.steps:
            step(connection, entries)
        entries = self._with_papers(connection, entries)
        kind, leading = self._kind, self._kind.key[0]
        firsts = {entry.values[leading] for entry in entries}
        found = bulk.stored_values(connection, kind, leading, firsts)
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
            self._tally.count(is_new=merged != rows.get(key))
            merged |= {n: entry.values[n] for n in self._layout.overrides if n in entry.values}
            if merged != rows.get(key):
                rows[key] = changed[key] = merged
        writing.add_placeholders(connection, kind, list(changed.values()))
        writing.put_values(connection, kind, list(changed.values()))

    def _merged(self, old: Mapping[str, Any] | None, entry: Entry) -> dict[str, Any]:
        layout, defaults = self._layout, self._defaults
        is_blank = old is None or old.get("placeholder", False)
        if old is None:
            row = defaults | entry.values | {IMPORTED: None}
        else:
            for name in self._kind.owners:
                if old[name] and entry.values.get(name) not in (None, old[name]):
                    raise InputError(f"its id is taken by a row of {old[name]}")
            given = (name for name in entry.values if name not in layout.overrides)
            row = dict(old) | {n: entry.values[n] for n in given if old[n] == defaults[n]}
        if is_blank and self._kind.has_placeholders:
            row["placeholder"] = not layout.defines
        if not layout.is_native and (is_blank or row[IMPORTED] is not None):
            row[IMPORTED] = {layout.name: self._remembered(entry, row)} | (row[IMPORTED] or {})
        return row

    def _remembered(self, entry: Entry, row: Mapping[str, Any]) -> dict[str, Cell]:
        def is_lost(column: Column) -> bool:
            if column.read is None:
                return column.remembered
            if column.type is not str:
                return False
            return bool(column.written([row[p] for p in column.paths]) != entry.cells[column.name])

        given = (column for column in self._layout.columns if column.name in entry.cells)
        return {column.name: entry.cells[column.name] for column in given if is_lost(column)}

    def _without_parsed(self, connection: Connection, entries: Sequence[Entry]) -> Sequence[Entry]:
        """A version that was parsed here has these rows already, under other ids."""
        if not self._layout.version:
            return entries
        named = [entry.cells.get(self._layout.version) or "" for entry in entries]
        ids = {name: cells.version_id(name) for name in set(named)}
        found = bulk.stored_values(
            connection, kind_of(Version), "id", ids.values(), ["id", "format"]
        )
        parsed = {row["id"] for row in found if row["format"]}
        kept = [each for each, name in zip(entries, named, strict=True) if ids[name] not in parsed]
        self._tally.known += len(entries) - len(kept)
        return kept

    def _with_papers(self, connection: Connection, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Papers are shared with the daily loop, so no placeholder can stand in for one."""
        for name, to in self._kind.foreign_keys.items():
            if not KINDS[to.table].has_placeholders:
                wanted = {entry.values.get(name) or "" for entry in entries} - {""}
                missing = wanted - reading.holders(connection, KINDS[to.table].record, "id", wanted)
                for entry in (entry for entry in entries if entry.values.get(name) in missing):
                    self._refuse(entry.place, f"its {name} is not among the {to.table}")
                entries = [entry for entry in entries if entry.values.get(name) not in missing]
        return entries

    def _keep_papers(self, connection: Connection, entries: Sequence[Entry]) -> None:
        given = [replace(Paper("", ""), **_tidied(entry.values)) for entry in entries]
        old = papers.get(connection, (paper.id for paper in given))
        for paper in papers.put(connection, given, by_id_only=True):
            self._tally.count(is_new=paper != old.get(paper.id))

    def _refuse(self, place: str, cause: str) -> None:
        self._tally.fail(f"{self._path}, {place}: {cause.rstrip('.')}.", self._home.progress)


def _typed(column: Column, given: object) -> Cell:
    """The same for a value of JSON or Parquet as for its spelling in CSV."""
    if isinstance(given, str) and column.type is str:
        return given
    if given is None or (isinstance(given, float) and math.isnan(given)):
        return None
    text = json.dumps(given, default=float) if isinstance(given, list | dict) else str(given)
    if column.type is str:
        return text
    return _TYPED[column.type](text) if text.strip() else None


def _tidied(values: Mapping[str, Any]) -> dict[str, Any]:
    """The daily loop shows a paper's text as it is stored."""

    def tidied(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(tidy, value))
        return tidy(value) if isinstance(value, str) else value

    return {name: tidied(value) for name, value in values.items()}


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        size += sum(len(cell) for cell in entry.cells.values() if isinstance(cell, str))
        if len(batch) == _BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
