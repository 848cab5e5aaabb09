"""Which papers train, which validate and which test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from papertide.core.errors import InputError
from papertide.core.text import stable_hash

SPLITS = ("train", "validation", "test")

_VALIDATION_SHARE, _TEST_SHARE = 0.1, 0.2
_EARLY_SHARE_OF_A_VENUE = 0.9
_LATE = (
    "The scored papers' text is not known to predate their reviews and decisions. Names, links "
    "and camera-ready wording are removed, but the scores may still be too high."
)


class SplitPaper(NamedTuple):
    """A paper that has examples."""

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


@dataclass
class Partition:
    papers: dict[str, list[SplitPaper]] = field(
        default_factory=lambda: {name: [] for name in SPLITS}
    )
    method: str = "by paper"
    caveats: list[str] = field(default_factory=list)


def by_paper(entries: Sequence[SplitPaper]) -> Partition:
    """By lot, so a paper stays in its split as the graph grows. Few papers are dealt out."""
    splits = {entry.work: _drawn(entry.work) for entry in entries}
    given = {entry.work: entry.given for entry in entries if entry.given}
    if not given and set(splits.values()) != set(SPLITS):
        deal = ("test", "train", "validation", "train", "train")
        splits = {work: deal[at % 5] for at, work in enumerate(sorted(splits, key=stable_hash))}
    splits |= given
    early = _early(entries)
    if any(splits[entry.work] == "test" for entry in early):
        works = {entry.work for entry in early}
        splits |= {work: "train" for work in splits if splits[work] == "test" and work not in works}
    division = Partition(method="as the data gives it" if given else "by paper")
    for entry in entries:
        division.papers[splits[entry.work]].append(entry)
    return _with_caveats(division)


def by_time(entries: Sequence[SplitPaper], test_year: int | None) -> Partition:
    """One year tests, the one before validates, earlier ones train and later ones are unused.

    By default it is the last year whose text is known to be early.
    """
    years = sorted({entry.year for entry in entries if entry.year})
    early = _early(entries)
    if test_year is not None and test_year not in years[1:]:
        listed = ", ".join(map(str, years)) or "none"
        raise InputError(f"The test year needs papers, and earlier ones. The years are {listed}.")
    if len(years) < 2:
        return by_paper(entries)
    sound = {entry.year for entry in early}
    year = test_year or max([each for each in years[1:] if each in sound] or years)
    test = [e for e in early if e.year == year] or [e for e in entries if e.year == year]
    works = {entry.work for entry in test}
    division = Partition({"train": [], "validation": [], "test": test}, f"by time, test on {year}")
    earlier = years[: years.index(year)]
    past = [entry for entry in entries if entry.year in earlier and entry.work not in works]
    held = {
        entry.work
        for entry in past
        if (entry.year == earlier[-1] if earlier[1:] else _drawn(entry.work) == "test")
    }
    for entry in past:
        division.papers["validation" if entry.work in held else "train"].append(entry)
    return _with_caveats(division)


def by_folds(entries: Sequence[SplitPaper], folds: int) -> list[Partition]:
    """Each paper is tested once. Of the others, about one in eight validates."""
    works = sorted({entry.work for entry in entries}, key=lambda work: stable_hash("fold", work))
    if len(works) < folds:
        raise InputError(f"{folds} folds need as many papers, and there are {len(works)}.")
    divisions = []
    for fold in range(folds):
        rest = [work for at, work in enumerate(works) if at % folds != fold]
        splits = {work: "validation" if at % 8 == 1 else "train" for at, work in enumerate(rest)}
        division = Partition(method=f"in {folds} folds by paper")
        for entry in entries:
            division.papers[splits.get(entry.work, "test")].append(entry)
        divisions.append(_with_caveats(division))
    return divisions


def _drawn(work: str) -> str:
    share = stable_hash("split", work) / 2**64
    if share < _TEST_SHARE:
        return "test"
    return "validation" if share < _TEST_SHARE + _VALIDATION_SHARE else "train"


def _early(entries: Sequence[SplitPaper]) -> list[SplitPaper]:
    """Only where nearly all of a venue's are: elsewhere, having an early text means rejection."""
    totals = Counter((entry.venue, entry.year) for entry in entries)
    early = [entry for entry in entries if not entry.is_late]
    counts = Counter((entry.venue, entry.year) for entry in early)
    sound = {key for key in counts if counts[key] >= _EARLY_SHARE_OF_A_VENUE * totals[key]}
    return [entry for entry in early if (entry.venue, entry.year) in sound]


def _with_caveats(division: Partition) -> Partition:
    if any(entry.is_late for entry in division.papers["test"]):
        division.caveats.append(_LATE)
    return division
