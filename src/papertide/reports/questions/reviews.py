"""Questions on a paper's reviews, which are answered by the field of the form that they ask for."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from papertide.core.records.graph import Review
from papertide.core.records.paper import Paper
from papertide.core.text import title_key, words
from papertide.nlp.embedding import Embeddings, similarity
from papertide.reports.concerns import main_concern
from papertide.reports.questions.features import Asked, word_measures
from papertide.reports.questions.passages import PaperPassage

_OF_REVIEWS = re.compile(
    r"\b(?:reviewer|referee|rebuttal|meta-?review|area chair)\w*|\bthe reviews\b"
    r"|\b(?:it|paper|submission) (?:(?:was|get|got) )?(?:accept|reject)ed\b",
    re.IGNORECASE,
)
# A question seldom uses the name of the field, so it is compared with what the field is for.
_PURPOSES = {
    "weakness": "what did reviewers object to or criticise? concerns, weaknesses",
    "strength": "what did the reviewers like or praise? strengths",
    "question": "what questions did reviewers ask?",
    "rebuttal": "how did the authors respond to the reviews in the rebuttal?",
    "meta-review": "what did the area chair say in the meta-review? the decision",
    "decision": "was the paper accepted or rejected, and why?",
    "score": "what scores or ratings did the reviewers give?",
}
_PURPOSE_WEIGHT, _MEANING_WEIGHT, _LATER_POINT = 8, 2, 0.4
_FEWEST_WORDS = 7


def is_about_reviews(asked: Asked) -> bool:
    return bool(_OF_REVIEWS.search(asked.in_full))


def review_passages(paper: Paper, notes: Iterable[Review]) -> Iterator[PaperPassage]:
    """Each point of each note in a forum, under the name of its field, such as "Weaknesses"."""
    for note in notes:
        writer, field = f"{note.kind.capitalize()} by {note.writer or 'somebody'}", ""
        if note.raw_score:
            yield PaperPassage(
                paper, "review", note.raw_score, f"{writer}, Score", "reviews", "score"
            )
        if decision := (note.content or {}).get("decision"):
            yield PaperPassage(paper, "review", str(decision), writer, "reviews", "decision")
        # Older forms have no field for weaknesses.
        concern = title_key(main_concern(note)) if note.kind == "review" else ""
        for line in note.text.splitlines():
            if line.endswith(":"):
                # A reviewer's own subheading stays within the form's field.
                is_field = line[:-1].lower().replace(" ", "_") in (note.content or ())
                field = line[:-1] if is_field else field
            elif len(line.split()) >= _FEWEST_WORDS:
                place = f"{writer}, {field}".removesuffix(", ")
                heading = field if note.kind == "review" else note.kind
                heading = "weakness" if concern and concern in title_key(line) else heading
                yield PaperPassage(paper, "review", line, place, "reviews", heading)


def ranked_points(
    asked: Asked, points: Sequence[PaperPassage], embeddings: Embeddings
) -> tuple[list[PaperPassage], bool]:
    """Best first, and whether the forum has anything of the kind that is asked for.

    Reviewers begin with what matters most, so a later point loses a little.
    """
    question, texts = asked.in_full, [point.text for point in points]
    alike = similarity(embeddings, [question], list(_PURPOSES.values()))[0]
    is_of = np.array([[name in point.heading.lower() for name in _PURPOSES] for point in points])
    purposes = np.where(is_of, alike, alike.min()).max(axis=1)
    frame = set(words(" ".join(_PURPOSES.values())))
    subject = Asked(" ".join(word for word in words(question) if word not in frame))
    scores = _PURPOSE_WEIGHT * purposes + word_measures(subject, texts)["bm25"]
    scores += _MEANING_WEIGHT * similarity(embeddings, [subject.text or question], texts)[0]
    places = [point.place for point in points]
    scores -= _LATER_POINT * np.log1p([at - places.index(place) for at, place in enumerate(places)])
    best = [points[at] for at in np.argsort(-scores, kind="stable")]
    return best, bool(subject.terms()) or bool(is_of[:, alike.argmax()].any())
