"""Reading a researcher's own description of their work, by rules and by a language model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from papertide.core.errors import ModelError
from papertide.core.sentences import expand_contractions, typed_sentences
from papertide.core.text import tidy
from papertide.nlp.llm import LanguageModel
from papertide.nlp.llm.grounding import root, roots
from papertide.nlp.paper_types import paper_type_named
from papertide.nlp.terms import has_phrase, runs
from papertide.recommend.profile.topics import (
    WANT,
    Related,
    StatedTopic,
    is_negative,
    is_subject,
    names_it,
    never_related,
    split_topics,
    statements,
    unwanted_in,
    without_filler,
)

_TURN = re.compile(
    r",?\s+(?:but(?: also)?|however|(?:al)?though|whereas)\b,?"
    r"|(?:,|\s+and)\s+(?=(?:I|we|my|our|also|now|sometimes|occasionally|lately|recently|only"
    r"|(?:give|show) me|hate(?! speech| crime)|dislike|avoid|do not|am not|less so)\b)"
    r"|(?:,|\s+and)?\s*\(?\b(?=(?:except|excluding|rather than|instead of|other than)\s)"
    r"|(?:,|\s+and|\s+[-–—])\s+(?=(?:not|(?-i:[Nn]o)|never|nothing)\s)"
    r"|,\s+(?=without\s)|\((?=(?:not|no)\s)",
    re.IGNORECASE,
)
_INTEREST = re.compile(
    r"^(?:.*?\b(?:work(?:s|ing)?(?: \w+ly| at \S+(?: \S+)??)? (?:on|in|with)"
    r"|interest(?:ed)? in|(?:I|we)(?: \w+ly)? care about|want to (?:keep up with|follow)"
    r"|focus(?:es|ed|ing)?(?: is)?(?: \w+ly)? on|cent(?:er|re)(?:s|ed|d)? (?:on|around)"
    r"|speciali[sz](?:es?|ing) in|curious about|keep (?:an eye on|up with)"
    r"|studying|researching|investigating|(?:do|doing|conducts?) research (?:on|in|into)"
    r"|(?:interests?|areas?|fields?|research|work|thesis|focus)(?: \w+ly)?"
    r" (?:is|are|includes?|spans?|covers?|concerns|involves|explores|lies? (?:in|at))(?: about)?"
    r"|(?:I|we|who|that|lab|group|he|she|they)(?: am| are)?(?: also| \w+ly| sometimes| now| still)*"
    r" (?:stud(?:y|ies)|research(?:es)?|investigates?|develops?|builds?|designs?|explores?|use"
    rf"|apply|model|simulate|analy[sz]e|love|enjoy|do|prefer|into|{WANT}))\b"
    r"|(?:I am|we are) [^:]*:|[^:,]*(?:logist|physicist|chemist|scientist|researcher)s?:"
    r"|(?:my |research )*(?:interests?|areas?|topics?|keywords?)\s*:"
    r"|(?:only(?: in)?|not (?:only|just)|(?:show|send|give) me|prefer"
    r"|(?:now|also) (?:study|follow|do))\b)\s*:?",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"^(?:I am|we are|I have|my name is|hello|hi|thanks|thank you)\b", re.IGNORECASE
)
_FIELD_OF_ROLE = re.compile(r"^.*?\b(?:student|candidate|professor|researcher|postdoc) (?:in|of) ")
_AFFILIATION = re.compile(
    r"\s+at (?:the )?((?:[A-Z][\w&.'-]*(?: (?:of|for|de))? ?)+?)(?=,|$| [a-z])(?! (?:of|for|de) )"
)
_ASIDE = re.compile(
    r"\b(?:occasionally|sometimes|on the side|to a lesser (?:extent|degree)"
    r"|a (?:little )?bit(?: of)?|(?:secondary|side|minor)(?= interest))\b,?",
    re.IGNORECASE,
)
_ELABORATION = re.compile(r"^(?:in particular|specifically|especially|particularly)\b,?", re.I)
_METHOD = re.compile(r"\s(?:using|by means of|via)\s+(.+)", re.IGNORECASE)
_APPLICATION = re.compile(r"\s(?:applied to|with applications? (?:to|in))\s+(.+)", re.IGNORECASE)


# For the language model.
_INSTRUCTIONS = """\
A researcher describes themselves. List the research subjects that they want new papers on, one \
entry for each separate subject. Use their own words, and keep a technical term of several words \
whole. Jobs, places, hobbies and past work are not subjects. Put what they do not want, or no \
longer work on, under unwanted and nowhere else. Leave a list empty rather than guess."""
_LONGEST_PLAIN_NAME = 4


@dataclass(slots=True)
class StatedInterests:
    directions: list[StatedTopic] = field(default_factory=list)
    secondary: list[str] = field(default_factory=list)
    muted: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    applications: list[str] = field(default_factory=list)
    institutions: list[str] = field(default_factory=list)
    paper_types: dict[str, float] = field(default_factory=dict)


class _Subject(BaseModel):
    name: str = Field(description="A noun phrase of up to six words.")
    details: list[str] = Field(
        default=[], description="Their terms that narrow it.", json_schema_extra={"maxItems": 4}
    )


class _Interests(BaseModel):
    subjects: list[_Subject] = Field(json_schema_extra={"maxItems": 10})
    unwanted: list[str] = Field(default=[], json_schema_extra={"maxItems": 6})


def read_description(text: str, related: Related = never_related) -> StatedInterests:
    """Read it by rules alone."""
    found = StatedInterests()
    roles = []
    for clause in _clauses(text):
        if unwanted := unwanted_in(clause):
            _add_unwanted(found, unwanted.topics)
            continue
        is_aside = _ASIDE.search(clause) is not None
        clause = " ".join(_ASIDE.sub("", clause).split())
        lead = _INTEREST.match(clause)
        if _INTRODUCTION.match(clause):
            found.institutions += _AFFILIATION.findall(clause)
            if not lead:
                roles.append(_AFFILIATION.sub("", _FIELD_OF_ROLE.sub("", clause)))
                continue
        topics = _wanted(found, clause[lead.end() :] if lead else clause, related)
        if is_aside and found.directions:
            found.secondary += [topic.name for topic in topics]
        elif _ELABORATION.match(clause) and found.directions:
            general = found.directions.pop()
            details = ", ".join(topic.statement for topic in topics)
            found.directions.append(StatedTopic(general.name, f"{general.statement}: {details}"))
        else:
            found.directions += topics
    if not found.directions:  # "I am a glaciologist" is little, but it is something.
        found.directions = [
            topic for role in roles for topic in _topics(_INTRODUCTION.sub("", role))
        ]
    return found


def _clauses(text: str) -> Iterator[str]:
    text = re.sub(r"(?i)\b(?:any|every)thing but\b", "except", expand_contractions(text))
    for sentence in typed_sentences(text, is_description=True):
        for clause in _TURN.split(" ".join(sentence.split())):
            clause = re.sub(r"^(?:but|however|and)\b,?", "", clause.strip(" ,"), flags=re.I).strip()
            if clause.count(")") > clause.count("("):
                clause = clause.replace(")", "")
            if clause:
                yield clause


def _add_unwanted(found: StatedInterests, topics: list[str]) -> None:
    for topic in topics:
        if kind := paper_type_named(topic):
            found.paper_types[kind] = -1.0
        elif any(runs(topic)):
            found.muted.append(topic)


def _wanted(found: StatedInterests, text: str, related: Related) -> list[StatedTopic]:
    """The topics that the text names. Its methods, applications and types go into `found`."""
    text = _ELABORATION.sub("", text.strip())
    for pattern, preferred in ((_METHOD, found.methods), (_APPLICATION, found.applications)):
        if tail := pattern.search(text):
            listed = [topic.name for topic in _topics(tail[1])]
            preferred += listed
            text = f"{text[: tail.start()]}: {', '.join(listed)}"
    topics = []
    for topic in _topics(text, related):
        if kind := paper_type_named(topic.statement):
            found.paper_types[kind] = 1.0
        else:
            topics.append(topic)
    return topics


def _topics(text: str, related: Related = never_related) -> list[StatedTopic]:
    return [topic for topic in split_topics(without_filler(text), related) if any(runs(topic.name))]


def extract(model: LanguageModel, text: str, by_rules: StatedInterests) -> StatedInterests:
    """Let a language model name the directions, held to the words of the description.

    What the rules found to be unwanted stays so.
    """
    reply = model.ask("directions", _INSTRUCTIONS, text, _Interests, max_tokens=400)
    parts = statements(text)

    def said_in(name: str) -> list[str]:
        return [part for part in parts if names_it(part, name)] if is_subject(name) else []

    directions: dict[str, StatedTopic] = {}
    for subject in reply.subjects:
        name = _cleaned(subject.name)
        if said_in(name) and not _among(name, [*by_rules.muted, *by_rules.secondary]):
            details = [
                detail
                for detail in dict.fromkeys(map(_cleaned, subject.details))
                if said_in(detail)
                and not _among(detail, by_rules.muted)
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
        if any(map(is_negative, said_in(name))) and not _among(name, [*wanted, *by_rules.muted])
    ]
    covered = roots(" ".join([*wanted, *muted]))
    overlooked = [topic for topic in by_rules.directions if _is_overlooked(topic.name, covered)]
    return replace(
        by_rules, directions=[*directions.values(), *overlooked], muted=[*by_rules.muted, *muted]
    )


def _cleaned(name: str) -> str:
    name = without_filler(re.sub(r"(?<=\w)_(?=\w)", " ", tidy(name)))
    return "" if paper_type_named(name) else name  # The rules make a preference of "surveys".


def _among(name: str, others: list[str]) -> bool:
    return any(has_phrase(name, other) or has_phrase(other, name) for other in others)


def _is_overlooked(name: str, covered: set[str]) -> bool:
    """A short, plain phrase is hardly the rules' mistake, so a model may not drop it."""
    telling = [root(word) for run in runs(name) for word in run]
    is_plain = is_subject(name) and len(name.split()) <= _LONGEST_PLAIN_NAME
    return is_plain and 2 * sum(word in covered for word in telling) <= len(telling)
