"""Tasks on the step from one version to the next."""

from dataclasses import replace

from papertide.core.records.graph import Change, Paragraph, Review, Revision
from papertide.tasks.dossier import Dossier
from papertide.tasks.task import Question, Task

_NEEDS = (
    "two versions of a text. Add some with `papertide graph ingest --venue VENUE`, "
    "`graph ingest ARXIV_ID --all-versions`, or `graph import FILE` with `before` and `after`."
)
_REVISED = ("changed", "removed", "split", "merged")
_MOST_ALIKE = 0.95
"""Above it, a change is a word or a cross-reference."""
_FEWEST_WORDS = 10
_SUMMARY_LENGTH = 600


def reviews_of(paper: Dossier) -> list[Review]:
    return [note for note in paper.all(Review) if note.kind == "review" and note.text]


class RevisionRetrieval(Task):
    """Which paragraphs will the authors change, given the reviews?"""

    name = "revision-retrieval"
    kind = "ranking"
    target = Revision
    time = "before-revision"
    hops = 1
    metrics = ("f1@5", "precision@5", "recall@5", "mrr")
    instructions = "Choose the candidate paragraphs that the authors will change after the reviews."
    needs = _NEEDS

    def targets(self, paper: Dossier) -> list[Revision]:
        return paper.all(Revision) if len(_prose(paper)) > 1 and _revised(paper) else []

    def question(self, target: Revision, paper: Dossier) -> Question:
        return Question(reviews_of(paper), _revised(paper), _prose(paper))


class RevisionGeneration(Task):
    """Revise a paragraph as its authors did, given the reviews in short."""

    name = "revision-generation"
    kind = "generation"
    target = Change
    time = "before-revision"
    hops = 1
    per_paper = 10
    instructions = "Revise the given paragraph to answer the reviews. Write only the new paragraph."
    needs = _NEEDS

    def targets(self, paper: Dossier) -> list[Change]:
        return [
            change
            for change in paper.all(Change)
            if change.kind == "changed" and change.similarity <= _MOST_ALIKE
            if (old := paper.get(Paragraph, change.before_id)) and old.kind == "prose"
            if len(old.text.split()) >= _FEWEST_WORDS and paper.revised(change)
        ]

    def question(self, target: Change, paper: Dossier) -> Question:
        old, new = paper.get(Paragraph, target.before_id), paper.revised(target)
        assert old and new
        summaries = [
            replace(review, text=self.aids.summary(review.text, old.text, _SUMMARY_LENGTH))
            for review in reviews_of(paper)
        ]
        return Question([old], new.text, near=summaries)


def _prose(paper: Dossier) -> list[Paragraph]:
    return [row for row in paper.all(Paragraph) if row.kind == "prose"]


def _revised(paper: Dossier) -> list[Paragraph]:
    ids = {change.before_id for change in paper.all(Change) if change.kind in _REVISED}
    return [row for row in _prose(paper) if row.id in ids]
