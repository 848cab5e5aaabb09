"""A task's examples as files for Hugging Face `datasets`."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from papertide.core.batches import batches
from papertide.core.errors import needs_extra
from papertide.core.files import replacing
from papertide.tasks.example import Example
from papertide.tasks.outside import Outside
from papertide.tasks.task import Task

_PARQUET_ROWS = 50


def write_examples(path: Path, task: type[Task], examples: Iterable[Example]) -> None:
    rows = (row_of(example, task) for example in examples)
    with replacing(path) as file:
        if path.suffix == ".parquet":
            _write_parquet(file, rows)
        else:
            _write_lines(file, rows)


def row_of(example: Example, task: type[Task]) -> dict[str, Any]:
    nodes = zip(example.nodes, example.ids, strict=True)
    row: dict[str, Any] = {
        "id": example.id,
        "paper": example.paper,
        "instructions": task.instructions,
        "text": example.text(),
        "nodes": [node._asdict() | {"id": id} for node, id in nodes],
        "edges": [edge._asdict() for edge in example.edges],
        "query": example.query,
        "candidates": example.candidates,
        "label": example.label,
    }
    if pool := example.pool:
        row["time"] = pool.time
    return row


def _write_parquet(file: TextIO, rows: Iterator[dict[str, Any]]) -> None:
    with needs_extra("parquet", "Parquet"):
        import pyarrow as arrow
        from pyarrow import parquet
    text, number = arrow.string(), arrow.int32()
    indices, first = arrow.list_(number), next(rows)
    labels = {bool: arrow.bool_(), float: arrow.float64(), str: text}
    node = arrow.struct({"type": text, "text": text, "hop": number, "id": text})
    columns = dict.fromkeys(("id", "paper", "instructions", "text"), text) | {
        "nodes": arrow.list_(node),
        "edges": arrow.list_(arrow.struct({"source": number, "relation": text, "target": number})),
        "query": indices,
        "candidates": indices,
        "label": labels.get(type(first["label"]), indices),
    }
    if "time" in first:
        columns |= {"label": arrow.list_(text), "time": arrow.timestamp("us", "UTC")}
    schema = arrow.schema(columns)
    with parquet.ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        for batch in batches(chain([first], rows), _PARQUET_ROWS):
            writer.write_table(arrow.Table.from_pylist(batch, schema))


def write_pool(folder: Path, task: type[Task], outside: Outside) -> None:
    """What a retrieval ranks, and which paper linked to each node when."""
    index = outside.index(task.among)
    nodes = ({"id": id, "text": text} for id, text in zip(index.ids, index.texts, strict=True))
    links = (
        {"id": link.hub, "paper": link.paper, "time": link.time}
        for link in outside.links(task.among)
    )
    for name, rows in (("nodes", nodes), ("links", links)):
        with replacing(folder / f"{name}.jsonl") as file:
            _write_lines(file, rows)


def _write_lines(file: TextIO, rows: Iterable[dict[str, Any]]) -> None:
    # `datasets` takes whole seconds for a time and fractions for a text, and refuses a mixture.
    as_text = partial(dt.datetime.isoformat, timespec="microseconds")
    file.writelines(json.dumps(row, ensure_ascii=False, default=as_text) + "\n" for row in rows)
