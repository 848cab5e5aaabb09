"""Tasks on a submission as its reviewers saw it."""

from papertide.core.records.graph import Figure, Paragraph, Review, Section, Submission, Table
from papertide.tasks.builtin.revising import reviews_of
from papertide.tasks.builtin.writing import is_body
from papertide.tasks.dossier import Dossier
from papertide.tasks.task import Question, Task

_IMPORT = "Add some with `papertide graph ingest --venue VENUE` or `papertide graph import FILE`."
_PARTS = (Section, Paragraph, Figure, Table)
_NEAREST_PARAGRAPHS = 3


class AcceptancePrediction(Task):
    """Will a submission be accepted? Judged from its text alone, by earlier years."""

    name = "acceptance-prediction"
    kind = "classification"
    target = Submission
    time = "submitted"
    split = "time"
    types = _PARTS
    instructions = "Will the conference accept this paper?"
    needs = f"submissions with an abstract and a decision. {_IMPORT}"

    def targets(self, paper: Dossier) -> list[Submission]:
        return paper.all(Submission) if _has_text(paper) else []

    def is_labelled(self, target: Submission) -> bool:
        return target.outcome in ("accepted", "rejected")

    def question(self, target: Submission, paper: Dossier) -> Question:
        return Question([paper.version], target.outcome == "accepted")


class RebuttalGeneration(Task):
    """Answer a review as the authors did, given the three paragraphs nearest to it."""

    name = "rebuttal-generation"
    kind = "generation"
    target = Review
    time = "submitted"
    types = _PARTS
    instructions = "You wrote this paper. Write your response to the given review."
    needs = f"reviews with the authors' responses. {_IMPORT}"

    def targets(self, paper: Dossier) -> list[Review]:
        return [review for review in reviews_of(paper) if _response(review, paper)]

    def question(self, target: Review, paper: Dossier) -> Question:
        body = list(filter(is_body, paper.all(Paragraph))) or paper.all(Paragraph)
        places = self.aids.nearest(target.text, [row.text for row in body], _NEAREST_PARAGRAPHS)
        near = [paper.version, *(body[place] for place in places)]
        return Question([target], _response(target, paper), near=near, hide=paper.all(Paragraph))


class ReviewGeneration(Task):
    """Write a review of a submission."""

    name = "review-generation"
    kind = "generation"
    target = Review
    time = "submitted"
    types = _PARTS
    instructions = "Review this paper: say what it does, its strengths and its weaknesses."
    needs = f"submissions with their reviews. {_IMPORT}"

    def targets(self, paper: Dossier) -> list[Review]:
        reviews = reviews_of(paper)
        return reviews if reviews and _has_text(paper) else []

    def question(self, target: Review, paper: Dossier) -> Question:
        return Question([paper.version], target.text)


def _response(review: Review, paper: Dossier) -> str:
    """The authors' notes that answer it, oldest first: a long answer is posted in parts."""
    notes = [n for n in paper.all(Review) if n.kind == "rebuttal" and n.parent_id == review.id]
    return "\n\n".join(note.text for note in sorted(notes, key=lambda n: str(n.time))).strip()


def _has_text(paper: Dossier) -> bool:
    return bool(paper.version.abstract) or bool(paper.all(Paragraph))
