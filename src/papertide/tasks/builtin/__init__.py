"""The ten tasks of ResearchArcade."""

from papertide.tasks.builtin import reviewing, revising, writing
from papertide.tasks.task import Task

TASKS: tuple[type[Task], ...] = (
    writing.CitationPrediction,
    writing.ParagraphGeneration,
    revising.RevisionRetrieval,
    revising.RevisionGeneration,
    reviewing.AcceptancePrediction,
    reviewing.RebuttalGeneration,
    writing.IdeaGeneration,
    writing.ExperimentPlanning,
    writing.AbstractWriting,
    reviewing.ReviewGeneration,
)
