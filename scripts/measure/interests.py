"""Measure which interest a pick is credited to: `python scripts/measure/interests.py DAYS READERS`.

The readers of `interests.toml` pick papers of their interests for thirty days. They take up their
interests one after another, so a later one has no picks while its neighbours have many. One more
reader has the interests of those real readers who keep a list on one topic, and their picks.
"""

import argparse
import datetime as dt
import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from papertide.app.home import open_default_embeddings
from papertide.bench.replay import read_people
from papertide.bench.stream import Stream
from papertide.core.categories import archive_of
from papertide.core.progress import SILENT
from papertide.core.records.events import Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Pick, Profile
from papertide.nlp.embedding import Affinity, Embeddings
from papertide.nlp.terms import has_phrase
from papertide.recommend.learning.picks import assign_picks
from papertide.recommend.learning.update import adapt

DAYS = 30
DAYS_BETWEEN_INTERESTS = 3
MOST_A_DAY = 2
SEEDS = 6
OUTSIDERS = 20
WEEK = 5
STARTS = ("described", "seeded", "library")
"""Every interest is only described; or the first two have papers too; or those have only papers."""


@dataclass(frozen=True)
class Reader:
    name: str
    papers: Mapping[str, Sequence[Paper]]
    """By interest, oldest first."""
    outsiders: Mapping[str, Sequence[Paper]]
    """Papers on none of the interests, by how far away they are."""


def written_readers(part: str, stream: Stream) -> Iterator[Reader]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for name, interests in written[part].items():
        codes = interests.pop("categories").split()
        papers: dict[str, list[Paper]] = {interest: [] for interest in interests}
        near, far = [], []
        for paper in stream.papers.values():
            if paper.categories[0] in codes or archive_of(paper.categories[0]) in codes:
                found = [interest for interest, cue in interests.items() if has(paper.title, cue)]
                if len(found) == 1:
                    papers[found[0]].append(paper)
                near.append(paper)
            elif is_natural(codes[0]) not in map(is_natural, paper.categories):
                far.append(paper)
        outsiders = {}
        for distance, others in (("same field", near), ("other science", far)):
            drawn = random.Random(name).sample(others, 10 * OUTSIDERS)
            outsiders[distance] = [
                paper
                for paper in drawn
                if not any(has(paper.text, cue) for cue in interests.values())
            ][:OUTSIDERS]
        yield Reader(name, papers, outsiders)


def has(text: str, cue: str) -> bool:
    """From the start of a word. Capitals in the pattern must be capitals in the text."""
    return any(re.search(rf"\b(?:{cue})", form) for form in (text, text.lower()))


def is_natural(code: str) -> bool:
    """Whether a category is of the natural sciences, rather than computing or mathematics."""
    return archive_of(code) not in ("cs", "eess", "math", "stat", "econ", "q-fin")


def real_reader(path: Path, stream: Stream) -> Reader:
    """A paper that two of the lists hold is left out."""
    people = read_people(path, stream, SILENT).values()
    lists = {
        person.brief.about: [id for ids in person.picks.values() for id in ids]
        for person in people
        if person.kind == "topic_list"
    }
    holders = Counter(id for ids in lists.values() for id in ids)
    papers = {
        about: [stream.papers[id] for id in ids if holders[id] == 1] for about, ids in lists.items()
    }
    return Reader("topic lists", papers, {})


def first_profile(reader: Reader, start: str) -> Profile:
    directions = []
    for place, (interest, papers) in enumerate(reader.papers.items()):
        has_papers = place < 2 and start != "described"
        seeds = papers[-SEEDS:] if has_papers else []
        directions.append(
            Direction(
                key=interest,
                name=interest,
                statement="" if has_papers and start == "library" else interest,
                picks=tuple(Pick(paper=paper.id, kind="seed") for paper in seeds),
            )
        )
    return Profile(directions=tuple(directions))


def picks_by_day(reader: Reader, stream: Stream) -> Iterator[tuple[dt.date, dict[str, str]]]:
    """Each day's picks, with the interest that each is on."""
    for day, date in enumerate(stream.dates[:DAYS]):
        begun = list(reader.papers)[: day // DAYS_BETWEEN_INTERESTS + 1]
        picks: dict[str, str] = {}
        for interest in begun:
            today = [paper.id for paper in reader.papers[interest][:-SEEDS] if paper.date == date]
            picks |= dict.fromkeys(today[:MOST_A_DAY], interest)
        yield date, picks


def credited(profile: Profile) -> dict[str, str]:
    return {pick.paper: subject.key for subject in profile.subjects for pick in subject.picks}


def play(
    reader: Reader, start: str, stream: Stream, embeddings: Embeddings
) -> Iterator[tuple[str, bool]]:
    """Each thing that is counted, and whether it held."""
    first = profile = first_profile(reader, start)
    answered: list[set[str]] = []
    for date, picks in picks_by_day(reader, stream):
        if not picks:
            continue
        before = {subject.key: subject for subject in profile.subjects}
        profile = adapt(profile, date, [Feedback(selected=tuple(picks))], stream.papers, embeddings)
        owners = credited(profile)
        for id, interest in picks.items():
            is_right = owners.get(id) == interest
            yield "right", is_right
            yield f"right, {start}", is_right
            yield "credited to none", id not in owners
            if not has_phrase(stream.papers[id].text, interest):
                yield "right, interest not named", is_right
            if not any(interest in day for day in answered):
                yield "right, first picks", is_right
        answered.append(set(picks.values()))
        for subject in profile.directions:
            if any(subject.key in day for day in answered[-WEEK:]):
                yield "faded while picked", subject.weight < before[subject.key].weight
    for distance, papers in reader.outsiders.items():
        read = [Pick(paper=paper.id, kind="read", day=date) for paper in papers]
        for then in (first, profile):
            owners = credited(assign_picks(then, read, Affinity(stream.papers, embeddings)))
            for paper in papers:
                yield f"{distance}: credited to none", paper.id not in owners


def report(title: str, readers: Sequence[Reader], stream: Stream, embeddings: Embeddings) -> None:
    counts: dict[str, list[bool]] = defaultdict(list)
    for reader in readers:
        for start in STARTS:
            for name, held in play(reader, start, stream, embeddings):
                counts[name].append(held)
    print(title)
    for name, values in sorted(counts.items()):
        print(f"  {name:34} {sum(values) / len(values):6.1%} of {len(values):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    parser.add_argument("readers", type=Path)
    arguments = parser.parse_args()
    stream = Stream.read(arguments.days, SILENT)
    with open_default_embeddings(SILENT) as embeddings:
        for part in ("design", "test"):
            report(part, list(written_readers(part, stream)), stream, embeddings)
        report("real", [real_reader(arguments.readers, stream)], stream, embeddings)


if __name__ == "__main__":
    main()
