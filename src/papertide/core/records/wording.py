"""The words that every front end uses for a digest."""

from collections.abc import Iterable
from urllib.parse import quote

from papertide.core.records.digest import Digest, Entry, Tier
from papertide.core.records.paper import Paper
from papertide.core.text import counted

NOTHING_CLOSE = "Nothing in them is close enough to your interests."

_TIERS: dict[Tier | None, str] = {
    "must_read": "must read",
    "high_relevant": "high",
    "maybe_interested": "maybe",
    "edge_relevant": "edge",
    None: "no tier",
}


def heading(digest: Digest) -> str:
    days = f"{digest.first_date} to " * (digest.first_date < digest.date) + str(digest.date)
    words = f"{days}: {len(digest.entries)} of {counted(digest.considered, 'new paper')}"
    return words if digest.model else f"{words}, ranked on words alone"


def label(entry: Entry) -> str:
    return "exploring" if entry.exploring else _TIERS[entry.tier]


def facts(paper: Paper) -> list[str]:
    authors = ", ".join(paper.authors[:3]) + " et al." * (len(paper.authors) > 3)
    return list(filter(None, [paper.id, "".join(paper.categories[:1]) or paper.venue, authors]))


def quoted_link(link: str) -> str:
    """Without the spaces and brackets that would end it in a message or in Markdown."""
    return quote(link, safe=":/?&=%#+,;@~")


def by_cause(problems: Iterable[str]) -> list[str]:
    """One for each cause, its first sentence: a service that is down fails every category."""
    groups: dict[str, list[str]] = {}
    for problem in dict.fromkeys(problems):
        groups.setdefault(problem.partition(". ")[0], []).append(problem)
    return [
        first + f" (And {len(rest)} more like it.)" * bool(rest) for first, *rest in groups.values()
    ]
