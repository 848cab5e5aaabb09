"""A model that reads a question and a passage together, and says how well one answers the other."""

from collections.abc import Sequence

import numpy as np

from papertide.core.errors import ServiceError
from papertide.core.progress import SILENT, Progress
from papertide.nlp.bert import Bert

_MOST_TOKENS = 160


class Reranker:
    """Like the embedder, it is absent rather than fatal if the model cannot be had."""

    def __init__(self, name: str, progress: Progress = SILENT) -> None:
        self._bert: Bert | None = Bert(name, _MOST_TOKENS, progress)
        self._progress = progress

    def scores(self, question: str, passages: Sequence[str]) -> list[float] | None:
        """Log odds, from about -11 to 11."""
        try:
            bert = self._bert
            return [_score(bert, question, text) for text in passages] if bert else None
        except (ServiceError, KeyError, ValueError) as error:
            cause = error if isinstance(error, ServiceError) else "It is no MiniLM cross-encoder."
            self._progress.notice(f"Answering without the reranker. {cause}")
            self._bert = None
            return None


def _score(bert: Bert, question: str, passage: str) -> float:
    pair = bert.tokenizer.encode(question, passage)
    opening = bert.states([pair.ids], [pair.type_ids], first=1)[0]
    return float(bert.linear("classifier", np.tanh(bert.linear("pooler.dense", opening)))[0, 0])
