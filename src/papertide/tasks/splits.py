"""Which papers train, which validate and which test."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from papertide.core.errors import InputError
from papertide.core.text import stable_hash

SPLITS = ("train", "validation", "test")

_VALIDATION_SHARE, _TEST_SHARE = 0.1, 0.2
_EARLY_SHARE_OF_A_VENUE = 0.9
_LATE_CAVEAT = (
    "The scored papers' text is not known to predate their reviews and decisions. Names, links "
    "and camera-ready wording are removed, but the scores may still be too high."
)


class SplitPaper(NamedTuple):
    """A paper that has examples, and what decides its split."""

    id: str
    work: str
    """Equal for a submission, its arXiv paper and its resubmission."""
    examples: int
    venue: str
    year: int | None
    is_late: bool
    given: str
    """The split that its data set gives it, if any."""

    def __repr__(self) -> str:
        """It is hashed into the `edition` and the id of every saved run, so it cannot change."""
        fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"Entry({fields})"


class Partition(NamedTuple):
    papers: dict[str, list[SplitPaper]]
    """The papers of each split."""
    method: str

    @property
    def caveats(self) -> list[str]:
        return [_LATE_CAVEAT] if any(paper.is_late for paper in self.papers["test"]) else []


def by_paper(papers: Sequence[SplitPaper]) -> Partition:
    """Split by a hash, so that a paper stays in its split as the graph grows.

    If that leaves a split empty, the papers are dealt out in turn.
    """
    splits = {paper.work: _hashed_split(paper.work) for paper in papers}
    given = {paper.work: paper.given for paper in papers if paper.given}
    if not given and set(splits.values()) != set(SPLITS):
        turns = cycle(("test", "train", "validation", "train", "train"))
        splits = {work: next(turns) for work in sorted(splits, key=stable_hash)}
    splits |= given
    early = _reliably_early(papers)
    # Where possible, test only on text that predates its reviews.
    if any(splits[paper.work] == "test" for paper in early):
        works = {paper.work for paper in early}
        splits |= {work: "train" for work in splits if splits[work] == "test" and work not in works}
    return _partition(papers, splits, "as the data gives it" if given else "by paper")


def by_time(papers: Sequence[SplitPaper], test_year: int | None) -> Partition:
    """One year tests, the one before validates, earlier ones train and later ones are unused.

    By default the test year is the last whose text is known to be early.
    """
    years = sorted({paper.year for paper in papers if paper.year})
    early = _reliably_early(papers)
    if test_year is not None and test_year not in years[1:]:
        listed = ", ".join(map(str, years)) or "none"
        raise InputError(f"The test year needs papers, and earlier ones. The years are {listed}.")
    if len(years) < 2:
        return by_paper(papers)
    early_years = {paper.year for paper in early if paper.year}
    year = test_year or max(early_years.intersection(years[1:]) or years)
    test = [paper for paper in early if paper.year == year]
    test = test or [paper for paper in papers if paper.year == year]
    works = {paper.work for paper in test}
    earlier = years[: years.index(year)]
    past = [paper for paper in papers if paper.year in earlier and paper.work not in works]
    if len(earlier) > 1:
        held = {paper.work for paper in past if paper.year == earlier[-1]}
    else:  # The only earlier year must both train and validate.
        held = {paper.work for paper in past if _hashed_split(paper.work) == "test"}
    train = [paper for paper in past if paper.work not in held]
    validation = [paper for paper in past if paper.work in held]
    splits = {"train": train, "validation": validation, "test": test}
    return Partition(splits, f"by time, test on {year}")


def by_folds(papers: Sequence[SplitPaper], folds: int) -> list[Partition]:
    """Each paper is tested once. Of the others, about one in eight validates."""
    works = sorted({paper.work for paper in papers}, key=lambda work: stable_hash("fold", work))
    if len(works) < folds:
        raise InputError(f"{folds} folds need as many papers, and there are {len(works)}.")
    partitions = []
    for fold in range(folds):
        rest = [work for index, work in enumerate(works) if index % folds != fold]
        splits = dict.fromkeys(works, "test") | dict.fromkeys(rest, "train")
        splits |= dict.fromkeys(rest[1::8], "validation")
        partitions.append(_partition(papers, splits, f"in {folds} folds by paper"))
    return partitions


def _partition(papers: Sequence[SplitPaper], splits: dict[str, str], method: str) -> Partition:
    """`splits` names the split of each work."""
    by_split = {name: [paper for paper in papers if splits[paper.work] == name] for name in SPLITS}
    return Partition(by_split, method)


def _hashed_split(work: str) -> str:
    share = stable_hash("split", work) / 2**64
    if share < _TEST_SHARE:
        return "test"
    return "validation" if share < _TEST_SHARE + _VALIDATION_SHARE else "train"


def _reliably_early(papers: Sequence[SplitPaper]) -> list[SplitPaper]:
    """The papers whose text predates their reviews, in venues where nearly all do.

    In other venues, having an early text gives away that the paper was rejected.
    """
    totals = Counter((paper.venue, paper.year) for paper in papers)
    early = [paper for paper in papers if not paper.is_late]
    counts = Counter((paper.venue, paper.year) for paper in early)
    reliable = {key for key in counts if counts[key] >= _EARLY_SHARE_OF_A_VENUE * totals[key]}
    return [paper for paper in early if (paper.venue, paper.year) in reliable]
