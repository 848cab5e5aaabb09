"""Predict a review's score from its words. It shows `question` and `near`.

papertide graph import forums.jsonl.gz
papertide task run review-score --file examples/review_score.py
"""

from papertide.graph import Review
from papertide.tasks import Question, Task


class ReviewScore(Task):
    """What score, from 0 to 1, did the writer of a review give?"""

    name = "review-score"
    kind = "regression"
    target = Review
    time = "submitted"
    hops = 1
    types = ()  # The walk adds nothing, so an example holds only what the question names.

    def targets(self, paper):
        # A forum's notes are all `Review` rows: responses and decisions too.
        return [note for note in paper.all(Review) if note.kind == "review"]

    def question(self, target, paper):
        # The query is what is asked about. A model sees a row's text, and none of its other fields.
        # `near` adds a node one hop from the query. A label of None leaves the review out.
        return Question(query=[target], label=target.normalised_score, near=[paper.version])
