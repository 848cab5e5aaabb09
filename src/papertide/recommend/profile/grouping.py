"""Sorting a reader's papers into the subjects that become their directions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings, Vectors, similarity

MOST_SUBJECTS = 6
SMALLEST_SHARE = 0.08

_ONE_FIELD = 0.22
"""Groups whose papers are at least this alike, on average, belong together."""
_HANDFUL = 5
"""So few papers were each chosen with care, so one alone may stand for a subject."""
_FEW, _SMALLEST_PART = 3, 8
_FAR, _ONE_SUBJECT = 0.4, 0.8
"""The likeness between two groups, as a share of the likeness within them."""

Group = NDArray[np.intp]
"""The places of some of the papers."""


def group_by_subject(
    papers: Sequence[Paper], embeddings: Embeddings
) -> tuple[list[list[Paper]], list[Paper]]:
    """The main subjects, largest first, and the papers that belong to none of them."""
    if len(papers) < 2:
        return [[paper] for paper in papers], []
    texts = [paper.text for paper in papers]
    alike = similarity(embeddings, texts, texts)
    groups = _fields(alike)
    smallest = SMALLEST_SHARE * len(papers)
    main = [group for group in groups if len(group) >= smallest]
    lone = sum(len(group) == 1 for group in groups)
    if len(papers) > _HANDFUL and lone <= len(papers) / 2:
        main = main[:1] + [group for group in main[1:] if _stands_apart(group, main[0], alike)]
    main = _divided(main[:MOST_SUBJECTS] or groups[:1], alike, max(smallest, _SMALLEST_PART))
    strays = np.setdiff1d(np.concatenate(groups), np.concatenate(main))
    return [[papers[place] for place in group] for group in main], [papers[one] for one in strays]


def _fields(alike: Vectors) -> list[Group]:
    """Largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    labels = fcluster(linkage(_distances(alike), "average"), 1 - _ONE_FIELD, "distance")
    groups = (np.flatnonzero(labels == label) for label in dict.fromkeys(labels))
    return sorted(groups, key=len, reverse=True)


def _stands_apart(group: Group, largest: Group, alike: Vectors) -> bool:
    """Two or three papers may be neighbours by chance, so they must be far from the others."""
    if not 1 < len(group) <= _FEW:
        return len(group) > _FEW
    return bool(alike[np.ix_(group, largest)].mean() < _FAR * _cohesion(group, alike))


def _divided(groups: list[Group], alike: Vectors, smallest: float) -> list[Group]:
    """A whole library is often of one field, so a large group is divided where it parts."""
    waiting = list(groups)
    done: list[Group] = []
    while waiting:
        group = waiting.pop(0)
        has_room = len(waiting) + len(done) + 1 < MOST_SUBJECTS
        if has_room and (parts := _halves(group, alike, smallest)):
            waiting = sorted([*waiting, *parts], key=len, reverse=True)
        else:
            done.append(group)
    return sorted(done, key=len, reverse=True)


def _halves(group: Group, alike: Vectors, smallest: float) -> list[Group]:
    """Two subjects within the group, or none."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(group) < 2 * smallest:
        return []
    within = alike[np.ix_(group, group)]
    labels = fcluster(linkage(np.sqrt(_distances(within)), "ward"), 2, "maxclust")
    first, second = group[labels == 1], group[labels != 1]
    if min(len(first), len(second)) < smallest:
        return []
    cohesion = (_cohesion(first, alike) + _cohesion(second, alike)) / 2
    return [first, second] if alike[np.ix_(first, second)].mean() < _ONE_SUBJECT * cohesion else []


def _cohesion(group: Group, alike: Vectors) -> float:
    return 1 - float(_distances(alike[np.ix_(group, group)]).mean())


def _distances(alike: Vectors) -> Vectors:
    """Of each pair once."""
    distances: Vectors = np.maximum(1 - alike[np.triu_indices(len(alike), 1)], 0)
    return distances
