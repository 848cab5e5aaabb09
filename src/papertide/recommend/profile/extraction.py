"""A language model's reading of a description, held to the words of the description."""

import re
from dataclasses import replace

from pydantic import BaseModel, Field

from papertide.core.errors import ModelError
from papertide.core.text import tidy
from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.llm.model import LanguageModel
from papertide.nlp.phrases import mentions, runs
from papertide.nlp.traits import paper_type_named
from papertide.recommend.profile.description import Description
from papertide.recommend.profile.llm_checks import is_negative, is_subject, names_it, sentences
from papertide.recommend.profile.topics import Topic, bare

_INSTRUCTIONS = """\
A researcher describes themselves. List the research subjects that they want new papers on, one \
entry for each separate subject. Use their own words, and keep a technical term of several words \
whole. Jobs, places, hobbies and past work are not subjects. Put what they do not want, or no \
longer work on, under unwanted and nowhere else. Leave a list empty rather than guess."""
_LONGEST_PLAIN_NAME = 4


class _Subject(BaseModel):
    name: str = Field(description="A noun phrase of up to six words.")
    details: list[str] = Field(
        default=[], description="Their terms that narrow it.", json_schema_extra={"maxItems": 4}
    )


class _Interests(BaseModel):
    subjects: list[_Subject] = Field(json_schema_extra={"maxItems": 10})
    unwanted: list[str] = Field(default=[], json_schema_extra={"maxItems": 6})


def extract(model: LanguageModel, text: str, by_rules: Description) -> Description:
    """The model names the directions. What the rules found to be unwanted stays so."""
    reply = model.ask("directions", _INSTRUCTIONS, text, _Interests, max_tokens=400)
    parts = sentences(text)

    def said_in(name: str) -> list[str]:
        return [part for part in parts if names_it(part, name)] if is_subject(name) else []

    directions: dict[str, Topic] = {}
    for subject in reply.subjects:
        name = _cleaned(subject.name)
        if said_in(name) and not _among(name, [*by_rules.muted, *by_rules.secondary]):
            details = [
                each
                for each in dict.fromkeys(map(_cleaned, subject.details))
                if said_in(each) and not _among(each, by_rules.muted) and not mentions(name, each)
            ]
            statement = ": ".join(filter(None, [name, ", ".join(details)]))
            directions.setdefault(name, Topic(name, statement))
    if not directions or 2 * len(directions) < len(reply.subjects):
        raise ModelError(f"The subjects that {model.name} named are not those of the text.")
    wanted = [topic.statement for topic in directions.values()]
    muted = [
        name
        for name in map(_cleaned, reply.unwanted)
        if any(map(is_negative, said_in(name))) and not _among(name, [*wanted, *by_rules.muted])
    ]
    covered = roots(" ".join([*wanted, *muted]))
    overlooked = [topic for topic in by_rules.directions if _is_overlooked(topic.name, covered)]
    return replace(
        by_rules, directions=[*directions.values(), *overlooked], muted=[*by_rules.muted, *muted]
    )


def _cleaned(name: str) -> str:
    name = bare(re.sub(r"(?<=\w)_(?=\w)", " ", tidy(name)))
    return "" if paper_type_named(name) else name  # The rules make a preference of "surveys".


def _among(name: str, others: list[str]) -> bool:
    return any(mentions(name, other) or mentions(other, name) for other in others)


def _is_overlooked(name: str, covered: set[str]) -> bool:
    """A short, plain phrase is hardly the rules' mistake, so a model may not drop it."""
    telling = [root(word) for run in runs(name) for word in run]
    is_plain = is_subject(name) and len(name.split()) <= _LONGEST_PLAIN_NAME
    return is_plain and 2 * sum(word in covered for word in telling) <= len(telling)
