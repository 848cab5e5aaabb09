"""Two tasks and a model of your own.

papertide task run figure-insertion --file examples/insertion.py --model overlap
"""

from papertide.graph import ParagraphFigure, ParagraphTable
from papertide.tasks import Model, Task


class FigureInsertion(Task):
    """Which of the paper's figures does a paragraph refer to?"""

    name = "figure-insertion"
    kind = "ranking"
    target = ParagraphFigure
    hops = 1
    metrics = ("mrr", "accuracy")
    instructions = "Choose the candidate that the given paragraph refers to at [MASK]."


class TableInsertion(FigureInsertion):
    """Which of the paper's tables does a paragraph refer to?"""

    name = "table-insertion"
    target = ParagraphTable


class Overlap(Model):
    """Ranks by the share of a candidate's words that the paragraph has too."""

    name = "overlap"
    kinds = ("ranking",)

    def predict(self, examples):
        for example in examples:
            asked = set(example.query_text.lower().split())
            bags = [set(text.lower().split()) for text in example.candidate_texts]
            yield [len(asked & bag) / (1 + len(bag)) for bag in bags]
