"""Naming directions from their own papers."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from papertide.core.categories import archive_of, find_category
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.phrases import key_phrases, overlaps

_SAMPLE = 40
_PHRASES = 6
_PICKS_TO_FOLLOW = 3


def describe_directions(
    profile: Profile, papers: Mapping[str, Paper], keys: Collection[str]
) -> Profile:
    """Refresh the phrases of these directions. A name is final once a direction is established."""
    subjects = profile.subjects
    passed = [papers[each.paper] for each in profile.skipped[-_SAMPLE:]]
    names = [each.name for each in subjects if each.name != each.key or each.statement]

    def described(direction: Direction) -> Direction:
        own = [papers[pick.paper] for pick in direction.picks if not pick.loose][-_SAMPLE:]
        if direction.key not in keys or not own:
            return direction
        others = [
            papers[pick.paper]
            for each in subjects
            if each is not direction
            for pick in each.picks[-_SAMPLE:]
        ]
        # Skips come from the reader's own subjects, so they would hide what a direction is about.
        is_new = direction in profile.candidates
        phrases = key_phrases(own, others + passed * is_new, _PHRASES)
        homes = Counter(_homes(own)).most_common(3)
        direction = direction.replace(
            phrases=tuple(phrases), categories=tuple(code for code, _ in homes)
        )
        if direction.statement or not (is_new or direction.name == direction.key):
            return direction
        taken = [name for name in names if name != direction.name]
        free = [each for each in phrases if not any(overlaps(each, name) for name in taken)]
        names.append(_name(free or phrases, own[0]))
        return direction.replace(name=names[-1])

    return profile.replace(
        directions=tuple(map(described, profile.directions)),
        candidates=tuple(map(described, profile.candidates)),
        categories=_followed(profile, papers),
    )


def _followed(profile: Profile, papers: Mapping[str, Paper]) -> tuple[str, ...]:
    """Categories that were only suggested are joined by those in which picks keep appearing."""
    followed = profile.categories
    if profile.categories_chosen or not followed:
        return followed
    picks = (p for each in profile.directions for p in each.picks[-_SAMPLE:] if p.kind != "opened")
    homes = Counter(_homes(papers[pick.paper] for pick in picks))
    return followed + tuple(
        code
        for code, count in homes.items()
        if count >= _PICKS_TO_FOLLOW and not {code, archive_of(code)}.intersection(followed)
    )


def _homes(papers: Iterable[Paper]) -> Iterator[str]:
    """The primary category of each, where it is a known one."""
    return filter(None, (find_category(code) for each in papers for code in each.categories[:1]))


def _name(phrases: list[str], paper: Paper) -> str:
    if not phrases:
        return paper.title[:60]
    return phrases[0] if " " in phrases[0] else ", ".join(phrases[:2])
