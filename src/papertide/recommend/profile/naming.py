"""Describing directions: their names, their phrases, and the categories of their papers."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from papertide.core.categories import archive_of, find_category
from papertide.core.records.paper import Paper
from papertide.core.records.profile import RENAMED, Direction, Pick, Profile
from papertide.core.text import short_title
from papertide.nlp.embedding import Embeddings
from papertide.nlp.group_names import names_for
from papertide.nlp.subjects import shared_subjects
from papertide.nlp.topics import same_topic

_SAMPLE, _LIBRARY_SAMPLE = 40, 150
_PHRASES = 6
_PICKS_TO_FOLLOW = 3


def describe_directions(
    profile: Profile, papers: Mapping[str, Paper], keys: Collection[str], embeddings: Embeddings
) -> Profile:
    """Refresh the phrases of these directions. A name is final once a direction is established."""
    subjects = profile.subjects
    skipped = [papers[skip.paper] for skip in profile.skipped[-_SAMPLE:]]
    names = [known.name for known in subjects if known.name != known.key or known.statement]

    def described(direction: Direction) -> Direction:
        own = [papers[pick.paper] for pick in _sample(direction)]
        if direction.key not in keys or not own:
            return direction
        others = [
            papers[pick.paper]
            for other in subjects
            if other is not direction
            for pick in other.picks[-_SAMPLE:]
        ]
        is_new = direction in profile.candidates
        if is_new:  # Skips come from the established subjects, and would hide what those are about.
            others += skipped
        phrases = shared_subjects(own, others, _PHRASES)
        primary = Counter(_primary_categories(own)).most_common(3)
        direction = direction.replace(
            phrases=tuple(phrases), categories=tuple(code for code, _ in primary)
        )
        is_readers = direction.statement or RENAMED in direction.origins
        if is_readers or not (is_new or direction.name == direction.key):
            return direction
        taken = [name for name in names if name != direction.name]
        # A small library's strays are too few to mislead, and they show how wide its subject is.
        is_small = not is_new and len(direction.picks) <= _SAMPLE
        named = [papers[pick.paper] for pick in direction.picks] if is_small else own
        fitting = names_for(named, others, embeddings)
        free = (name for name in fitting if not any(same_topic(name, other) for other in taken))
        names.append(next(free, short_title(own[0].title)))
        return direction.replace(name=names[-1])

    return profile.replace(
        directions=tuple(map(described, profile.directions)),
        candidates=tuple(map(described, profile.candidates)),
        categories=_followed(profile, papers),
    )


def _sample(direction: Direction) -> list[Pick]:
    """Its latest picks; or, while it has only a library's, some from all over that."""
    picks = [pick for pick in direction.picks if not pick.loose]
    if picks and picks[-1].kind == "seed":
        return picks[:: len(picks) // _LIBRARY_SAMPLE + 1]
    return picks[-_SAMPLE:]


def _followed(profile: Profile, papers: Mapping[str, Paper]) -> tuple[str, ...]:
    """Categories that were only suggested are joined by those in which picks keep appearing."""
    followed = profile.categories
    if profile.categories_chosen or not followed:
        return followed
    picks = (
        pick
        for direction in profile.directions
        for pick in direction.picks[-_SAMPLE:]
        if pick.is_strong
    )
    primary = Counter(_primary_categories(papers[pick.paper] for pick in picks))
    return followed + tuple(
        code
        for code, count in primary.items()
        if count >= _PICKS_TO_FOLLOW and not {code, archive_of(code)}.intersection(followed)
    )


def _primary_categories(papers: Iterable[Paper]) -> Iterator[str]:
    """The primary category of each paper, where it is a known one."""
    return filter(None, (find_category(code) for paper in papers for code in paper.categories[:1]))
