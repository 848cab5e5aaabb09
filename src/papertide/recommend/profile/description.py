"""Reading a researcher's own description of their work, with no language model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from papertide.nlp.phrases import runs
from papertide.nlp.traits import paper_type_named
from papertide.recommend.profile.negation import WANT, expand_contractions, unwanted_in
from papertide.recommend.profile.topics import Related, Topic, bare, never_related, split_topics

# A full stop after an initial or an abbreviation ("E. coli", "e.g.") ends nothing.
_SENTENCE_END = re.compile(
    r"[;!?\n•·|]|(?<!\b[A-Za-z])(?<!\bvs)(?<!\bal)(?<!\bPh\.D)\.(?:\s|$)|\.\s(?=(?:I|We|My|Our)\b)"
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


@dataclass(slots=True)
class Description:
    directions: list[Topic] = field(default_factory=list)
    secondary: list[str] = field(default_factory=list)
    muted: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    applications: list[str] = field(default_factory=list)
    institutions: list[str] = field(default_factory=list)
    paper_types: dict[str, float] = field(default_factory=dict)


def read_description(text: str, related: Related = never_related) -> Description:
    found = Description()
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
            found.directions.append(Topic(general.name, f"{general.statement}: {details}"))
        else:
            found.directions += topics
    if not found.directions:  # "I am a glaciologist" is little, but it is something.
        found.directions = [t for role in roles for t in _topics(_INTRODUCTION.sub("", role))]
    return found


def _clauses(text: str) -> Iterator[str]:
    text = re.sub(r"(?i)\b(?:any|every)thing but\b", "except", expand_contractions(text))
    for sentence in _SENTENCE_END.split(text):
        for clause in _TURN.split(" ".join(sentence.split())):
            clause = re.sub(r"^(?:but|however|and)\b,?", "", clause.strip(" ,"), flags=re.I).strip()
            if clause.count(")") > clause.count("("):
                clause = clause.replace(")", "")
            if clause:
                yield clause


def _add_unwanted(found: Description, topics: list[str]) -> None:
    for topic in topics:
        if kind := paper_type_named(topic):
            found.paper_types[kind] = -1.0
        elif any(runs(topic)):
            found.muted.append(topic)


def _wanted(found: Description, text: str, related: Related) -> list[Topic]:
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


def _topics(text: str, related: Related = never_related) -> list[Topic]:
    return [topic for topic in split_topics(bare(text), related) if any(runs(topic.name))]
