"""Fit the weights of `papertide.reports.data_sentence`, and score them on other papers.

    python scripts/fit/data_sentence.py qasper/train.jsonl.gz qasper/dev.jsonl.gz DAYS

In QASPER, a sentence names the data if it holds people's answer to a question such as "Which
dataset is used?". The model-written sentences of `data_sentences.txt` speak for other fields,
and the abstracts of mathematics and theoretical physics in DAYS for papers that have no data.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from papertide.bench.question_sets import QuestionedPaper, read_questions
from papertide.core.sentences import sentences
from papertide.reports.data_sentence import WEIGHTS, data_sentence, features
from papertide.reports.paper_structure import PaperSentence, sentences_of
from papertide.reports.sentence_features import Features
from papertide.sources.listings import read_listing

ASKS_FOR_DATA = re.compile(
    r"(?i)^(?:\w+ )?(?:what|which)(?: \w+){0,3} (?:data ?sets?|corpus|corpora)\b"
)
MARK = re.compile(r"(?:bib|tab|fig|sec)ref|form\b|cite")
"""QASPER's stand-ins for citations and formulas, which would tell its sentences from the others."""
OTHERS_PER_PAPER, WRITTEN_WEIGHT, FEWEST_USES = 150, 6.0, 4
THEORY, THEORY_ABSTRACTS = ("math.", "hep-th", "gr-qc", "math-ph"), 1_500
THRESHOLD = -2.6
"""The log odds from which a sentence is shown."""

Example = tuple[Features, bool, float]


def answers_of(paper: QuestionedPaper) -> list[str]:
    asked = (question for question in paper.questions if ASKS_FOR_DATA.match(question.text))
    return [span for question in asked for span in question.spans]


def holds(sentence: PaperSentence, answers: list[str]) -> bool:
    return any(answer in sentence.text for answer in answers)


def from_qasper(papers: list[QuestionedPaper]) -> Iterator[Example]:
    """A sentence that has the answer outside the marked paragraphs may be either."""
    chance = random.Random(0)
    for paper in filter(answers_of, papers):
        answers = answers_of(paper)
        marked = {
            place
            for question in paper.questions
            if ASKS_FOR_DATA.match(question.text)
            for place in question.paragraphs
        }
        own = sentences_of(paper.document)
        named = [one for one in own if one.paragraph in marked and holds(one, answers)]
        yield from ((features(one), True, 2 / len(named)) for one in named)
        others = [one for one in own if one.paragraph not in marked and not holds(one, answers)]
        sample = chance.sample(others, min(OTHERS_PER_PAPER, len(others)))
        yield from ((features(one), False, 1.0) for one in sample)


def from_theory(days: Path) -> Iterator[Example]:
    batches = (batch for file in sorted(days.iterdir()) for batch in read_listing(file))
    listed = (paper for batch in batches for paper in batch.new)
    theory = (
        paper for paper in listed if all(code.startswith(THEORY) for code in paper.categories)
    )
    for paper in islice(theory, THEORY_ABSTRACTS):
        yield from ((placeless(text), False, 1.0) for text in sentences(paper.abstract))


def placeless(text: str) -> Features:
    found = features(PaperSentence(text, 0, 0, 1, "body"))
    del found["in body"]
    return found


def written() -> Iterator[Example]:
    is_data = False
    for line in Path(__file__).with_name("data_sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            is_data = line == "[data]"
        elif line and not line.startswith("#"):
            yield placeless(line), is_data, WRITTEN_WEIGHT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("days", type=Path)
    options = parser.parse_args()
    examples = [*from_qasper(read_questions(options.train)), *from_theory(options.days), *written()]
    rows, labels, shares = zip(*examples, strict=True)
    uses = Counter[str]()
    for row, share in zip(rows, shares, strict=True):
        uses.update(dict.fromkeys(row, max(round(share), 1)))
    kept = {name for name, count in uses.items() if count >= FEWEST_USES and not MARK.search(name)}
    table = DictVectorizer()
    matrix = table.fit_transform(
        {name: value for name, value in row.items() if name in kept} for row in rows
    )
    found = LogisticRegression(C=0.2, max_iter=300).fit(matrix, labels, shares)
    weights = dict(zip(table.feature_names_, found.coef_[0].tolist(), strict=True))
    weights["(always)"] += found.intercept_[0] - THRESHOLD
    rounded = {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= 0.02}
    WEIGHTS.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", encoding="utf-8")

    papers = list(filter(answers_of, read_questions(options.dev)))
    chosen = [(data_sentence(paper.document), answers_of(paper)) for paper in papers]
    right = sum(bool(one and holds(one, answers)) for one, answers in chosen)
    shown = sum(one is not None for one, _ in chosen)
    print(f"Of {len(papers)} papers, {shown} get a sentence, and {right} one with people's answer.")


if __name__ == "__main__":
    main()
