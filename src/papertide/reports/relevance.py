"""What a paper has to do with one reader."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.people import author_named
from papertide.nlp.similarity import Affinity
from papertide.nlp.terms import distinct, mentions, phrases_of, short_title

Closeness = Literal["close", "near", "far"]

# As a share of how alike the direction's own papers are.
_CLOSE, _NEAR, _NEAR_BY_NAME = 0.85, 0.67, 0.5
_LIKE_A_PICK = 0.5
_LATEST_PICKS = 60
_PHRASES = 3


@dataclass(frozen=True, slots=True)
class Fit:
    direction: Direction
    share: float
    phrases: tuple[str, ...]
    """The direction's own, where the title or abstract has them."""
    pick: Paper | None
    """The reader's paper that is most like it, if any is."""

    @property
    def closeness(self) -> Closeness:
        if self.share >= _CLOSE or (self.share >= _NEAR and self.pick):
            return "close"
        is_named = self.pick or any(" " in phrase for phrase in self.phrases)
        return "near" if self.share >= (_NEAR_BY_NAME if is_named else _NEAR) else "far"

    @property
    def interest(self) -> str:
        """In words, for retrieval."""
        direction = self.direction
        return ", ".join([direction.statement or direction.name, *direction.phrases[:_PHRASES]])

    def describe(self) -> str:
        name = f"“{self.direction.name}”"
        if self.closeness == "far":
            return f"This paper is far from your interests; the nearest of them is {name}."
        verdict = f"It fits {name}" if self.closeness == "close" else f"It borders on {name}"
        if self.phrases:
            return f"{verdict}: it mentions {', '.join(self.phrases)}."
        return f"{verdict}, by its subject rather than its words."


def fits(
    paper: Paper, profile: Profile, papers: Mapping[str, Paper], embeddings: Embeddings
) -> list[Fit]:
    """Best first. Having picked this very paper says nothing about how it fits."""
    affinity = Affinity({**papers, paper.id: paper}, embeddings)
    profile = profile.without_picks({paper.id})
    found = [_fit(paper, each, affinity) for each in profile.subjects]
    # A direction that was made of this paper alone has nothing left to compare with.
    found = [each for each in found if each.direction.statement or each.direction.picks]
    return sorted(found, key=lambda each: -each.share)


def remarks(paper: Paper, profile: Profile, fitting: Sequence[Fit]) -> Iterator[tuple[str, str]]:
    """Each with the words that a passage should be found for, if any."""
    if fitting:
        best = fitting[0]
        yield best.describe(), "" if best.closeness == "far" else best.interest
        if best.pick and best.closeness != "far":
            yield f"Of your papers, it is most like “{short_title(best.pick.title)}”.", ""
    for other in fitting[1:2]:
        if other.closeness == "close" and not other.direction.is_kin(fitting[0].direction):
            yield other.describe().replace("It fits", "It also fits", 1), other.interest
    for rule in profile.must_read:
        if rule.kind == "author" and (name := author_named(paper, rule.value)):
            yield f"You follow its author {name}.", ""
        elif rule.kind not in ("author", "institution") and mentions(paper.text, rule.value):
            yield f"You asked to see every paper on “{rule.value}”.", rule.value
    for topic in profile.muted:
        if mentions(paper.text, topic):
            yield f"It mentions “{topic}”, which you muted.", topic


def _fit(paper: Paper, direction: Direction, affinity: Affinity) -> Fit:
    own = tuple(pick for pick in direction.picks if not pick.loose)[-_LATEST_PICKS:]
    direction = direction.replace(picks=own)
    [closeness], cohesion = affinity.to(direction, [paper.id])
    stated = list(phrases_of(direction.statement or direction.name).values())
    # "Networks" alone is no sign of "graph neural networks".
    whole = [p for p in stated if " " in p or sum(p in each.split() for each in stated) == 1]
    known = [*direction.phrases, *sorted(whole, key=lambda each: -each.count(" "))]
    phrases = distinct((each for each in known if mentions(paper.text, each)), _PHRASES)
    fit = Fit(direction, float(closeness) / max(cohesion, 0.01), tuple(phrases), None)
    likeness = affinity.between([paper.id], [pick.paper for pick in own])[0]
    if own and likeness.max() >= _LIKE_A_PICK:
        return replace(fit, pick=affinity.papers[own[int(likeness.argmax())].paper])
    return fit
