"""Measure the names of directions: `python scripts/measure/names.py KEYPHRASES [--split train]`.

Eight papers that share an author keyword of two or more words start a profile. The name of its
first direction is compared with the keyword, word by word, in any case or number.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev

from measuring import json_lines

from papertide import Paper
from papertide.app.home import open_default_embeddings
from papertide.core.progress import SILENT
from papertide.core.text import words
from papertide.nlp.embedding import Embeddings
from papertide.nlp.terms import stem
from papertide.recommend.profile.coldstart import StartSource, cold_start

SIZE = 8
MOST_GROUPS = 3
"""Of one keyword. They share no paper."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keyphrases", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--list", action="store_true", help="print each keyword and its name")
    given = parser.parse_args()
    known = list(groups(given.keyphrases / f"{given.split}.jsonl.gz"))
    with open_default_embeddings(SILENT) as model:
        for label, embeddings in (("with the embedder", model), ("words alone", Embeddings())):
            scores, counts = defaultdict(list), []
            for keyword, papers in known:
                directions = cold_start([StartSource("", papers=papers)], embeddings).directions
                scores[keyword].append(word_f1(directions[0].name, keyword))
                counts.append(len(directions))
                if given.list:
                    print(f"  {keyword}: {'; '.join(one.name for one in directions)}")
            means = list(map(fmean, scores.values()))
            print(
                f"{label}: word F1 {fmean(means):.3f} ± {stdev(means) / len(means) ** 0.5:.3f} "
                f"over {len(means)} keywords in {len(known)} groups; {fmean(counts):.2f} directions"
            )


def groups(path: Path) -> Iterator[tuple[str, list[Paper]]]:
    having = defaultdict(list)
    for row in json_lines(path):
        for keyword in {keyword.lower() for keyword in row["keywords"] if " " in keyword}:
            having[keyword].append(Paper(row["id"], row["title"], row["abstract"]))
    for keyword, papers in sorted(having.items()):
        random.Random(keyword).shuffle(papers)
        for number in range(min(len(papers) // SIZE, MOST_GROUPS)):
            yield keyword, papers[number * SIZE : (number + 1) * SIZE]


def word_f1(name: str, keyword: str) -> float:
    ours, theirs = (set(map(stem, words(phrase))) for phrase in (name, keyword))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


if __name__ == "__main__":
    main()
