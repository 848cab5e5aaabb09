"""What the models of `sentence_models` see of a sentence: its wording, and its place in a paper.

Nothing here depends on where paragraphs break, which a PDF often leaves in doubt.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from papertide.core.text import FORMULA, words
from papertide.nlp.terms import runs, stemmed
from papertide.reports.paper_structure import PaperSentence

JOBS = ("background", "gap", "aim", "method", "result", "limitation", "aside")
"""What a sentence can be doing. An aside points elsewhere, fixes notation or makes plans."""

Features = dict[str, float]
Numbers = NDArray[np.float64]
WordVector = dict[str, float]

_CITATION = re.compile(r"\[[\d?][\d?,–\s-]*\]|\([^()]*\b(?:19|20)\d\d[a-z]? ?\)")
_QUANTITY = re.compile(r"\d\.\d|\d\d|\\pm|\\%")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|[%?:]")
_CONCESSION = re.compile(r"limitation|caveat|weakness|shortcoming", re.IGNORECASE)
_OWN_WORK = [JOBS.index(job) for job in ("aim", "method", "result")]
_USUAL_CLUES = 45


def wording(text: str) -> Features:
    """Its words and their pairs, scaled so that a long sentence is no surer than a short one.

    The first words, and those after "we", count apart, since they tell most. A formula is left
    out unless it holds a number, because few of the labelled sentences have any.
    """
    text = FORMULA.sub(lambda one: " 0.0 " if _QUANTITY.search(one[0]) else " ", text)
    said = [
        ("0.0" if "." in token else "0") if token[0].isdigit() else token
        for token in _TOKEN.findall(_CITATION.sub(" CITE ", text).lower())
    ]
    clues = {*said, *(f"{first} {second}" for first, second in pairwise(["^", *said, "$"]))}
    features = dict.fromkeys(sorted(clues), (_USUAL_CLUES / (len(clues) + 10)) ** 0.5)
    start = 3 if said[:2] == ["in", "this"] else 0
    features |= {f"^^ {word}": 1.0 for word in said[start : start + 4]}
    own = next((at for at, word in enumerate(said) if word in ("we", "our")), None)
    if own is None:
        return features | {"(impersonal)": 1.0}
    features.pop("cite", None)  # Whoever is cited, the sentence is about the authors.
    return features | {f"we> {word}": 1.5 for word in said[own + 1 : own + 3]}


def opening(text: str) -> Features:
    """Its first words, which tie it to the sentence before if anything does."""
    said = words(FORMULA.sub("x", text))[:8]
    starts = (f"^ {' '.join(said[:length])}" for length in (1, 2, 3))
    return dict.fromkeys([*said, *starts], 1.0)


def word_vectors(texts: Sequence[str]) -> list[WordVector]:
    """TF-IDF within the paper, damped because its subject is in many of its sentences."""
    bags = [dict.fromkeys(stems(text)) for text in texts]
    holding = Counter(word for bag in bags for word in bag)
    rarity = {word: math.log(1 + len(bags) / count) ** 0.5 for word, count in holding.items()}
    return [_unit({word: rarity[word] for word in bag}) for bag in bags]


def stems(text: str) -> list[str]:
    return [stemmed(word) for run in runs(text) for word in run if len(word) > 1]


def cosine(short: WordVector, other: WordVector) -> float:
    return sum(weight * other.get(word, 0) for word, weight in short.items())


def in_paper(
    sentences: Sequence[PaperSentence],
    jobs: Numbers,
    vectors: Sequence[WordVector],
    title: WordVector,
) -> list[Features]:
    """`jobs` has a row of chances for each sentence, and `vectors` has its words."""
    rows = [
        place | subject | concession
        for place, subject, concession in zip(
            _places(sentences, jobs),
            _subjects(sentences, jobs, vectors, title),
            _concessions(sentences),
            strict=True,
        )
    ]
    for row, sentence, chances in zip(rows, sentences, jobs.tolist(), strict=True):
        row[f"length {min(len(sentence.text.split()) // 8, 6)}"] = 1
        for job, chance in zip(JOBS, chances, strict=True):
            row[f"is {job}"] = row[f"is {job} in {sentence.role}"] = 2 * chance
            row[f"log {job}"] = math.log(chance + 0.005) / 2 + 1
    return rows


def _places(sentences: Sequence[PaperSentence], jobs: Numbers) -> Iterator[Features]:
    """Where each stands in its part of the paper, and what the sentences around it do."""
    for role, run in groupby(range(len(sentences)), lambda at: sentences[at].role):
        places, turned = list(run), 0.0
        chances = jobs[places].tolist()
        # Where the authors turn from the state of the field to their own work.
        own = jobs[places][:, _OWN_WORK].sum(axis=1) - 0.5
        turn = int(np.argmin([0, *own.cumsum()]))
        best = jobs[places].max(axis=0).tolist()
        for number, at in enumerate(places):
            row = {
                f"in {role}": 1.0,
                f"{role} from start {min(number, 3)}": 1.0,
                f"{role} from end {min(len(places) - 1 - number, 2)}": 1.0,
                f"{role} fifth {5 * number // len(places)}": 1.0,
                f"{role} size": math.log(len(places)) - 2,
                f"{role} after own work": turned,
                f"{role} from turn {max(-4, min(number - turn, 2))}": 1.0,
                f"paper fifth {5 * at // len(sentences)}": 1.0,
            }
            row |= {f"near best {job}": chances[number][n] / best[n] for n, job in enumerate(JOBS)}
            for side, other in (("before", number - 1), ("after", number + 1)):
                if 0 <= other < len(places):
                    row |= {f"{side} {job}": chances[other][n] for n, job in enumerate(JOBS)}
            yield row
            turned = max(turned, sum(chances[number][job] for job in _OWN_WORK))


def _subjects(
    sentences: Sequence[PaperSentence],
    jobs: Numbers,
    vectors: Sequence[WordVector],
    title: WordVector,
) -> Iterator[Features]:
    """What each shares with the title, and with what the abstract and the conclusion say."""
    whole = _unit(_total(vectors, [1.0] * len(vectors)))
    told = {}
    for role in ("abstract", "conclusion"):
        places = [at for at, sentence in enumerate(sentences) if sentence.role == role]
        for name, columns in (("problem", [0, 1]), ("work", [2, 3]), ("result", [4])):
            shares = jobs[places][:, columns].sum(axis=1).tolist()
            told[role, name] = _unit(_total([vectors[at] for at in places], shares))
    for sentence, vector in zip(sentences, vectors, strict=True):
        yield {
            **({"like title": 4 * cosine(vector, title)} if title else {"no title": 1.0}),
            "like paper": 4 * cosine(vector, whole),
            **{
                f"like {name} of {role}": 4 * cosine(vector, other)
                for (role, name), other in told.items()
                if role != sentence.role
            },
        }


def _concessions(sentences: Sequence[PaperSentence]) -> Iterator[Features]:
    """Authors announce their limitations once, and then list them in any words."""
    last = None
    for at, sentence in enumerate(sentences):
        if at and sentence.heading != sentences[at - 1].heading:
            last = at - 1 if _CONCESSION.search(sentence.heading) else None
        row = {} if last is None else {f"since concession {min((at - last).bit_length(), 5)}": 1.0}
        if _CONCESSION.search(sentence.text):
            # A short one only announces.
            row[f"concession of length {min(len(sentence.text.split()) // 5, 3)}"], last = 1.0, at
        yield row | {f"heading {word}": 0.5 for word in words(sentence.heading)}


def _total(vectors: Sequence[WordVector], shares: Sequence[float]) -> WordVector:
    total: WordVector = {}
    for vector, share in zip(vectors, shares, strict=True):
        for word, weight in vector.items():
            total[word] = total.get(word, 0) + share * weight
    return total


def _unit(vector: WordVector) -> WordVector:
    length = math.hypot(*vector.values()) or 1
    return {word: weight / length for word, weight in vector.items()}
