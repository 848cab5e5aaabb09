"""The alerts that directions need where arXiv does not cover them, told without any service."""

import re
from collections.abc import Sequence

from papertide.core.records.events import Feedback
from papertide.core.records.profile import Direction, Profile, subscribed
from papertide.core.records.subscription import Subscription
from papertide.core.text import words
from papertide.nlp.embedding import Embeddings
from papertide.nlp.terms import STOP_WORDS
from papertide.recommend.profile.confirmations import describe_edit
from papertide.recommend.profile.edits import subscribing
from papertide.recommend.profile.outlets import Outlet, outlet_of

_MOST_WORDS = 4
"""No more are sent for a direction. A paper must hold them all."""
_LONGEST_WORD = 60
_MOST_IN_CONTEXT = 8
_QUERY_SYNTAX = re.compile(r'["“”():*\[\]]|\b(?:AND|OR|NOT)\b')


def outlets_of(
    directions: Sequence[Direction], fields: Sequence[str], embeddings: Embeddings
) -> dict[Direction, Outlet]:
    """The other directions and the reader's `fields` decide where a name has several meanings."""

    def context(direction: Direction) -> str:
        others = [*fields, *(other.name for other in directions if other != direction)]
        return ", ".join(others[:_MOST_IN_CONTEXT])

    return {one: outlet_of(one.name, context(one), embeddings) for one in directions}


def alert_for(name: str, outlet: Outlet, fields: Sequence[str] = ()) -> Subscription | None:
    """A query of the telling words of a direction's name."""
    terms = [word for word in _telling_words(name) if len(word) <= _LONGEST_WORD][:_MOST_WORDS]
    if outlet == "arxiv" or not terms:
        return None
    # In the humanities, "taxation" is no subject without its place or period.
    setting = _telling_words(fields[0]) if outlet == "journals" and len(fields) == 1 else []
    if len(setting + terms) <= _MOST_WORDS:
        terms = list(dict.fromkeys(setting + terms))
    code = " ".join(terms)
    return Subscription(kind="europepmc" if outlet == "life" else "keywords", code=code, name=code)


def as_query(typed: str) -> str:
    """Plain words lose their stop words, which no index holds. A written query stays as it is."""
    straight = re.sub("[“”]", '"', typed)
    return straight if _QUERY_SYNTAX.search(typed) else " ".join(_telling_words(typed)) or typed


def _telling_words(text: str) -> list[str]:
    """As they were typed, so that "CAR-T" stays whole. In capitals, "US" is no stop word."""
    typed = (word.strip("'‘’,.;!?") for word in _QUERY_SYNTAX.sub(" ", text).split())
    return [
        word for word in typed if words(word) and (word.isupper() or word.lower() not in STOP_WORDS)
    ]


def with_alerts(feedback: Feedback, profile: Profile, embeddings: Embeddings) -> Feedback:
    """A reader who has alerts gets one for a new direction too, or its papers would not come."""
    known = {subject.key for subject in profile.subjects}
    followed = {alert.key for alert in subscribed(profile, "alert")}
    context = ", ".join(direction.name for direction in profile.directions[:_MOST_IN_CONTEXT])
    for edit in feedback.edits if followed else ():
        if (edit.action, edit.part) == ("set", "direction") and edit.value not in known:
            alert = alert_for(edit.value, outlet_of(edit.value, context, embeddings))
            if alert and alert.key not in followed:
                added = subscribing(alert)
                feedback = feedback.replace(
                    edits=(*feedback.edits, added),
                    changes=(*feedback.changes, describe_edit(profile, added)),
                )
    return feedback
