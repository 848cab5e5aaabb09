"""Tasks on the academic graph, and the models that run on them."""

from papertide.tasks.example import MASK, Edge, Example, Node
from papertide.tasks.experiment import Experiment
from papertide.tasks.model import Context, Model
from papertide.tasks.pool import Pool
from papertide.tasks.snapshot import PaperSnapshot, Venue
from papertide.tasks.task import Question, Task

Dossier = PaperSnapshot  # A released name.

__all__ = [
    "MASK",
    "Context",
    "Dossier",
    "Edge",
    "Example",
    "Experiment",
    "Model",
    "Node",
    "PaperSnapshot",
    "Pool",
    "Question",
    "Task",
    "Venue",
]
