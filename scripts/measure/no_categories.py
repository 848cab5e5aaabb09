"""How a journal's papers fare with readers whose picks are all on arXiv.

    PYTHONPATH=scripts/measure python scripts/measure/no_categories.py DATA [--first DAY] [--days N]

DATA holds `streams/days` and `readers`. Real papers stand in for a journal's, by losing their
categories. Each pool is ranked with the allowance for that, and without it.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from unittest.mock import patch

from bare_titles import chosen_days, with_picks
from short_lists import Player

from papertide.app.home import open_default_embeddings
from papertide.core.categories import archive_of
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper
from papertide.frontends.cli.common import print_table
from papertide.recommend.ranking import matching
from papertide.recommend.ranking.features import CandidateFeatures

ISSUE_SIZE = 40
COLUMNS = ("Lists", "Picks", "Journal", "Journal, picked", "arXiv", "arXiv, picked")
Pool = tuple[str, CandidateFeatures]


def in_journal(paper: Paper) -> Paper:
    return replace(paper, categories=(), comment="")


def mixed(day: CandidateFeatures) -> Iterator[Pool]:
    """Each half of the day is in journals once, so that every paper is judged both ways."""

    def moved(papers: Sequence[Paper], half: int) -> list[Paper]:
        return [in_journal(p) if zlib.crc32(p.id.encode()) % 2 == half else p for p in papers]

    for half in (0, 1):
        yield "Half", CandidateFeatures(moved(day.papers, half), moved(day.background, half))


def issues(day: CandidateFeatures, player: Player, picks: Collection[str]) -> Iterator[Pool]:
    """An issue of the reader's fields, which holds the day's picks, and one of other fields."""
    learned = (player.papers[pick.paper] for pick in player.profile.picks())
    fields = {archive_of(code) for paper in learned for code in paper.categories[:1]}
    rest = [paper for paper in day.papers if paper.id not in picks]
    for name, is_own in (("Own issue", True), ("Other issue", False)):
        found = [p for p in rest if fields.isdisjoint(map(archive_of, p.categories)) != is_own]
        papers = found[:: len(found) // ISSUE_SIZE + 1]
        papers += [paper for paper in day.papers if is_own and paper.id in picks]
        yield name, CandidateFeatures(list(map(in_journal, papers)), day.background)


def count(tally: Counter[str], player: Player, pool: CandidateFeatures, picks: set[str]) -> None:
    tally.update(Lists=1, Picks=sum(paper.id in picks for paper in pool.papers))
    for paper in (pool.papers[scored.row] for scored in player.listed(pool).shown):
        place = "arXiv" if paper.categories else "Journal"
        tally.update({place: 1, f"{place}, picked": paper.id in picks})


def main() -> None:
    stream, people, dates = chosen_days(__doc__, first=46, days=6)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    with open_default_embeddings(SILENT) as embeddings:
        readers = [(person, with_picks(person, stream, embeddings)) for person in people]
        for date in dates:
            day = stream.pool(date)
            halves = list(mixed(day))
            for person, player in readers:
                if date <= person.start or not (picks := set(person.picks.get(date, ()))):
                    continue
                pools = chain(halves, issues(day, player, picks))
                for (name, pool), share in product(pools, (0, matching.FIELD_SHARE)):
                    with patch.object(matching, "FIELD_SHARE", share):
                        count(tallies[f"{name}, {share}"], player, pool, picks)
    rows = {name: {column: tally[column] for column in COLUMNS} for name, tally in tallies.items()}
    print_table("Pool and allowance", rows)


if __name__ == "__main__":
    main()
