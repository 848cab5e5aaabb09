"""What a text is about, in phrases that a colleague would use: real topics, and never scraps.

They draw on the shipped vocabulary, so they are for showing, and must reach no benchmark's score.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from papertide.core.records.paper import Paper
from papertide.nlp.phrase_uses import Use, name_of, uses, uses_by_key
from papertide.nlp.terms import distinct, has_phrase, stemmed
from papertide.nlp.topics import are_kindred, mentions, written_out
from papertide.nlp.vocabulary import is_known_word, known_topic, topic_key

_EVERYDAY = 1_200
"""A single word that more of the vocabulary's papers use, one in fifty, names no subject."""


@dataclass(frozen=True, slots=True)
class PaperTopic:
    name: str
    is_in_title: bool
    uses: int

    @property
    def is_main(self) -> bool:
        """Whether it is more than mentioned in passing."""
        return self.is_in_title or self.uses > 1


def subjects_of(
    paper: Paper, titles: Sequence[str] = (), vouched: Container[str] = ()
) -> dict[str, PaperTopic]:
    """The paper's topics by their keys, in order. One within a longer one is left out.

    A single word is a subject only where someone made it one, in the paper's title or in one of
    `titles`. `vouched` has the keys of more topics, for fields that the vocabulary lacks.
    """
    by_key = uses_by_key(paper.text)
    found: dict[str, PaperTopic] = {}
    reached = -1
    for use in sorted(uses(paper.text), key=lambda use: (use.first, -use.last)):
        same = by_key[use.key]
        is_topic = (use.is_term or use.key in vouched) and any(one.ends for one in same)
        if is_topic and use.last > reached and _is_subject(use, (paper.title, *titles)):
            is_in_title = has_phrase(paper.title, use.written)
            name = name_of(same, only_in_titles=is_in_title and len(same) == 1)
            found.setdefault(use.key, PaperTopic(name, is_in_title, len(same)))
            reached = use.last
    return found


def shared_subjects(papers: Sequence[Paper], others: Sequence[Paper], limit: int) -> list[str]:
    """The real topics that most of `papers` share and few of `others` have, most telling first."""
    having: dict[str, list[PaperTopic]] = defaultdict(list)
    for paper in papers:
        for key, topic in _own_subjects(paper).items():
            having[key].append(topic)
    # The vocabulary lacks other fields than arXiv's. There, two titles must vouch for a phrase.
    titled = defaultdict(list)
    for paper in papers:
        for key, use in {use.key: use for use in uses(paper.title)}.items():
            if use.begins and use.ends and use.is_plain and " " in use.written:
                titled[key].append(use)
    for key, same in titled.items():
        if len(same) >= max(2, len(having.get(key, ())) + 1):
            having[key] = [PaperTopic(name_of(same, only_in_titles=True), True, 1)] * len(same)

    def merit(key: str) -> float:
        reach = sum(1 + 2 * topic.is_in_title for topic in having[key]) * (1 + (" " in key))
        elsewhere = sum(f" {key} " in stemmed(paper.text) for paper in others)
        return reach * (1 - elsewhere / (len(others) + 1)) ** 3

    shared = (key for key in having if len(having[key]) >= min(2, len(papers)))
    names = (
        min((topic.name for topic in having[key]), key=lambda name: sum(map(str.isupper, name)))
        for key in sorted(shared, key=merit, reverse=True)
    )
    return unlike(names, limit)


def unlike(phrases: Iterable[str], limit: int, besides: Sequence[str] = ()) -> list[str]:
    """As `distinct`, but "superconductors" adds nothing to "superconductivity" either."""
    return distinct(phrases, limit, besides, _repeats)


def is_everyday(word: str) -> bool:
    """Whether papers use it on any subject, as they use "design" and "billion"."""
    known = known_topic(word)
    return known.papers > _EVERYDAY if known else is_known_word(word)


@lru_cache(maxsize=2_000)
def _own_subjects(paper: Paper) -> dict[str, PaperTopic]:
    return subjects_of(paper)


def _repeats(first: str, second: str) -> bool:
    ours, theirs = (stemmed(written_out(phrase)).split() for phrase in (first, second))
    shared = sum(any(are_kindred(one, other) for other in theirs) for one in ours)
    return shared >= min(2, len(ours), len(theirs))


def _is_subject(use: Use, titles: Sequence[str]) -> bool:
    if " " in use.written or use.key != topic_key(use.written):
        return True
    is_noun = use.ends and not is_everyday(use.written)
    return is_noun and any(mentions(title, use.written) for title in titles)
