"""Examples as files that Hugging Face `datasets` loads."""

import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from papertide.core.errors import InputError, needs_extra
from papertide.core.files import replacing
from papertide.tasks.example import Example
from papertide.tasks.task import Task

_PARQUET_ROWS = 50


def row_of(example: Example, task: type[Task]) -> dict[str, Any]:
    return {
        "id": example.id,
        "paper": example.paper,
        "instructions": task.instructions,
        "text": example.text(),
        "nodes": [node._asdict() for node in example.nodes],
        "edges": [edge._asdict() for edge in example.edges],
        "query": example.query,
        "candidates": example.candidates,
        "label": example.label,
    }


def write(path: Path, task: type[Task], examples: Iterable[Example]) -> None:
    with replacing(path) as file:
        _WRITERS[path.suffix](file, task, (row_of(example, task) for example in examples))


def suffix_of(format: str) -> str:
    if (suffix := f".{format.strip().lower()}") not in _WRITERS:
        raise InputError(f"The format is jsonl or parquet, not {format!r:.40}.")
    return suffix


def _json_lines(file: TextIO, _: type[Task], rows: Iterable[dict[str, Any]]) -> None:
    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _parquet(file: TextIO, task: type[Task], rows: Iterable[dict[str, Any]]) -> None:
    with needs_extra("parquet", "Parquet"):
        import pyarrow as arrow
        from pyarrow import parquet
    text, number = arrow.string(), arrow.int32()
    places = arrow.list_(number)
    columns = dict.fromkeys(("id", "paper", "instructions", "text"), text) | {
        "nodes": arrow.list_(arrow.struct({"type": text, "text": text, "hop": number})),
        "edges": arrow.list_(arrow.struct({"source": number, "relation": text, "target": number})),
        "query": places,
        "candidates": places,
        "label": {"classification": arrow.bool_(), "ranking": places}.get(task.kind, text),
    }
    schema, remaining = arrow.schema(columns), iter(rows)
    with parquet.ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        while batch := list(islice(remaining, _PARQUET_ROWS)):
            writer.write_table(arrow.Table.from_pylist(batch, schema))


_WRITERS = {".jsonl": _json_lines, ".parquet": _parquet}
