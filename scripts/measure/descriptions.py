"""Measure how descriptions are read, in the home that `PAPERTIDE_HOME` names.

python scripts/measure/descriptions.py topics FILE [--faults]
python scripts/measure/descriptions.py languages FILE DAY [--faults]

For `topics`, a line of FILE has a `text`, its `topics`, those `muted`, the `categories` that it
needs and others that are `acceptable`. The home should be empty. For `languages`, a line has one
description under `en` and under other languages' codes, and the home must hold the papers of DAY.
Only the public interface is used, so an older version can be measured too.
"""

import argparse
import datetime as dt
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from papertide import InputError, Library, Reader

SAME_WORDS = 0.75
"""The word F1 from which a name counts as the labelled topic."""
TOP = 10

Marks = Iterator[tuple[str, float]]


def started(library: Library, text: str) -> Reader | None:
    try:
        return library.start(text, name="measured", replace=True)
    except InputError:
        return None


def is_among(name: str, others: Sequence[str]) -> bool:
    ours, *theirs = (
        {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}
        for text in (name, *others)
    )
    return any(2 * len(ours & one) >= SAME_WORDS * (len(ours) + len(one)) for one in theirs)


def topic_marks(library: Library, case: dict[str, Any], *, shows_faults: bool) -> Marks:
    reader = started(library, case["text"])
    names = [one.name for one in reader.profile().directions] if reader else []
    muted = list(reader.profile().muted) if reader else []
    codes = reader.profile().categories if reader else ()
    marks = {
        "topics that became a direction": [is_among(one, names) for one in case["topics"]],
        "directions that are a topic": [is_among(one, case["topics"]) for one in names],
        "dislikes that were muted": [is_among(one, muted) for one in case["muted"]],
        "dislikes that became no direction": [not is_among(one, names) for one in case["muted"]],
        "topics that were not muted": [not is_among(one, muted) for one in case["topics"]],
        "needed categories that were suggested": [code in codes for code in case["categories"]],
        "suggested categories that are right": [
            code in case["categories"] + case["acceptable"] for code in codes
        ],
    }
    if shows_faults and not all(map(all, marks.values())):
        print(f"{case}\n  -> {names}, muted {muted}, {' '.join(codes)}")
    yield from ((measure, mark) for measure, listed in marks.items() for mark in listed)


def language_marks(
    library: Library, case: dict[str, str], day: dt.date, *, shows_faults: bool
) -> Marks:
    tops = {}
    for language in sorted(case, key=lambda code: code != "en"):
        reader = started(library, case[language])
        entries = reader.digest(day, refresh=True).entries if reader else ()
        tops[language] = {entry.paper.id for entry in entries[:TOP]}
        share = len(tops[language] & tops["en"]) / max(len(tops["en"]), 1)
        if shows_faults and reader:
            names = [one.name for one in reader.profile().directions]
            print(
                f"{share:.1f} {case[language]}\n  -> {names}, muted {list(reader.profile().muted)}"
            )
        if language != "en" and tops["en"]:
            yield f"{language}: share of the English top {TOP}", share
            yield f"{language}: descriptions that share at least half", share >= 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["topics", "languages"])
    parser.add_argument("file", type=Path)
    parser.add_argument("day", type=dt.date.fromisoformat, nargs="?")
    parser.add_argument("--faults", action="store_true")
    given = parser.parse_args()
    marks = defaultdict(list)
    with Library() as library:
        for case in map(json.loads, given.file.read_text(encoding="utf-8").splitlines()):
            if given.measure == "topics":
                found = topic_marks(library, case, shows_faults=given.faults)
            else:
                found = language_marks(library, case, given.day, shows_faults=given.faults)
            for measure, mark in found:
                marks[measure].append(mark)
    for measure, listed in marks.items():
        print(f"{mean(listed):.2f} of {len(listed):3}  {measure}")


if __name__ == "__main__":
    main()
