"""Labelled replies, drawn from the model-written phrasings in `replies/`.

The first of those files explains their notation. Topics, titles, authors and stray sentences come
from arXiv's metadata. Slips of the hand, capitals and spacing are then varied.
"""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from papertide.core.categories import CATEGORIES
from papertide.core.records.paper import Paper
from papertide.core.sentences import sentences
from papertide.nlp.networks import word_vectors
from papertide.nlp.terms import STOP_WORDS, runs
from papertide.nlp.vocabulary import all_topics
from papertide.recommend.commands import words
from papertide.recommend.commands.words import CONJUNCTIONS, TypedWord, words_listed, words_of

PHRASINGS = Path(__file__).with_name("replies")
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
CARDINALS = "two three four five six seven eight nine ten eleven twelve"
COMMON_WORDS = 800
"""So many words of the lexicon are the stock of replies. The others stand for unforeseen ones."""
NUMBER_KINDS = (*words.NUMBERS, words.ZERO)
_SYNTAX = re.compile(r"\\.|\$\w+|@\w+ |<\w+ |[()\[\]|>]|[^\\$@<()\[\]|>]+")
_CLOSERS = {"(": ")", "[": "]", "<": ">"}


@dataclass(frozen=True, slots=True)
class Choice:
    """One of several runs of nodes. With a role, its words form a phrase."""

    runs: list[list["str | Choice"]]
    weights: list[float] | None = None
    """Cumulative."""
    role: str = ""


class Example(NamedTuple):
    text: str
    words: list[TypedWord]
    begins: list[bool]
    intents: list[str]
    roles: list[str]
    listed: set[str]
    """The words of the titles and authors of the digest that it answers."""


class Piece(NamedTuple):
    text: str
    clause: int
    intent: str
    phrase: int
    role: str


def read_rules() -> dict[str, Choice]:
    rules: dict[str, Choice] = {}
    weights: list[float] = []
    for file in sorted(PHRASINGS.glob("*.txt")):
        for line in file.read_text().splitlines():
            if re.fullmatch(r"\w+:", line):
                rule = rules.setdefault(line[:-1], Choice([], []))
                weights = rule.weights if rule.weights is not None else []
            elif line.startswith("  "):
                weight, body = re.findall(r"  (?:([\d.]+)\*(?: |$))?(.*)", line)[0]
                for run in _parsed(iter(_SYNTAX.findall(re.sub(r" \|(?: |$)", "|", body))), ""):
                    rule.runs.append(run)
                    weights.append(float(weight or 1) + (weights[-1] if weights else 0))
    return rules


def _parsed(symbols: Iterator[str], closer: str) -> list[list[str | Choice]]:
    found: list[list[str | Choice]] = [[]]
    for symbol in symbols:
        if symbol == closer:
            return found
        if symbol == "|":
            found.append([])
        elif symbol[0] in _CLOSERS:
            inner = _parsed(symbols, _CLOSERS[symbol[0]])
            if symbol == "[":
                weights = list(accumulate([1.0] * len(inner) + [len(inner)]))
                found[-1].append(Choice([*inner, []], weights))
            else:
                found[-1].append(Choice(inner, role=symbol[1:].strip()))
        elif symbol in ")]>":
            raise ValueError(f"Unpaired {symbol} after {found}")
        else:
            found[-1].append("\n" if symbol == r"\n" else symbol.removeprefix("\\"))
    if closer:
        raise ValueError(f"No {closer} after {found}")
    return found


def lexicon_of(rules: dict[str, Choice]) -> words.Lexicon:
    def texts(choice: Choice) -> Iterator[str]:
        for node in (node for run in choice.runs for node in run):
            if isinstance(node, Choice):
                yield from texts(node)
            elif node[0] not in "$@":
                yield node

    # The words of topics and names are left to their vectors, as those of any other are.
    framing = (rule for name, rule in rules.items() if name not in ("tricky_topic", "place_name"))
    written = " ".join([ORDINALS, CARDINALS, *(text for rule in framing for text in texts(rule))])
    counts = Counter(word.key for word in words_of(written))
    return words.Lexicon(
        tuple(dict.fromkeys([words.EDGE.key, *NUMBER_KINDS, *dict(counts.most_common())]))
    )


class Writer:
    def __init__(self, papers: Sequence[Paper], seed: int) -> None:
        self.rules, self.papers, self.random = read_rules(), papers, random.Random(seed)
        self.topics = [topic for topic in all_topics() if topic.papers >= 3]
        named = (
            re.split(r", | and ", f"{c.name}, {c.keywords}".lower()) for c in CATEGORIES.values()
        )
        fields = [name for names in named for name in names if name]
        self.fields = [*fields, *(name.split()[-1] for name in fields)]
        names = (word for each in CATEGORIES.values() for word in each.name.lower().split())
        self.subjects = sorted({word for word in names if word.endswith(("ics", "logy", "try"))})
        self.framing = lexicon_of(self.rules).places
        titles = " ".join(paper.title for paper in papers)
        self.acronyms = sorted(set(re.findall(r"\b[A-Z][a-z]*[A-Z]\w*", titles)))
        self.all_words = list(word_vectors()[0])
        common = set(list(self.framing)[:COMMON_WORDS]) | STOP_WORDS
        self.plain_words = [word for word in self.all_words if word not in common]
        self.digests = [words_listed(self.random.sample(papers, 5 + n % 16)) for n in range(150)]
        self.pieces: list[Piece] = []
        self.clause, self.intent, self.phrases = 0, "", 0
        pick, between = self.random.choice, self.random.randint
        self.fillers: dict[str, Callable[[], str]] = {
            "n": lambda: str(between(1, 20) if between(0, 40) else between(201, 9999)),
            "lower": lambda: str(between(1, 3)),
            "few": lambda: str(between(2, 9)),
            "count": lambda: str(between(1, 40) if between(0, 40) else between(201, 999)),
            "nth": lambda: pick(["1st", "2nd", "3rd", "4th", "15th"]),
            "ordinal": lambda: pick(ORDINALS.split()[: pick([3, 12])]),
            "cardinal": lambda: pick(CARDINALS.split()[: pick([4, 11])]),
            "id": lambda: pick(papers).id,
            "range": lambda: (
                f"{between(1, 4)}{pick(['-', '-', '–', ' to ', ' - '])}{between(5, 9)}"
            ),
            "numbers": self.numbers,
            "topic": self.topic,
            "title_words": self.title_words,
            "acronym": lambda: pick(self.acronyms),
            "noun": lambda: pick(self.topics).name.split()[-1],
            "any_word": lambda: pick(self.plain_words),
            "field": lambda: pick(self.subjects),
            "rare_topic": lambda: " ".join(
                pick([self.any_word(), pick(self.subjects)]) for _ in "12"
            ),
            "person": self.person,
            "surname": lambda: self.person().split()[-1],
            "prose": lambda: " ".join(pick(sentences(pick(papers).text)).split()[: between(4, 14)]),
            "noise": lambda: " ".join(self.any_word() for _ in range(between(1, 4))),
        }

    def numbers(self) -> str:
        count = self.random.choice([1, 2, 2, 2, 3, 3, 4, 5, self.random.randint(2, 20)])
        chosen = self.random.sample(range(1, 21), count)
        ordered = sorted(chosen) if self.random.random() < 0.9 else chosen
        return self.random.choice([" ", " ", ", ", ", ", ", ", ",", "/"]).join(map(str, ordered))

    def topic(self) -> str:
        chance = self.random.random()
        if chance < 0.2:
            return self.title_words().lower()
        if chance < 0.27:
            link = self.random.choice(["for", "in", "of", "of the", "in the", "with"])
            return f"{self.topic()} {link} {self.topic()}"
        if chance < 0.42 and (field := self.random.choice(self.fields)) not in self.framing:
            return field
        known = self.topics[int(len(self.topics) * self.random.random() ** 1.5)]
        name = known.abbreviation if known.abbreviation and chance < 0.6 else known.name
        if chance > 0.85:
            return name.split()[-1].removesuffix("s") + self.random.choice(["s", ""])
        return name + "s" if chance > 0.72 and name[-1] not in "sgy" else name

    def title_words(self) -> str:
        if self.random.random() < 0.15:  # Small words and all.
            title = re.findall(r"[\w-]+", self.random.choice(self.papers).title)
            start = self.random.choice([0, self.random.randint(0, len(title))])
            part = title[start : start + self.random.randint(3, 5)]
            if len(part) > 2 and not {part[0].lower(), part[-1].lower()} & STOP_WORDS:
                return " ".join(part).lower()
        run = self.random.choice([*runs(self.random.choice(self.papers).title)] or [["tides"]])
        size = self.random.choice([1, 1, 2, 2, 3])
        start = self.random.randint(0, max(len(run) - size, 0))
        text = " ".join(run[start : start + size])
        return text.lower() if self.random.random() < 0.7 else text

    def person(self) -> str:
        name = self.random.choice(self.random.choice(self.papers).authors or ("Ada Quill",))
        first, last = name.split()[0], name.split()[-1]
        forms = [name, f"{first[0]}. {last}", f"{first} {name[-1].upper()}. {last}"]
        return self.random.choices(forms, [87, 6, 7])[0]

    def any_word(self) -> str:
        if self.random.random() < 0.7:
            return self.random.choice(self.all_words)
        return "".join(self.random.choices(string.ascii_lowercase, k=self.random.randint(2, 8)))

    def example(self) -> Example:
        self.pieces, self.intent = [], ""
        self.expand(self.rules["reply"], 0, "")
        text, owners = "", list[Piece]()
        style, is_sloppy = self.random.random(), self.random.random() < 0.2
        for piece in self.pieces:
            part = re.sub(" +", " ", piece.text)
            if not text or text[-1] in " \n(":
                part = part.lstrip(" ")
            if part and part[0] in ",.;:!?)'" and text.endswith(" ") and part != ":)":
                text, owners = text[:-1], owners[:-1]
            if is_sloppy and piece.intent != "foreign":
                part = re.sub(r"[a-z]{4,}", self.mistyped, part)
            if style < 0.5 and (not text or text[-2:] in (". ", "! ", "? ") or text[-1] == "\n"):
                part = part[:1].upper() + part[1:]
            text += part
            owners += [piece] * len(part)
        if style < 0.55:
            text = re.sub(r"\bi\b", "I", text)
        elif style < 0.75 and text.isascii():
            text = text.lower() if style > 0.57 else text.upper()
        example = _labelled(text.rstrip(), owners, self.listed())
        return self.example() if _cuts_a_list(example) else example

    def listed(self) -> set[str]:
        """A paper is mostly named by words that the digest shows, and a topic often is."""
        chances = {"title": 0.93, "subject": 0.2}
        named = [
            each.text for each in self.pieces if self.random.random() < chances.get(each.role, 0)
        ]
        keys = (word.key for word in words_of(" ".join(named)) if word.key.isalnum())
        return self.random.choice(self.digests).union(keys)

    def expand(self, choice: Choice, phrase: int, role: str) -> None:
        if choice.role:
            self.phrases += 1
            phrase, role = self.phrases, choice.role
        for node in self.random.choices(choice.runs, cum_weights=choice.weights)[0]:
            if isinstance(node, Choice):
                self.expand(node, phrase, role)
            elif node[0] == "@":
                self.clause, self.intent = self.clause + 1, node[1:].strip()
            elif node[0] == "$" and node[1:] in self.rules:
                self.expand(self.rules[node[1:]], phrase, role)
            else:
                text = self.fillers[node[1:]]() if node[0] == "$" else self.varied(node, role)
                self.pieces.append(Piece(text, self.clause, self.intent, phrase, role))

    def varied(self, text: str, role: str) -> str:
        """People leave out small words, and put in others that no phrasing foresees."""
        chance = self.random.random()
        if role or chance > 0.06:
            return text
        if chance < 0.03:
            return re.sub(r"\b(?:the|a|i|me|my) ", "", text, count=1)
        self.pieces, kept = [], self.pieces
        self.expand(self.rules["aside"], 0, "")
        aside, self.pieces = "".join(piece.text for piece in self.pieces), kept
        return re.sub(r"(?<=\w) ", f" {aside} ", text, count=1)

    def mistyped(self, word: re.Match[str]) -> str:
        if self.random.random() > 0.2:
            return word[0]
        at = self.random.randint(1, len(word[0]) - 2)
        head, (one, two), tail = word[0][:at], list(word[0][at : at + 2]), word[0][at + 2 :]
        other = self.random.choice(string.ascii_lowercase)
        return head + self.random.choice([two + one, two, one, one + one + two, other + two]) + tail


def _labelled(text: str, owners: Sequence[Piece], listed: set[str]) -> Example:
    example = Example(text, words_of(text), [], [], [], listed)
    last = Piece("", -1, "", 0, "")
    for word in example.words:
        piece = owners[word.start]
        example.begins.append(piece.clause != last.clause)
        example.intents.append(piece.intent)
        if piece.role == "place" and piece.text[0].isdigit():  # Each number of a list is a phrase.
            example.roles.append("place" if word.text[0].isdigit() else "")
        else:
            example.roles.append("+" if piece.role and piece.phrase == last.phrase else piece.role)
        last = piece
    for at in range(len(example.words) - 1, 1, -1):  # A conjunction goes with what follows it.
        if example.begins[at] and example.words[at - 1].key in CONJUNCTIONS:
            example.begins[at - 1 : at + 1] = True, False
            example.intents[at - 1] = example.intents[at]
    return example


def _cuts_a_list(example: Example) -> bool:
    """Chance may join "not 2" and "5" into "not 2, 5", which any reader takes for one list."""
    starts = [at for at, begins in enumerate(example.begins) if begins]
    for start, end in pairwise([*starts[1:], len(example.words)]):
        before = example.text[: example.words[start].start]
        clause = example.text[example.words[start].start : example.words[end - 1].end]
        last = re.search(r"(\d \d+|\d+)(?:,| &| \+| /)? ?$", before)
        first = re.fullmatch(r"(?:and |plus )?(\d+)(?:[\W\d]|and|please)*", clause)
        if last and first and int(last[1].split()[-1]) <= int(first[1]):
            return not (" " in last[1] and "," in last[0])  # But "not 7 8, 9" is two.
    return False
