"""Fit the model that tells a reviewer's criticism from their praise and summary.

    python scripts/fit/criticism.py FORUMS HELD_OUT_FORUMS

Both are saved forums (CC BY 4.0) whose review form has a field for each of the three, so the
reviewers themselves have labelled every sentence.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from papertide.reports.concerns import CRITICISM_WEIGHTS, clues, criticism, points
from papertide.reports.paper_structure import spans
from papertide.sources.openreview.saved import read_forums

IS_CRITICISM = {"weaknesses": True, "strengths": False, "summary": False}
SMALLEST_WEIGHT = 0.08


def labelled(path: Path) -> Iterator[tuple[str, bool]]:
    for forum in (forum for batch in read_forums(path) for forum in batch.forums):
        for note in forum.notes:
            for field, label in IS_CRITICISM.items():
                for line in points(str(note.content.get(field, ""))):
                    yield from ((line[start:end], label) for start, end in spans(line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forums", type=Path)
    parser.add_argument("held_out", type=Path)
    arguments = parser.parse_args()
    known = dict(labelled(arguments.forums))
    vectorizer = CountVectorizer(analyzer=clues, min_df=15)
    model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=300)
    model.fit(vectorizer.fit_transform(known), list(known.values()))
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
    kept = {clue: round(one, 2) for clue, one in weights if abs(one) >= SMALLEST_WEIGHT}
    CRITICISM_WEIGHTS.write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")

    tested = [pair for pair in labelled(arguments.held_out) if pair[0] not in known]
    right = sum((criticism(sentence) > 0.5) == label for sentence, label in tested)
    print(f"{len(kept):,} weights from {len(known):,} sentences.")
    print(f"Right on {right / len(tested):.1%} of {len(tested):,} held out.")


if __name__ == "__main__":
    main()
