"""The model-written topics that several scripts fit on. None comes from a benchmark's days."""

from pathlib import Path

from papertide.core.categories import CATEGORIES


def written_topics() -> dict[str, dict[str, float]]:
    """The categories' keywords and the topics of `written_topics.txt`, with their categories."""
    listed: dict[str, dict[str, float]] = {}
    for code, category in CATEGORIES.items():
        for phrase in (category.name, *category.keywords.split(", ")):
            listed.setdefault(phrase, {})[code] = 1
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()[1:]:
        codes, phrases = line.split("|")
        for phrase in phrases.split(", "):
            listed.setdefault(phrase, {}).update(dict.fromkeys(codes.split(), 1))
    return listed
