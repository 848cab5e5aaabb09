"""Whether citations help `similar`, judged by references that it is not shown.

    python scripts/measure/citation_links.py HOME [--half 0]

HOME holds full texts, and is copied. In the copy, up to 200 papers lose half of their references.
"""

import argparse
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from papertide import Library, Paper, Settings
from papertide.app.library import home_of
from papertide.core.records.graph import Citation, Version
from papertide.core.text import stable_hash
from papertide.graph.citation_links import papers_or_works
from papertide.nlp.embedding import similarity
from papertide.store import references
from papertide.store.graph import writing

PAPERS, FEWEST_REFERENCES, FEWEST_WANTED, PARAGRAPHS = 200, 20, 3, 3
Lists = Mapping[str, set[str]]
Scores = Iterator[dict[str, float]]


def hide(library: Library, half: int) -> dict[str, list[Citation]]:
    """Delete them, and return each paper's. The two halves of the papers share none."""
    entries = {}
    for version in library.graph.find(Version):
        rows = list(library.graph.find(Citation, version_id=version.id))
        is_in_half = version.paper_id and stable_hash("half", version.paper_id) % 2 == half
        if is_in_half and len(rows) >= FEWEST_REFERENCES:
            entries[version.paper_id or ""] = rows
    hidden = {
        id: [row for row in entries[id] if stable_hash(id, cited(row)) % 2]
        for id in sorted(entries, key=stable_hash)[:PAPERS]
    }
    with home_of(library).database.writing() as connection:
        writing.remove_ids(
            connection, Citation, [row.id for rows in hidden.values() for row in rows]
        )
    return hidden


def cited(row: Citation) -> str:
    return row.paper_id or row.work_id or row.id


def coupling(library: Library, hidden: Mapping[str, list[Citation]], lists: Lists) -> Scores:
    """Of a paper's hidden references that any other cites, the share that its five nearest cite."""
    papers = {id: library.paper(id) for id in lists}
    known = set().union(*lists.values())
    for id, rows in hidden.items():
        if len(wanted := set(map(cited, rows)) & known) >= FEWEST_WANTED:
            others = [other for other in lists if other != id]
            found = {
                "similar": [one.paper.id for one in library.similar(id, limit=5)],
                "likeness of abstracts": most_alike(library, id, papers)[:5],
                "most shared references": sorted(others, key=lambda o: -len(lists[o] & lists[id]))[
                    :5
                ],
            }
            yield {
                name: recall(wanted, {work for other in ids for work in lists.get(other, ())})
                for name, ids in found.items()
            }


def co_citation(library: Library, hidden: Mapping[str, list[Citation]], lists: Lists) -> Scores:
    """For one hidden reference, the share of those in its paragraph that are among the first ten.

    Only works that two other papers cite take part, so `similar` is not faulted for citing papers.
    """
    times = Counter(work for works in lists.values() for work in works)
    with home_of(library).database.reading() as connection:
        works = papers_or_works(connection, [id for id, count in times.items() if count > 1])
    names = {work.id for work in works.values()}
    popular = [id for id, _ in times.most_common(11)]
    for rows in hidden.values():
        paragraphs = defaultdict(set)
        for row in (row for row in rows if cited(row) in works):
            for paragraph in row.paragraphs:
                paragraphs[paragraph].add(cited(row))
        groups = {
            tuple(sorted(ids, key=stable_hash)) for ids in paragraphs.values() if len(ids) > 1
        }
        for id, *wanted in sorted(groups, key=stable_hash)[:PARAGRAPHS]:
            listed = library.similar(id, works=True, limit=40)
            found = {
                "similar": [one.paper.id for one in listed if one.paper.id in names][:10],
                "likeness of titles": [works[o].id for o in most_alike(library, id, works)[:10]],
                "most cited": [works[other].id for other in popular if other != id][:10],
            }
            yield {name: recall([works[w].id for w in wanted], ids) for name, ids in found.items()}


def most_alike(library: Library, id: str, among: Mapping[str, Paper]) -> list[str]:
    ids, texts = list(among), [paper.text for paper in among.values()]
    likeness = similarity(home_of(library).embeddings, [among[id].text], texts)[0]
    return [ids[place] for place in np.argsort(-likeness) if ids[place] != id]


def recall(wanted: Collection[str], found: Collection[str]) -> float:
    return sum(id in found for id in wanted) / len(wanted)


def show(name: str, scores: Sequence[dict[str, float]]) -> None:
    print(f"{name}, {len(scores)} queries")
    for method in scores[0]:
        gains = np.array([score["similar"] - score[method] for score in scores])
        mean, margin = np.mean([score[method] for score in scores]), gains.std() / len(gains) ** 0.5
        print(f"  {method}: {mean:.3f} (similar gains {gains.mean():+.3f} ± {1.96 * margin:.3f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = shutil.copytree(options.home, Path(folder, "home"), symlinks=True)
        with Library(home, settings=Settings(offline=True)) as library:
            hidden = hide(library, options.half)
            ids = {version.paper_id or "" for version in library.graph.find(Version)}
            with home_of(library).database.reading() as connection:
                lists = references.lists_of(connection, ids)
            show("Coupling", list(coupling(library, hidden, lists)))
            show("Co-citation", list(co_citation(library, hidden, lists)))


if __name__ == "__main__":
    main()
