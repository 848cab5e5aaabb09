"""Tasks on the academic graph, and the models that run on them."""

from papertide.tasks.example import MASK, Edge, Example, Node
from papertide.tasks.model import Context, Model

__all__ = ["MASK", "Context", "Edge", "Example", "Model", "Node"]
