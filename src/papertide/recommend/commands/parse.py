"""Parsing a reader's reply to a digest: `read_reply` turns its text into a `Feedback` event.

The reply is cut into clauses. `grammar` reads each as a selection of papers or as a command that
edits the profile. A language model, if there is one, paraphrases the clauses that are neither.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from papertide.core.errors import InputError, PapertideError
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.sentences import expand_contractions, typed_sentences
from papertide.core.text import counted, tidy
from papertide.nlp.llm import LanguageModel
from papertide.recommend.commands.grammar import (
    NUMBERS,
    NumberedSelection,
    RecentPapers,
    plain_numbers,
    read_command,
    read_selection,
)
from papertide.recommend.profile.edits import apply_edit, describe_edit
from papertide.recommend.profile.topics import (
    is_negative,
    is_positive,
    is_subject,
    names_it,
    without_filler,
)

LONGEST_REPLY = 4_000

_OPENER = (
    r"(?:not|no|more|less|fewer|always|never|stop|unfollow|follow|mute|unmute|reject|skip|I|too"
    r"|only|please|show)\b(?!-)"
)
_JOINT = re.compile(
    rf"\s+(?:and|also|plus)\s+(?={_OPENER})"
    rf"|(?<=\d)\s+(?={_OPENER}(?!$| good| relevant| interesting| for me))"
    r"|\s+(?=(?:because|since)\s)|(?<!much)(?<!lot)(?<!bit)(?<!want)(?<! me)(?<!see)(?<!like)"
    r"\s+(?=(?:less|fewer)\s)|(?<!all)(?<!none)(?<!thing)(?<!them)\s+but\s+|\s[-–—]\s",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"^(?:(?:please|thanks|thank you|ok(?:ay)?|and|but|also|then|oh|hmm+)\b\s*)+"
    r"|(?:\s+(?:please|thanks|thank you))+$",
    re.IGNORECASE,
)
_ONLY_NUMBERS = re.compile(rf"(?:(?:and|or) )?{NUMBERS}")
_SINGLE_ITEMS = re.compile(r"(?:(?:and|or) )?[\d-]+(?: (?:and|or) [\d-]+)?")


# A language model turns the clauses that the rules could not read into ones that they can.
#
# The model sees the reader's words and nothing else, so no paper's text can steer a profile.

# For the language model.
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


class Paraphrase(NamedTuple):
    clause: str
    command: str
    """What it asks for, in words that the rules know."""


@dataclass(slots=True)
class _Reading:
    """What the clauses so far have said. `profile` has their edits applied."""

    profile: Profile
    wanted: dict[str, bool] = field(default_factory=dict)
    judged: bool = False
    """Whether the reply judges the digest, so that the papers it leaves out count as skipped."""
    edits: list[Edit] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    not_understood: list[str] = field(default_factory=list)

    def take(self, clause: str, shown: Sequence[str], papers: RecentPapers) -> None:
        if selection := read_selection(clause, shown):
            self.take_selection(selection, len(shown))
        else:
            self.take_command(clause, papers)

    def take_selection(self, selection: NumberedSelection, size: int) -> None:
        # In "not 2, 1-3" the reader singled out 2, so a rejection stands.
        selected = dict.fromkeys(selection.selected, True)
        self.wanted = selected | self.wanted | dict.fromkeys(selection.rejected, False)
        self.judged |= bool(
            selection.selected or selection.rejected or (size and not selection.unknown)
        )
        why = f"the digest has {counted(size, 'paper')}" if size else "no digest has been shown"
        self.not_understood += [f"{item} ({why})" for item in selection.unknown]

    def take_command(self, clause: str, papers: RecentPapers) -> None:
        # A reason is no command, unless it is an outspoken dislike.
        if reason := re.match(r"(?i)(?:because|since) (.+)", clause):
            if not re.match(
                r"(?i)I (?:hate|dislike|am not interested|do not (?:like|care))", reason[1]
            ):
                self.not_understood.append(clause)
                return
            clause = reason[1]
        try:
            edits = read_command(clause, self.profile, papers)
        except PapertideError as error:
            self.not_understood.append(f"{clause} ({str(error).rstrip('.')})")
            return
        if not edits:
            self.not_understood.append(clause)
        for edit in edits:
            self.edits.append(edit)
            self.changes.append(describe_edit(self.profile, edit))
            self.profile = apply_edit(self.profile, edit)

    def take_paraphrase(self, said: Paraphrase, shown: Sequence[str], papers: RecentPapers) -> None:
        """A paraphrase is told to the reader, and never overrules what they said by number."""
        trial = _Reading(self.profile)
        trial.take(said.command, shown, papers)
        if trial.not_understood or trial.wanted.keys() & self.wanted.keys():
            return
        self.changes.append(f"The language model read “{said.clause}” as “{said.command}”")
        self.take(said.command, shown, papers)
        self.not_understood = [text for text in self.not_understood if text != said.clause]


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


def read_reply(
    text: str,
    shown: Sequence[str],
    profile: Profile,
    papers: RecentPapers = tuple,
    paraphrase: Callable[[Sequence[str]], list[Paraphrase]] = lambda _: [],
) -> tuple[Feedback, list[str]]:
    """What the reply says about the papers `shown`, and the parts that were not understood.

    `paraphrase` is given the clauses that the rules can make nothing of, if there are any.
    """
    if len(text) > LONGEST_REPLY:
        raise InputError(f"A reply has at most {LONGEST_REPLY:,} characters.")
    reading = _Reading(profile)
    clauses = list(_clauses(text))
    for clause in clauses:
        reading.take(clause, shown, papers)
    if unread := [clause for clause in clauses if clause in reading.not_understood]:
        for said in paraphrase(unread):
            reading.take_paraphrase(said, shown, papers)
    wanted = reading.wanted
    feedback = Feedback(
        text=text,
        selected=tuple(paper for paper in shown if wanted.get(paper) is True),
        rejected=tuple(paper for paper in shown if wanted.get(paper) is False),
        skipped=tuple(paper for paper in shown if paper not in wanted and reading.judged),
        edits=tuple(reading.edits),
        changes=tuple(reading.changes),
    )
    return feedback, reading.not_understood


def _clauses(text: str) -> Iterator[str]:
    text = expand_contractions(text.translate(str.maketrans("，；、。", ",;,;")))
    text = "\n".join(map(tidy, text.splitlines()))
    text = re.sub(r"(?i) (?:instead of|rather than) (?=\D)", ", less ", text)
    text = re.sub(r"(?i)(\bprefer [^,;]+?) (?:over|to) (?=\D)", r"\1, less ", text)
    for sentence in typed_sentences(plain_numbers(text)):
        for stretch in _JOINT.split(sentence):
            for clause in _rejoin([piece.strip() for piece in stretch.split(",") if piece.strip()]):
                if clause := _COURTESY.sub("", clause).strip(' :"“”'):
                    yield clause


def _rejoin(pieces: list[str]) -> list[str]:
    """A comma ends a clause, unless it is inside a list."""
    clauses: list[str] = []
    for index, piece in enumerate(pieces):
        if clauses and _continues(clauses[-1], piece, pieces[index:]):
            clauses[-1] += ", " + piece
        else:
            clauses.append(piece)
    return clauses


def _continues(clause: str, piece: str, rest: list[str]) -> bool:
    """Whether `piece`, which follows a comma and begins `rest`, is still part of `clause`."""
    if re.match(r"(?i)(?:except|but)\b", piece):
        return re.fullmatch(r"(?i)all|everything|none", clause) is not None
    if last := re.search(r"\d+$", clause):
        if re.match(r"(?i)(?:more|less|fewer|always) (?!(?:papers )?like)", clause):
            return False
        # "not 2, 3, 5" is one list; in "not 7, 1" and "not 7 8, 9" the comma parts two.
        following = re.search(r"\d+", piece)
        is_all_but = re.match(r"(?i)all|everything", clause) is not None
        if following and int(following[0]) < int(last[0]) and not clause[0].isdigit():
            return is_all_but and _ONLY_NUMBERS.fullmatch(piece) is not None
        spaced = re.search(r"\d \d", clause) is not None
        listed = _ONLY_NUMBERS if is_all_but else _SINGLE_ITEMS
        return listed.fullmatch(piece) is not None and (is_all_but or not spaced)
    # Topics are a list only if it closes with "and" or "or": otherwise they may be chatter.
    for later in rest:
        if re.match(rf"(?i)(?:(?:and|or|but) )?(?:{_OPENER}|\d+\b)", later):
            return False
        if re.search(r"(?i)(?:^| )(?:and|or) ", later):
            return re.match(rf"(?i){_OPENER}", clause) is not None
    return False


def paraphrase(
    model: LanguageModel, clauses: Sequence[str], shown: Sequence[Paper]
) -> Iterator[Paraphrase]:
    """Have a language model put clauses that the grammar could not read into words that it can.

    The model sees the reader's words and nothing else, so no paper's text can steer a profile.
    """
    reply = model.ask("feedback", _INSTRUCTIONS, "\n".join(clauses), _Wishes, max_tokens=250)
    on_reports = [clause for clause in clauses if _ABOUT_REPORTS.search(clause)]
    if on_reports and not any(pair <= set(reply.reports) for pair in _OPPOSITES):
        yield from (Paraphrase(on_reports[0], wish) for wish in dict.fromkeys(reply.reports))
    # What is said of reports never changes the interests.
    others = [clause for clause in clauses if clause not in on_reports]
    actions: dict[str, set[str]] = {}
    for wish in reply.wishes:
        actions.setdefault(without_filler(tidy(wish.subject)), set()).add(wish.action)
    for subject, (action, *contradicting) in actions.items():
        clause = next((clause for clause in others if names_it(clause, subject)), "")
        if clause and is_subject(subject) and not contradicting:
            said = _with_its_tone(clause, clauses, actions.keys())
            if _agrees(action, said) and (command := _command(action, subject, clause, shown)):
                yield Paraphrase(clause, command)


def _with_its_tone(clause: str, clauses: Sequence[str], subjects: Collection[str]) -> str:
    """In "Glaciers? Enough!" the tone is in a clause that has no subject of its own."""
    if is_positive(clause) or is_negative(clause):
        return clause
    loose = (other for other in clauses if not any(names_it(other, name) for name in subjects))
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
    numbers = [number for number, paper in enumerate(shown, 1) if names_it(paper.title, subject)]
    if len(numbers) != 1:
        return ""
    return f"not {numbers[0]}" if action == "disliked" else str(numbers[0])
