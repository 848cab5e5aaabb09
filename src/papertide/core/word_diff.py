"""The words that differ between two texts."""

from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

MOST_WORDS_COMPARED = 10_000


class WordRun(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def word_changes(before: str, after: str) -> list[WordRun]:
    """Runs of words, to be shown with spaces between them. A removal precedes its replacement."""
    old, new = before.split(), after.split()
    blocks = []
    if max(len(old), len(new)) <= MOST_WORDS_COMPARED:
        blocks = [(b.a, b.b, b.size) for b in Indel.editops(old, new).as_matching_blocks()]
    runs = []
    old_end = new_end = 0
    for old_start, new_start, size in (*blocks, (len(old), len(new), 0)):
        runs.append(WordRun("removed", " ".join(old[old_end:old_start])))
        runs.append(WordRun("added", " ".join(new[new_end:new_start])))
        old_end, new_end = old_start + size, new_start + size
        runs.append(WordRun("kept", " ".join(old[old_start:old_end])))
    return [run for run in runs if run.text]
