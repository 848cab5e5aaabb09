"""What kind of edit a revision is, in the nine categories of ParaRev (Jourdan et al., 2025)."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from rapidfuzz.distance import LCSseq

from papertide.core.errors import ModelError
from papertide.core.sentences import sentences
from papertide.core.text import words
from papertide.nlp.llm import LanguageModel
from papertide.nlp.llm.grounding import numbers, root, roots

EditCategory = Literal[
    "Rewriting Light",
    "Rewriting Medium",
    "Rewriting Heavy",
    "Concision",
    "Development",
    "Content Addition",
    "Content Substitution",
    "Content Deletion",
    "Unusable",
]

MOST_EDITS_ASKED = 8
_INSTRUCTIONS = """\
An author revised a passage of a paper. Name the one category that describes the edit, or two if \
it does two distinct things.
Rewriting Light: a few words were swapped or corrected.
Rewriting Medium: some sentences were put differently, with the same meaning.
Rewriting Heavy: half of the text or more was put differently, with the same meaning.
Concision: it says the same in fewer words.
Development: it says the same with more detail or explanation.
Content Addition: it makes a point that it did not make before.
Content Substitution: a fact or point was exchanged for another.
Content Deletion: a point is no longer made.
Unusable: the texts are garbled, or are not versions of one passage."""
_LENGTH_SENT = 2_500
_WORDS_COMPARED = 5_000
_LIGHT, _HEAVY = 0.25, 0.5
"""Shares of the words that were changed."""
_SHORTER = 0.85
_TRACE = 0.4
"""A sentence of whose words the other text has less than this share has no counterpart there."""
_SECOND_PLACE = 0.25


class PassageEdit(NamedTuple):
    before: str
    after: str

    def changed(self) -> tuple[int, int]:
        """How many words went, and how many came."""
        old, new = (words(text)[:_WORDS_COMPARED] for text in self)
        kept = LCSseq.similarity(old, new)
        return len(old) - kept, len(new) - kept


class _Categories(BaseModel):
    categories: list[EditCategory] = Field(min_length=1, json_schema_extra={"maxItems": 2})


def of_revision(
    hunks: Sequence[Mapping[str, Any]],
    classify: Callable[[PassageEdit], list[EditCategory]],
    most: int | None = None,
) -> tuple[EditCategory, ...]:
    """The `most` largest edits vote, each with the number of words that it changed."""
    edits = (
        PassageEdit(str(hunk.get("original_lines") or ""), str(hunk.get("modified_lines") or ""))
        for hunk in hunks
    )
    sizes = Counter({edit: 1 + sum(edit.changed()) for edit in edits if edit.before != edit.after})
    votes: Counter[EditCategory] = Counter()
    for edit, size in sizes.most_common(most):
        votes.update(dict.fromkeys(classify(edit), size))
    best = votes.most_common(2)
    return tuple(name for name, count in best if count >= _SECOND_PLACE * best[0][1])


def by_rules(edit: PassageEdit) -> list[EditCategory]:
    """Sentences with no counterpart are content; the others show how it was reworded."""
    if not any(map(_is_prose, edit)):
        return ["Unusable"]
    if not all(map(words, edit)):
        return ["Content Addition" if words(edit.after) else "Content Deletion"]
    old, lost = _parted(edit.before, edit.after)
    new, gained = _parted(edit.after, edit.before)
    found: list[EditCategory] = []
    if (lost and gained) or (numbers(old) - numbers(new) and numbers(new) - numbers(old)):
        found.append("Content Substitution")
    elif lost or gained:
        found.append("Content Deletion" if lost else "Content Addition")
    went, came = PassageEdit(old, new).changed()
    lengths = len(words(old)), len(words(new))
    share = max(went, came) / max(*lengths, 1)
    if min(lengths) and min(lengths) < _SHORTER * max(lengths):
        found.append("Concision" if went > came else "Development")
    elif share >= _LIGHT and min(lengths):
        found.append("Rewriting Heavy" if share >= _HEAVY else "Rewriting Medium")
    elif not found or share >= _LIGHT / 2:
        found.append("Rewriting Light")
    return found


def by_model(model: LanguageModel, edit: PassageEdit) -> list[EditCategory]:
    """A category that the counts of words rule out is dropped."""
    if not all(map(words, edit)):
        return by_rules(edit)
    material = f"BEFORE: {edit.before[:_LENGTH_SENT]}\nAFTER: {edit.after[:_LENGTH_SENT]}"
    reply = model.ask("revisions", _INSTRUCTIONS, material, _Categories, max_tokens=60)
    found = [name for name in dict.fromkeys(reply.categories) if _is_possible(name, edit)][:2]
    if all(name.startswith("Rewriting") for name in found):
        del found[1:]
    if not found:
        raise ModelError(f"{model.name} called an edit {reply.categories[0]}, which it cannot be.")
    return found


def _is_possible(name: EditCategory, edit: PassageEdit) -> bool:
    went, came = edit.changed()
    share = max(went, came) / max(len(words(text)) for text in edit)
    return {
        "Rewriting Light": share < _HEAVY,
        "Rewriting Medium": bool(went and came),
        "Rewriting Heavy": bool(went and came) and share >= _LIGHT,
        "Concision": went > came,
        "Development": came > went,
        "Content Addition": came > 0,
        "Content Substitution": bool(went and came),
        "Content Deletion": went > 0,
        "Unusable": True,
    }[name]


def _is_prose(text: str) -> bool:
    found = words(text)
    return 3 * sum(word.isalpha() and len(word) > 2 for word in found) > len(found)


def _parted(text: str, other: str) -> tuple[str, bool]:
    """The sentences that have a counterpart in the other text, and whether any has none."""
    known, parts = roots(other), sentences(text)

    def is_there(sentence: str) -> bool:
        telling = [root(word) for word in words(sentence) if len(word) > 3]
        return len(telling) < 3 or sum(word in known for word in telling) >= _TRACE * len(telling)

    kept = list(filter(is_there, parts))
    return " ".join(kept), len(kept) < len(parts)
