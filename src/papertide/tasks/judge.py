"""A language model as the judge of written answers.

Judges favour a place, often the first, so every question is asked in both orders.
"""

import json
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field, create_model

from papertide.core.errors import InputError
from papertide.nlp.llm import LanguageModel

_MOST_ANSWERS = 12
_ANSWERS_LIMIT = 12_000
"""Characters that the answers of one question share."""

_INSTRUCTIONS = """\
You compare answers to one assignment in academic writing. The JSON that you get holds the
assignment, the numbered answers, and the material that they had to go on. Prefer the answer that
does what was assigned, agrees with the material, supports its claims and reads clearly. Length and
place in the list are no merit. Give your reason in one sentence. Then give the number of the best
answer as `best`, or 0 if no answer is better than the others."""


class _Verdict(BaseModel):
    reason: str
    best: int


def require_judge(model: LanguageModel | None) -> LanguageModel:
    if model is None:
        raise InputError("The judge needs a language model. Name one in the `llm` settings.")
    return model


def pairwise_score(
    model: LanguageModel, instructions: str, material: str, answer: str, reference: str
) -> float:
    """1 if the answer wins or ties, and 0 if the reference is preferred. Orders that differ tie.

    The mean over examples is ResearchArcade's judge score. An empty answer loses unasked.
    """
    if not answer.strip():
        return 0.0
    votes = _votes(model, instructions, material, [answer, reference])
    return float(votes[0] >= votes[1])


def best_of(
    model: LanguageModel, instructions: str, material: str, answers: Sequence[str]
) -> int | None:
    """The index of the best answer, or None if the two orders name none, or different ones."""
    if not 2 <= len(answers) <= _MOST_ANSWERS:
        raise InputError(f"The judge compares 2 to {_MOST_ANSWERS} answers, not {len(answers)}.")
    votes = _votes(model, instructions, material, answers)
    return next(iter(votes)) if len(votes) == 1 else None


def _votes(
    model: LanguageModel, instructions: str, material: str, answers: Sequence[str]
) -> Counter[int]:
    """For each answer's index, in how many of the two orders it was called the best."""
    count = len(answers)
    shape = create_model("Verdict", __base__=_Verdict, best=(int, Field(ge=0, le=count)))
    shortened = [answer[: _ANSWERS_LIMIT // count] for answer in answers]
    votes: Counter[int] = Counter()
    for order in (range(count), range(count)[::-1]):
        listed = {number: shortened[index] for number, index in enumerate(order, 1)}
        case = {"assignment": instructions, "answers": listed, "material": material}
        text = json.dumps(case, ensure_ascii=False, indent=1)
        if best := model.ask("judge", _INSTRUCTIONS, text, shape, max_tokens=200).best:
            votes[order[best - 1]] += 1
    return votes
