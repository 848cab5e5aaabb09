"""What a whole `papertide digest` costs, as ratios within one run.

    python scripts/measure/digest.py DAYS

A reader makes 200 selections on five days. The digest of the sixth, a day of about 1,000 papers, is
then run as a process of its own: with those six days stored, and with every day stored. The
yardstick is embedding that day with the float model, on one thread like the digest. It is
timed on every tenth paper.
"""

import argparse
import datetime as dt
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from measuring import Cost, measure, offline_in

from papertide import Library, Settings
from papertide.bench.stream import Stream
from papertide.core.config import DigestSettings, EmbedderSettings
from papertide.core.progress import SILENT
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import TOKENS, OnnxEmbedder

ABOUT = "large language model agents, and world models for robotics"
REPEATS = 3
USUAL_TOKENS = 256
SAMPLE_STEP = 10
HEAVY = {"onnxruntime", "tokenizers", "sklearn"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, help="a folder of real listings")
    folder = parser.parse_args().days
    stream = Stream.read(folder, SILENT)
    day = min(stream.dates[5:], key=lambda date: abs(len(stream.days[date]) - 1000))
    week = stream.dates[stream.dates.index(day) - 5 :][:6]
    texts = [paper.text for paper in stream.days[day]]
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        prepare(few, folder, week)
        with Library(shutil.copytree(few, many)) as library:
            library.import_listings(folder)
            stored = len(library.days())
        runs = [(digest_cost(few, day), digest_cost(many, day)) for _ in range(REPEATS)]
        heavy = {name: heavy_imports(few, name) for name in ("--help", "profile")}
    with_few, with_many = (median(run[side].seconds for run in runs) for side in (0, 1))
    rows = {
        f"Digest of {day} ({len(texts):,} papers), CPU seconds": with_few,
        f"With {stored} days stored, against {len(week)}": with_many / with_few,
        "Peak memory, MB": max(cost.megabytes for run in runs for cost in run),
    }
    for tokens in (USUAL_TOKENS, TOKENS):
        seconds = float_embedding_cost(texts, tokens)
        rows[f"Float embedding at {tokens} tokens, CPU seconds"] = seconds
        rows[f"Digest against that, at {tokens}"] = with_few / seconds
    rows |= {f"Model libraries that `{name}` imports": count for name, count in heavy.items()}
    print_table("Measure", {name: {"Value": value} for name, value in rows.items()})


def prepare(home: Path, folder: Path, week: Sequence[dt.date]) -> None:
    """Lists of 140, of which 40 are selected, give 200 selections and 500 skips in five days."""
    settings = Settings(offline=True, digest=DigestSettings(size=140))
    with Library(home, settings=settings) as library:
        library.import_listings(*(path for date in week for path in folder.glob(f"{date}*")))
        reader = library.start(ABOUT)
        for date in week[:-1]:
            reader.digest(date)
            reader.feedback("1-40")
        assert len(reader.reading_list()) == 200


def digest_cost(home: Path, day: dt.date) -> Cost:
    """Measured on a copy, so that the day's embeddings are never cached."""
    copy = shutil.copytree(home, home.with_name("copy"))
    cost = measure(copy, "digest", "--date", day)
    assert cost.status == 0, cost.notices
    shutil.rmtree(copy)
    return cost


def heavy_imports(home: Path, argument: str) -> int:
    command = [sys.executable, "-X", "importtime", "-m", "papertide", argument]
    run = subprocess.run(command, env=offline_in(home), capture_output=True, text=True, check=True)
    return len(HEAVY & {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()})


def float_embedding_cost(texts: Sequence[str], tokens: int) -> float:
    embedder = OnnxEmbedder(EmbedderSettings(file="onnx/model.onnx"), tokens=tokens)
    embedder.embed(texts[:1])
    start = time.process_time()
    sample = embedder.embed(texts[::SAMPLE_STEP])
    return (time.process_time() - start) * len(texts) / len(sample)


if __name__ == "__main__":
    main()
