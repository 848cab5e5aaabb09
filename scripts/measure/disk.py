"""How much a home grows for each day of papers, and how much of that pruning leaves.

    python scripts/measure/disk.py DAYS [--count 20]

DAYS is a folder of real listings. One reader gets each day's digest and picks from it. The
embedder's vectors are random, since they take the same room as real ones and no time.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from papertide import Library, Settings
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import OnnxEmbedder, Vectors
from papertide.sources.listings import listing_files

ABOUT = "large language model agents, and world models for robotics"
DIMENSIONS = 384
PARTS = ("store", "cache/search.db", "cache/vectors.db")
MEGABYTE = 1 << 20


def random_vectors(_embedder: OnnxEmbedder, texts: Sequence[str]) -> Vectors:
    rows = np.random.default_rng(0).normal(size=(len(texts), DIMENSIONS)).astype(np.float32)
    unit: Vectors = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit


def sizes(home: Path) -> dict[str, int]:
    """Of a closed home, whose write-ahead logs are empty."""
    with Library(home) as library:
        found = library.upkeep.disk()
    return {part: found.get(part, 0) for part in PARTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    days = listing_files([options.days])[: options.count]
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(OnnxEmbedder, "embed", random_vectors),
    ):
        home, later = Path(folder) / "home", Path(folder) / "later.jsonl"
        with Library(home, settings=Settings(offline=True)) as library:
            reader = library.start(ABOUT)
        empty, count = sizes(home), 0
        with Library(home, settings=Settings(offline=True)) as library:
            for day in days:
                count += library.import_listings(day).added
                reader = library.reader()
                reader.feedback(" ".join(str(entry.rank) for entry in reader.digest().entries[:3]))
            library.search("agents")
        full = sizes(home)
        # One paper of today makes all the others old.
        with Library(home, settings=Settings(offline=True, keep_days=1)) as library:
            today = str(library._home.now().date())
            later.write_text(json.dumps({"id": "9912.00001", "title": "Agents", "date": today}))
            library.import_listings(later)
            library.reader().digest()
        rows = {"Kept": full, "Pruned": sizes(home)}
    print(f"{len(days)} days of {count / len(days):,.0f} papers; MB for each day:\n")
    print_table(
        "Papers",
        {
            name: {part: (size[part] - empty[part]) / MEGABYTE / len(days) for part in PARTS}
            for name, size in rows.items()
        },
    )


if __name__ == "__main__":
    main()
