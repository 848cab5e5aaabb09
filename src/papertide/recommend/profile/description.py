"""Reading a researcher's own description of their work, by a tagger and by a language model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from pydantic import BaseModel, Field

from papertide.core.errors import ModelError
from papertide.core.progress import SILENT, Progress
from papertide.core.sentences import expand_contractions
from papertide.core.text import tidy
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.llm import LanguageModel
from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.paper_types import paper_type_named
from papertide.nlp.tagger import tag_english
from papertide.nlp.terms import has_phrase, runs, stemmed
from papertide.nlp.vocabulary import all_topics
from papertide.recommend.profile.parts import Part, Related, never_related, parts_of
from papertide.recommend.profile.phrases import (
    is_negative,
    is_subject,
    names_it,
    statements,
    without_filler,
)

_RELATED = 0.3
_SAME_ROOT, _FAME_WEIGHT = 4, 0.02
_PROFESSIONS = {
    "physicist": "physics",
    "chemist": "chemistry",
    "scientist": "science",
    "theorist": "theory",
    "geneticist": "genetics",
    "economist": "economics",
    "logist": "logy",
    "ician": "ics",
    "nomer": "nomy",
    "grapher": "graphy",
    "engineer": "engineering",
}
"""The ending of a profession, and that of its discipline."""

# For the language model.
_INSTRUCTIONS = """\
A researcher describes themselves. List the research subjects that they want new papers on, one \
entry for each separate subject. Use their own words, and keep a technical term of several words \
whole. Jobs, places, hobbies and past work are not subjects. Put what they do not want, or no \
longer work on, under unwanted and nowhere else. Leave a list empty rather than guess."""
_LONGEST_PLAIN_NAME = 4


@dataclass(frozen=True, slots=True)
class StatedTopic:
    name: str
    statement: str
    """The name with whatever detail the reader added."""
    is_clause: bool = False
    """The reader said it as "how glaciers move", so it has no proper name yet."""


@dataclass(slots=True)
class StatedInterests:
    directions: list[StatedTopic] = field(default_factory=list)
    secondary: list[str] = field(default_factory=list)
    muted: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    applications: list[str] = field(default_factory=list)
    institutions: list[str] = field(default_factory=list)
    paper_types: dict[str, float] = field(default_factory=dict)
    fields: list[str] = field(default_factory=list)
    """The reader's disciplines. They are too broad to rank by, but say what to fetch."""


class _Subject(BaseModel):
    name: str = Field(description="A noun phrase of up to six words.")
    details: list[str] = Field(
        default=[], description="Their terms that narrow it.", json_schema_extra={"maxItems": 4}
    )


class _Interests(BaseModel):
    subjects: list[_Subject] = Field(json_schema_extra={"maxItems": 10})
    unwanted: list[str] = Field(default=[], json_schema_extra={"maxItems": 6})


def read_english(
    text: str,
    origin: str,
    embeddings: Embeddings,
    model: LanguageModel | None = None,
    progress: Progress = SILENT,
) -> StatedInterests:
    """With the help of whichever models there are. A notice calls the text `origin`."""

    def related(first: str, second: str) -> bool:
        return bool(similarity(embeddings, [first], [second])[0, 0] >= _RELATED)

    found = read_description(text, related)
    try:
        return extract(model, text, found) if model and text.strip() else found
    except ModelError as error:
        progress.notice(f"Read {origin} without the language model. {error}")
        return found


def read_description(text: str, related: Related = never_related) -> StatedInterests:
    """Read an English one by the tagger alone."""
    text = expand_contractions(text)
    return interests_in(parts_of(text, tag_english(text), related))


def interests_in(parts: Iterable[Part]) -> StatedInterests:
    found = StatedInterests()
    lists = {
        "unwanted": found.muted,
        "side": found.secondary,
        "method": found.methods,
        "application": found.applications,
        "place": found.institutions,
        "field": found.fields,
    }
    general: int | None = None  # The direction that details are added to.
    for kind, text in parts:
        if paper_type := kind != "detail" and paper_type_named(text):
            found.paper_types[paper_type] = -1.0 if kind == "unwanted" else 1.0
        elif not any(runs(text)):
            continue
        elif kind in ("topic", "question") or (kind in ("narrower", "detail") and general is None):
            general = len(found.directions) if kind in ("topic", "question") else None
            found.directions.append(_topic(text, is_clause=kind == "question"))
        else:
            lists.get(kind, []).append(_discipline(text) if kind == "field" else text)
            if kind in ("field", "unwanted", "side"):
                general = None
            elif kind != "place" and general is not None:
                found.directions[general] = _detailed(found.directions[general], text)
                # One word is too vague by itself, unless nothing else names the subject.
                if kind == "narrower" and (" " in text or found.directions[general].is_clause):
                    found.directions.append(_topic(text))
    if not found.directions:  # "I am a glaciologist" is little, but it is something.
        named = found.secondary + found.methods + found.applications or found.fields
        found.directions, found.secondary = list(map(_topic, named)), []
    return found


def with_real_names(found: StatedInterests, embeddings: Embeddings) -> StatedInterests:
    """Name "how galaxies formed" as papers do. Its statement, which is ranked by, stays."""
    named = [
        replace(topic, name=_real_name(topic.name, embeddings)) if topic.is_clause else topic
        for topic in found.directions
    ]
    return replace(found, directions=named)


def _real_name(clause: str, embeddings: Embeddings) -> str:
    """Of the topics that can be made of its words, a common one that means nearly the same."""

    def beginnings(text: str) -> set[str]:
        return {word[:_SAME_ROOT] for word in stemmed(text).split()}

    said = beginnings(clause)
    papers = {
        topic.name: topic.papers
        for topic in all_topics()
        if beginnings(topic.name) <= said and (" " in topic.name or has_phrase(clause, topic.name))
    }
    # A run of telling words in a clause ends in a plural, or else most likely in its verb.
    nouns = (run if run[-1].endswith("s") else run[:-1] for run in runs(clause))
    papers = {" ".join(run): 0 for run in nouns if len(run) > 1} | papers
    papers = papers or {" ".join(run): 0 for run in runs(clause)}
    if not papers:
        return clause
    alike = similarity(embeddings, [clause], list(papers))[0]
    return list(papers)[int(np.argmax(alike + _FAME_WEIGHT * np.log1p(list(papers.values()))))]


def _topic(text: str, *, is_clause: bool = False) -> StatedTopic:
    return StatedTopic(re.sub(r"\s*\(.*\)$", "", text) or text, text, is_clause)


def _detailed(topic: StatedTopic, detail: str) -> StatedTopic:
    joint = "," if ":" in topic.statement else ":"
    return replace(topic, statement=f"{topic.statement}{joint} {detail}")


def _discipline(text: str) -> str:
    """An econometrician's is econometrics."""
    return re.sub(f"({'|'.join(_PROFESSIONS)})s?$", lambda end: _PROFESSIONS[end[1]], text)


def extract(model: LanguageModel, text: str, tagged: StatedInterests) -> StatedInterests:
    """Let a language model name the directions, held to the words of the description.

    What the tagger found to be unwanted stays so.
    """
    reply = model.ask("directions", _INSTRUCTIONS, text, _Interests, max_tokens=400)
    parts = statements(text)

    def said_in(name: str) -> list[str]:
        return [part for part in parts if names_it(part, name)] if is_subject(name) else []

    directions: dict[str, StatedTopic] = {}
    for subject in reply.subjects:
        name = _cleaned(subject.name)
        if said_in(name) and not _among(name, [*tagged.muted, *tagged.secondary]):
            details = [
                detail
                for detail in dict.fromkeys(map(_cleaned, subject.details))
                if said_in(detail)
                and not _among(detail, tagged.muted)
                and not has_phrase(name, detail)
            ]
            statement = ": ".join(filter(None, [name, ", ".join(details)]))
            directions.setdefault(name, StatedTopic(name, statement))
    if not directions or 2 * len(directions) < len(reply.subjects):
        raise ModelError(f"The subjects that {model.name} named are not those of the text.")
    wanted = [topic.statement for topic in directions.values()]
    muted = [
        name
        for name in map(_cleaned, reply.unwanted)
        if any(map(is_negative, said_in(name))) and not _among(name, [*wanted, *tagged.muted])
    ]
    covered = roots(" ".join([*wanted, *muted]))
    overlooked = [topic for topic in tagged.directions if _is_overlooked(topic.name, covered)]
    return replace(
        tagged, directions=[*directions.values(), *overlooked], muted=[*tagged.muted, *muted]
    )


def _cleaned(name: str) -> str:
    name = without_filler(re.sub(r"(?<=\w)_(?=\w)", " ", tidy(name)))
    return "" if paper_type_named(name) else name  # The tagger makes a preference of "surveys".


def _among(name: str, others: list[str]) -> bool:
    return any(has_phrase(name, other) or has_phrase(other, name) for other in others)


def _is_overlooked(name: str, covered: set[str]) -> bool:
    """A short, plain phrase is hardly the tagger's mistake, so a model may not drop it."""
    telling = [root(word) for run in runs(name) for word in run]
    is_plain = is_subject(name) and len(name.split()) <= _LONGEST_PLAIN_NAME
    return is_plain and 2 * sum(word in covered for word in telling) <= len(telling)
