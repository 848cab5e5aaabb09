"""Cues that a sentence has from those around it."""

import re
from collections.abc import Iterator, Sequence

from papertide.reports.sentences import THEOREM, Sentence

_CONTRIBUTIONS = re.compile(r"\bcontributions?\b.*(?::|as follows\.|fold\.)$", re.IGNORECASE)
_LIMITATIONS = re.compile(
    r"\b(?:several|some|a few|a number of|two|three|certain|following|not without) (?:\w+ )?"
    r"(?:limitations|caveats)(?: (?:in|to|of) (?:this|our) \w+)?(?: that [\w ]+)?[.:]$",
    re.IGNORECASE,
)
_COINED = re.compile(r"\b[A-Za-z][\w-]*[A-Z][\w-]*")
_ITEMS = 5
_SHORTEST_ITEM = 10
_OVERVIEW = 2
_TURNING = {
    "abstract": {"here", "offers", "studies", "acts"},
    "introduction": {"here", "offers", "studies"},
}
_TO_OUTCOME = {
    "finds": 2.5,
    "compares": 1,
    "quantity": 0.5,
    "uses": -1,
    "how": -1,
    "offers": -1,
    "studies": -1,
}

Found = Iterator[tuple[int, str]]


def add_standing(title: str, sentences: Sequence[Sentence], cues: Sequence[set[str]]) -> None:
    """`cues` holds, for each sentence, those of its wording."""
    for place, cue in [*_own_facts(title, sentences), *_lists(sentences)]:
        cues[place].add(cue)
    for place, cue in [*_turns(sentences, cues), *_overview(sentences)]:
        cues[place].add(cue)
    for place, cue in _moves(sentences, cues):
        cues[place].add(cue)


def _own_facts(title: str, sentences: Sequence[Sentence]) -> Found:
    # In "RICE: Breaking through ...", the name stands for the work as "our method" does.
    head, colon, _ = title.partition(":")
    name = head if colon and _COINED.fullmatch(head) else ""
    for place, each in enumerate(sentences):
        facts = {
            "cites": any(mention.kind == "citation" for mention in each.mentions),
            "theorem": (theorem := THEOREM.match(each.text)),
            "others": theorem and "[" in each.text[: theorem.end() + 1],
            "ours": name and name in each.text,
            "opens": each.role in ("abstract", "introduction")
            and (not place or sentences[place - 1].role != each.role),
        }
        yield from ((place, cue) for cue, holds in facts.items() if holds)


def _turns(sentences: Sequence[Sentence], cues: Sequence[set[str]]) -> Found:
    """An abstract and an introduction set the scene, and then turn to the authors' own work."""
    for role, turning in _TURNING.items():
        places = [place for place, each in enumerate(sentences) if each.role == role]
        turn = next((n for n in places if cues[n] & turning), len(sentences))
        scene = [n for n in places if n < turn]
        if own := places[len(scene) :]:
            yield own[0], "turn"
            yield from ((n, "scene") for n in scene if not cues[n] & {"we", "theorem"})
            yield from ((n, "own") for n in own if not cues[n] & {"others", "cites"})


def _moves(sentences: Sequence[Sentence], cues: Sequence[set[str]]) -> Found:
    """After its turn, an abstract says what was done, and then what came of it."""
    abstract = [place for place, each in enumerate(sentences) if each.role == "abstract"]
    own = [n for n in abstract if "own" in cues[n] and not cues[n] & {"turn", "signposts"}]
    leaning = [sum(_TO_OUTCOME.get(cue, 0) for cue in cues[place]) for place in own]

    def fit(border: int) -> float:
        return sum(leaning[border:]) - sum(leaning[:border]) - 0.2 * abs(border - len(own) / 2)

    border = max(range(len(own) + 1), key=fit)
    for number, (place, lean) in enumerate(zip(own, leaning, strict=True)):
        is_outcome = lean > 0 if abs(lean) >= 1 else number >= border
        yield place, "outcome" if is_outcome else "means"


def _lists(sentences: Sequence[Sentence]) -> Found:
    for place, opener in enumerate(sentences):
        if opener.role == "introduction" and _CONTRIBUTIONS.search(opener.text):
            # Of each item, the first sentence that is more than a run-in heading.
            items: dict[int | None, int] = {}
            for later, each in enumerate(sentences[place + 1 : place + 40], place + 1):
                if each.role == opener.role and len(each.text.split()) >= _SHORTEST_ITEM:
                    items.setdefault(each.paragraph, later)
            yield from ((each, "listed") for each in list(items.values())[:_ITEMS])
        elif opener.role in ("conclusion", "limitations") and _LIMITATIONS.search(opener.text):
            yield place, "signposts"
            for later, each in enumerate(sentences[place + 1 : place + 12], place + 1):
                if each.paragraph == opener.paragraph or later == place + 1:
                    yield later, "conceded"


def _overview(sentences: Sequence[Sentence]) -> Found:
    paragraphs = list(dict.fromkeys(each.paragraph for each in sentences if each.role == "method"))
    first = paragraphs[:_OVERVIEW]
    yield from ((n, "overview") for n, each in enumerate(sentences) if each.paragraph in first)
