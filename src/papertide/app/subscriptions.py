"""How far each category, feed, journal and alert has been fetched, and whether it works."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from papertide import sources
from papertide.app.home import Home
from papertide.app.inbox import horizon
from papertide.core.categories import find_category
from papertide.core.errors import InputError
from papertide.core.records.paper import FetchFailure
from papertide.core.records.profile import Profile
from papertide.store import papers
from papertide.store.outcomes import Outcome

_DAY = dt.timedelta(days=1)
_MOST_CAUSES = 2
_FIRST_RUN = 3 * _DAY
_LASTING = 2 * _DAY
"""A feed that has failed for this long, while other sources work, is taken to be out of order."""


@dataclass(frozen=True, slots=True)
class Failures:
    """What went wrong when a reader's subscriptions were last fetched."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """By subscription, for those that failed."""
    is_total: bool = False

    @property
    def passing(self) -> list[str]:
        """The causes that a later try may not meet, each once."""
        failed = self.outcomes.values()
        return list(dict.fromkeys(outcome.problem for outcome in failed if not outcome.is_lasting))

    @property
    def lasting(self) -> dict[str, Outcome]:
        return {key: outcome for key, outcome in self.outcomes.items() if outcome.is_lasting}

    @property
    def causes(self) -> list[str]:
        """Why a digest is incomplete. A lasting failure counts only while nothing else works."""
        failed = self.outcomes.values() if self.is_total else ()
        causes = self.passing or list(dict.fromkeys(outcome.problem for outcome in failed))
        if len(causes) > _MOST_CAUSES:  # Without a network, every feed has one of its own.
            return [causes[0], f"{len(causes) - 1} other sources failed too."]
        return causes


def followed(profile: Profile) -> list[str]:
    # A digest asks for citations itself, and does not wait for them.
    keys = (one.key for one in profile.subscriptions if one.kind != "citing")
    return [*profile.followed_categories(), *profile.feeds, *keys]


def own_authors(profile: Profile) -> list[str]:
    """The reader's ids at OpenAlex, if they want to hear who cites them."""
    return [one.code for one in profile.subscriptions if one.kind == "citing"]


def cursors_of(home: Home, subscriptions: Sequence[str]) -> dict[str, dt.date | None]:
    """The day through which each is complete. One that a wrong clock or date set is taken back."""
    now = home.now()
    with home.database.reading() as connection:
        stored = papers.get_cursors(connection, subscriptions)
    cursors: dict[str, dt.date | None] = {}
    for key in subscriptions:
        if key in stored:
            day, fetched_at = stored[key]
            is_ahead = day > horizon(home) or fetched_at > now + _DAY
            cursors[key] = _taken_back(home, key, day) if is_ahead else day
        else:  # If the first tries failed, it starts where the first would have.
            outcome = home.outcomes.get("source", key)
            since = outcome.since if outcome else None
            cursors[key] = since - _FIRST_RUN if since and since < now.date() else None
    return cursors


def note_fetch(
    home: Home, subscriptions: Sequence[str], failures: Mapping[str, FetchFailure]
) -> Failures:
    """Record how a fetch of these went. Those without a failure worked."""
    today, is_total = home.now().date(), len(failures) == len(subscriptions)
    failed = {}
    for key in subscriptions:
        if failure := failures.get(key):
            old = home.outcomes.get("source", key) or Outcome()
            since = min(old.since or today, today)
            is_stuck = _is_feed(key) and not is_total and today - since >= _LASTING
            is_lasting = failure.is_lasting or is_stuck or (old.is_lasting and _is_feed(key))
            failed[key] = old.replace(problem=failure.cause, since=since, is_lasting=is_lasting)
        home.outcomes.put("source", key, failed.get(key, Outcome()))
    return Failures(failed, is_total)


def last_failures(home: Home, subscriptions: Sequence[str]) -> Failures:
    if home.settings.offline:
        return Failures()
    known = {key: home.outcomes.get("source", key) for key in subscriptions}
    failed = {key: outcome for key, outcome in known.items() if outcome and outcome.problem}
    return Failures(failed, is_total=len(failed) == len(known))


def try_feed(home: Home, feed: str) -> tuple[str, ...]:
    """Refuse a feed that will not work. Returns a warning for one that only may not."""
    if home.settings.offline:
        return ()
    home.impatient_http.forget_outages()
    present = sources.Present(home.now())
    batches = sources.registry.fetch_new(home.impatient_http, {feed: None}, present)
    failures = {key: failure for batch in batches for key, failure in batch.failures.items()}
    if feed in failures and failures[feed].is_lasting:
        raise InputError(f"{failures[feed].cause} It was not added.")
    causes = note_fetch(home, [feed], failures).causes
    return tuple(f"{cause} The next digest tries it again" for cause in causes)


def feeds_that_work(home: Home, feeds: Sequence[str]) -> tuple[str, ...]:
    """Those that `try_feed` does not refuse. What it says of each is a notice."""
    kept = []
    for feed in home.progress.track(feeds, "Trying feeds", len(feeds)) if feeds else ():
        try:
            for warning in try_feed(home, feed):
                home.progress.notice(f"{warning}.")
            kept.append(feed)
        except InputError as error:
            home.progress.notice(str(error))
    return tuple(kept)


def _taken_back(home: Home, subscription: str, day: dt.date) -> dt.date | None:
    """The run that set it may have left a gap, so it goes to the source's list before that run."""
    names = sources.registry.names_of_source(subscription)
    with home.database.writing() as connection:
        earlier = min(papers.last_days_of(connection, names, day, 2), default=None)
        if earlier:
            papers.set_cursors(connection, {subscription: earlier}, home.now())
    return earlier


def _is_feed(subscription: str) -> bool:
    return find_category(subscription) is None
