"""A language model's reading of the clauses that the tagger was not sure of.

The model sees the reader's words and nothing else, so no paper's text can steer a profile. What it
says is kept only if the reader's words bear it out.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from papertide.core.text import tidy
from papertide.nlp.llm import LanguageModel
from papertide.nlp.paper_types import paper_type_named
from papertide.recommend.commands.tagger import Intent
from papertide.recommend.commands.wishes import Scene, Wish, rule_kind
from papertide.recommend.profile.phrases import (
    is_negative,
    is_positive,
    is_subject,
    names_it,
    without_filler,
)

_INSTRUCTIONS = """\
A researcher replies to their daily list of new papers. Say what they ask for. The actions: \
more or less (of a research topic), never (show a topic again), always (show an author, \
institution or keyword), liked or disliked (one paper of the list, described by its subject). \
Copy each subject from their words. Wishes about reading reports go under reports. Small talk, \
thanks and questions ask for nothing: then leave both lists empty."""

_ACTIONS: dict[str, Intent] = {"more": "more", "less": "less", "never": "mute"}
_REPORTS: dict[str, Intent] = {
    "shorter": "short",
    "longer": "long",
    "more evidence": "more_evidence",
    "less evidence": "less_evidence",
    "more on method": "method",
    "more on results": "results",
    "more on background": "background",
    "more on limitations": "limitations",
}
_ABOUT_REPORTS = re.compile(r"\b(?:reports?|summar(?:y|ies)|write-?ups?)\b", re.IGNORECASE)
_ABOUT_ONE_PAPER = re.compile(r"\b(?:the|that|this)\b.*\b(?:one|paper|article|study)\b", re.I)
_THE_PAPER = re.compile(r"\b(?:one|paper|article|study)\b", re.IGNORECASE)
_OPPOSITES = ({"shorter", "longer"}, {"more evidence", "less evidence"})


class Paraphrase(NamedTuple):
    clause: str
    wish: Wish


class _Wish(BaseModel):
    subject: str
    action: Literal["more", "less", "never", "always", "liked", "disliked"]


class _Wishes(BaseModel):
    wishes: list[_Wish] = Field(default=[], json_schema_extra={"maxItems": 6})
    reports: list[
        Literal[
            "shorter",
            "longer",
            "more evidence",
            "less evidence",
            "more on method",
            "more on results",
            "more on background",
            "more on limitations",
        ]
    ] = Field(default=[], json_schema_extra={"maxItems": 3})


def paraphrase(model: LanguageModel, clauses: Sequence[str], scene: Scene) -> Iterator[Paraphrase]:
    reply = model.ask("feedback", _INSTRUCTIONS, "\n".join(clauses), _Wishes, max_tokens=250)
    on_reports = [clause for clause in clauses if _ABOUT_REPORTS.search(clause)]
    if on_reports and not any(pair <= set(reply.reports) for pair in _OPPOSITES):
        for preference in dict.fromkeys(reply.reports):
            yield Paraphrase(on_reports[0], Wish(_REPORTS[preference]))
    # What is said of reports never changes the interests.
    others = [clause for clause in clauses if clause not in on_reports]
    actions: dict[str, set[str]] = {}
    for each in reply.wishes:
        actions.setdefault(without_filler(tidy(each.subject)), set()).add(each.action)
    for subject, (action, *contradicting) in actions.items():
        clause = next((clause for clause in others if names_it(clause, subject)), "")
        if clause and is_subject(subject) and not contradicting:
            said = _with_its_tone(clause, clauses, actions.keys())
            if _agrees(action, said) and (wish := _wish(action, subject, clause, scene)):
                yield Paraphrase(clause, wish)


def _with_its_tone(clause: str, clauses: Sequence[str], subjects: Collection[str]) -> str:
    """In "Glaciers? Enough!" the tone is in a clause that has no subject of its own."""
    if is_positive(clause) or is_negative(clause):
        return clause
    loose = (other for other in clauses if not any(names_it(other, name) for name in subjects))
    return " ".join([clause, *loose])


def _agrees(action: str, said: str) -> bool:
    """Taking something away needs a word that says so; adding needs only the lack of one."""
    return is_negative(said) == (action in ("less", "never", "disliked"))


def _wish(action: str, subject: str, clause: str, scene: Scene) -> Wish | None:
    if action == "always":
        return Wish("follow", subject, kind=rule_kind(subject, scene.recent))
    if action in _ACTIONS:
        return Wish(_ACTIONS[action], paper_type_named(subject) or subject)
    if not _ABOUT_ONE_PAPER.search(clause):
        return None
    subject = _THE_PAPER.sub("", subject)
    places = tuple(at for at, paper in enumerate(scene.shown, 1) if names_it(paper.title, subject))
    if len(places) != 1:
        return None
    return Wish("reject" if action == "disliked" else "select", places=places)
