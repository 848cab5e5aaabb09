"""The part of a reply that judges papers: "1 3 5-7", "all but 2", "not 4", "none"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from papertide.core.records.ids import normal_id

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_CARDINALS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905

_ONE = r"(?:(?:arxiv:)?\d{4}\.\d{4,5}(?:v\d+)?|10\.\d{4,9}/\S+|\d{1,9}(?:-\d{1,9})?)"
NUMBERS = rf"{_ONE}(?:(?: ?[,/] ?| )(?:(?:and|or|nor|&) |\+ ?)?{_ONE})*"
_LIST = rf"(?P<list>{NUMBERS})"
_ALL = r"(?:all|everything)(?: of them| papers)?"
_BUT = r"(?:but(?: not)?|except(?: for)?|apart from|other than|besides)"
_NONE = (
    r"(?:none|nothing|no|nope|0|not one|not (?:relevant|good|interested)|skip(?: all)?)"
    r"(?: of (?:them|these))?(?: (?:interesting|good|relevant|for me|here|today))*"
    r"(?: else| the rest| the others| caught my eye)?"
)
_GOOD = r"(?:good|great|nice|interesting|relevant|useful|perfect|excellent|yes|ok|fine|spot on)"
_BAD = r"(?:bad|boring|irrelevant|useless|off[- ]topic|wrong|uninteresting|no)"
_IS = r"(?: (?:is|are|was|were|looks?|seems?))?(?: really| very| also)?"
_WANT = r"(?:like[sd]?|love[sd]?|want|take|pick|select|choose|keep|save|read|need)"

_MY_LIST = r"(?:my|the) (?:reading )?list"
_SELECT = re.compile(
    rf"(?:(?:i(?: will|'ll| would| already| really)? )?{_WANT} |yes:? (?:to )?|only |just |also "
    rf"|maybe |add |\+|more (?:papers )?like |{_NONE} {_BUT} )*{_LIST}"
    rf"(?:{_IS} {_GOOD}| only| too| a lot| to {_MY_LIST})?"
)
_REJECT = re.compile(
    rf"(?:(?:i )?(?:(?:do|did) not {_WANT}|am not interested in|dislike[sd]?|hate[sd]?)"
    r"|not(?: interested in)?|no(?: to)?|neither|reject|drop|skip|remove|hide|unselect|never"
    rf"|(?:less|fewer|nothing|no more) (?:papers )?like):? {_LIST}(?: from {_MY_LIST})?"
)
_REJECT_AFTER = re.compile(rf"{_LIST}{_IS} (?:{_BAD}|not (?:{_GOOD}|for me))")
_ALL_BUT = re.compile(rf"(?:{_WANT} )?{_ALL}(?:,? {_BUT} {_LIST})?")
_NOTHING = re.compile(_NONE)


@dataclass(frozen=True, slots=True)
class Verdict:
    selected: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """Numbers and ids that are not in the digest."""


def plain_numbers(text: str) -> str:
    """One spelling for each way to write a paper's number, or a range."""
    text = re.sub(r"(?i)(?:#|\b(?:papers?|numbers?|items?|nr\.?|no\.) ?)(?=\d)", "", text)
    text = re.sub(r"(?<=\d)( ?)(?:[-–—~]|\.\.|to|through)\1(?=\d)", "-", text)
    # "1 yes 2 no" and "1-9 but 5" become clauses of their own.
    answered = r"(?i)(?<![\w.])((?:[\d-]+ )*[\d-]+):? (yes|no)(?=[,;]|$| \d+:? (?:yes|no))"
    text = re.sub(answered, lambda m: f";{'not ' * (m[2].lower() == 'no')}{m[1]};", text)
    text = re.sub(r"(?i)(?<=\d),? (?:but|except(?: for)?) (?=\d)", "; not ", text)
    return re.sub(r"(?<![\w-])-(?=\d+(?![\w/.]))", "not ", text)


def read_verdict(clause: str, shown: Sequence[str]) -> Verdict | None:
    """None if the clause is not about the digest's papers."""
    clause = _spelled_out(clause.lower(), len(shown))
    if _NOTHING.fullmatch(clause):
        return Verdict()
    if match := _ALL_BUT.fullmatch(clause):
        excepted, unknown = _papers(match["list"] or "", shown)
        if unknown:  # Selecting all would select the paper that the reader meant to leave out.
            return Verdict(unknown=unknown)
        return Verdict(tuple(paper for paper in shown if paper not in excepted), excepted)
    if match := _REJECT.fullmatch(clause) or _REJECT_AFTER.fullmatch(clause):
        return Verdict((), *_papers(match["list"], shown))
    if match := _SELECT.fullmatch(clause):
        papers, unknown = _papers(match["list"], shown)
        return Verdict(papers, (), unknown)
    return None


def _spelled_out(clause: str, size: int) -> str:
    def stretch(match: re.Match[str]) -> str:
        count = int(match[2]) if match[2].isdigit() else _CARDINALS.index(match[2]) + 1
        return f"{size - count + 1}-{size}" if match[1] == "last" else f"1-{count}"

    def place(match: re.Match[str]) -> str:
        return str(size if match[1] == "last" else _ORDINALS.index(match[1]) + 1)

    clause = re.sub(r"\b(?:the )?(first|last) one\b", r"\1", clause)
    counts = "|".join(_CARDINALS)
    clause = re.sub(rf"\b(?:the )?(top|first|last) (\d{{1,3}}|{counts})\b", stretch, clause)
    return re.sub(rf"\b(?:the )?({'|'.join(_ORDINALS)}|last)(?: one| paper)?\b", place, clause)


def _papers(listed: str, shown: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    papers: list[str] = []
    unknown = []
    for item in re.findall(_ONE, listed):
        if "." in item:
            found = [paper for paper in shown if paper == normal_id(item)]
        else:
            first, _, last = item.partition("-")
            start, end = int(first), int(last or first)
            found = list(shown[start - 1 : end]) if 1 <= start <= end <= len(shown) else []
        papers += found
        if not found:
            unknown.append(item)
    return tuple(dict.fromkeys(papers)), tuple(unknown)
