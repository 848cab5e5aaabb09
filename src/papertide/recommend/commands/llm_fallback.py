"""A language model turns the clauses that the rules could not read into ones that they can.

The model sees the reader's words and nothing else, so no paper's text can steer a profile.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.nlp.llm.model import LanguageModel
from papertide.recommend.commands.parse import Paraphrase
from papertide.recommend.profile.llm_checks import is_negative, is_positive, is_subject, names_it
from papertide.recommend.profile.topics import bare

_INSTRUCTIONS = """\
A researcher replies to their daily list of new papers. Say what they ask for. The actions: \
more or less (of a research topic), never (show a topic again), always (show an author, \
institution or keyword), liked or disliked (one paper of the list, described by its subject). \
Copy each subject from their words. Wishes about reading reports go under reports. Small talk, \
thanks and questions ask for nothing: then leave both lists empty."""

_COMMANDS = {"more": "more on", "less": "less", "never": "mute", "always": "always show"}
_ABOUT_REPORTS = re.compile(r"\b(?:reports?|summar(?:y|ies)|write-?ups?)\b", re.IGNORECASE)
_ABOUT_ONE_PAPER = re.compile(r"\b(?:the|that|this)\b.*\b(?:one|paper|article|study)\b", re.I)
_THE_PAPER = re.compile(r"\b(?:one|paper|article|study)\b", re.IGNORECASE)
_OPPOSITES = ({"shorter", "longer"}, {"more evidence", "less evidence"})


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


def paraphrase(
    model: LanguageModel, clauses: Sequence[str], shown: Sequence[Paper]
) -> Iterator[Paraphrase]:
    reply = model.ask("feedback", _INSTRUCTIONS, "\n".join(clauses), _Wishes, max_tokens=250)
    on_reports = [clause for clause in clauses if _ABOUT_REPORTS.search(clause)]
    if on_reports and not any(pair <= set(reply.reports) for pair in _OPPOSITES):
        yield from (Paraphrase(on_reports[0], each) for each in dict.fromkeys(reply.reports))
    actions: dict[str, set[str]] = {}
    for wish in reply.wishes:
        actions.setdefault(bare(tidy(wish.subject)), set()).add(wish.action)
    for subject, (action, *contradicting) in actions.items():
        # What is said of reports never changes the interests.
        clause = next((c for c in clauses if c not in on_reports and names_it(c, subject)), "")
        if clause and is_subject(subject) and not contradicting:
            said = _with_its_tone(clause, clauses, actions.keys())
            if _agrees(action, said) and (command := _command(action, subject, clause, shown)):
                yield Paraphrase(clause, command)


def _with_its_tone(clause: str, clauses: Sequence[str], subjects: Collection[str]) -> str:
    """In "Glaciers? Enough!" the tone is in a clause that has no subject of its own."""
    if is_positive(clause) or is_negative(clause):
        return clause
    loose = (each for each in clauses if not any(names_it(each, name) for name in subjects))
    return " ".join([clause, *loose])


def _agrees(action: str, said: str) -> bool:
    """Taking something away needs a word that says so; adding needs only the lack of one."""
    return is_negative(said) == (action in ("less", "never", "disliked"))


def _command(action: str, subject: str, clause: str, shown: Sequence[Paper]) -> str:
    if action in _COMMANDS:
        return f"{_COMMANDS[action]} {subject}"
    if not _ABOUT_ONE_PAPER.search(clause):
        return ""
    subject = _THE_PAPER.sub("", subject)
    numbers = [n for n, paper in enumerate(shown, 1) if names_it(paper.title, subject)]
    return f"{'not ' * (action == 'disliked')}{numbers[0]}" if len(numbers) == 1 else ""
