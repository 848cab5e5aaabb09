"""Adding a second cold start to a profile, without losing what it has learned."""

from papertide.core.records.profile import Direction, Profile
from papertide.nlp.affinity import Affinity
from papertide.recommend.profile.edits import by_weight, same

_ONE_SUBJECT = 0.8
_RAISE = 0.4


def combine(old: Profile, new: Profile, affinity: Affinity) -> Profile:
    new = new.without_picks({pick.paper for pick in old.picks()})
    kept = (d for d in old.directions if not any(same(d.name, topic) for topic in new.muted))
    old = old.replace(directions=tuple(kept))
    directions = {each.key: each for each in old.directions}
    for added in new.directions:
        if not added.statement and not added.picks:
            continue
        twin = next((each for each in old.directions if _is_twin(each, added, affinity)), None)
        if twin is None:
            directions[added.key] = added.replace(since=max(old.active_days, default=added.since))
            continue
        twin = directions[twin.key]
        weight = round(twin.full_weight + _RAISE * (1 - twin.full_weight), 3)
        directions[twin.key] = twin.replace(
            weight=weight,
            full_weight=weight,
            statement=max(twin.statement, added.statement, key=len),
            origins=tuple(dict.fromkeys(twin.origins + added.origins)),
            picks=added.picks + twin.picks,
        )
    wanted = [each.name for each in new.directions]
    muted = {topic: s for topic, s in old.muted.items() if not any(same(topic, n) for n in wanted)}
    likings = {name: getattr(old.preferences, name) | values for name, values in new.preferences}
    return old.replace(
        about=old.about if new.about in old.about else f"{old.about} {new.about}".strip(),
        directions=by_weight(directions.values()),
        topics=new.topics | old.topics,
        authors=new.authors | old.authors,
        institutions=new.institutions | old.institutions,
        muted=muted | new.muted,
        preferences=old.preferences.replace(**likings),
        categories=tuple(dict.fromkeys(old.categories + new.categories)),
        categories_chosen=old.categories_chosen or new.categories_chosen,
        feeds=tuple(dict.fromkeys(old.feeds + new.feeds)),
    )


def _is_twin(known: Direction, added: Direction, affinity: Affinity) -> bool:
    if same(known.name, added.name) or known.key == added.key:
        return True
    if added.statement:
        return False
    closeness, cohesion = affinity.to(known, [pick.paper for pick in added.picks])
    return bool(closeness.mean() >= _ONE_SUBJECT * cohesion)
