"""Journals and alerts: finding them by name, and proposing some to a new reader."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast, get_args

from papertide.app.home import Home
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.formats import html_text
from papertide.core.records.profile import Direction
from papertide.core.records.subscription import (
    LONGEST_QUERY,
    AlertKind,
    Subscription,
    SubscriptionKind,
    is_code,
)
from papertide.core.text import counted, tidy, words
from papertide.nlp.embedding import similarity
from papertide.recommend.profile.alerts import alert_for, as_query
from papertide.recommend.profile.outlets import Outlet
from papertide.sources import crossref
from papertide.sources.europe_pmc import client as europe_pmc
from papertide.sources.europe_pmc.queries import query_for
from papertide.sources.openalex.client import EntityKind, OpenAlex
from papertide.sources.openalex.records import OpenAlexEntity
from papertide.store import privacy

_MOST_PROPOSED = 8
_MOST_LISTED = 6
_SAME_SUBJECT = 0.45
_TRIAL = dt.timedelta(days=30)
_ISSN = re.compile(r"(?:ISSN:? ?)?(\d{4})[-– ]?(\d{3}[\dX])", re.IGNORECASE)
_ORCID = re.compile(r"\b(?:\d{4}-){3}\d{3}[\dX]\b")
_ENTITIES: dict[str, EntityKind] = {
    "topic": "topics",
    "author": "authors",
    "institution": "institutions",
}


@dataclass(frozen=True, slots=True)
class _Choice:
    subscription: Subscription
    remark: str = ""
    """What tells it from others of its name."""

    def __str__(self) -> str:
        remark = f", {self.remark}" if self.remark else ""
        return f"{self.subscription.name}{remark} ({self.subscription.code})"


def find(home: Home, part: str, typed: str, kind: str) -> tuple[Subscription, tuple[str, ...]]:
    """The journal or the alert that is meant, and what a trial of it showed."""
    home.impatient_http.forget_outages()
    name = _checked(typed)
    return (_journal(home, name), ()) if part == "journal" else _alert(home, name, kind)


def journals_found(home: Home, names: Sequence[str]) -> list[Subscription]:
    """Those that can be found. Why any other was not added is a notice."""
    found = []
    for name in filter(str.strip, names):
        try:
            found.append(_journal(home, _checked(name)))
        except (InputError, NotFoundError, ServiceError) as error:
            home.progress.notice(f"The journal “{tidy(name)[:80]}” was not added. {error}")
    return found


def proposed(
    home: Home, outlets: Mapping[Direction, Outlet], fields: Sequence[str]
) -> list[Subscription]:
    """Alerts for the directions that arXiv does not cover. A notice says what is sent."""
    with home.database.reading() as connection:
        private = privacy.private_ids(connection)
    alerts: list[Subscription] = []
    sent: dict[str, list[str]] = {}
    for direction, outlet in outlets.items():
        # The name of a direction that a manuscript made may give the manuscript away.
        is_secret = not direction.statement and private & {one.paper for one in direction.picks}
        alert = alert_for(direction.name, outlet, fields)
        if alert and not is_secret and len(alerts) < _MOST_PROPOSED:
            sent.setdefault(alert.service, []).append(f"“{alert.code}”")
            alerts.append(_as_topic(home, alert) or alert)
    for service, queries in sent.items():
        home.progress.notice(
            f"For papers in journals, {service} is asked about {', '.join(queries)}. "
            "It is told nothing else of you. `papertide profile remove alert` ends that."
        )
    return alerts


def _journal(home: Home, name: str) -> Subscription:
    http = home.impatient_http
    if parts := _ISSN.fullmatch(name):
        issn = f"{parts[1]}-{parts[2].upper()}"
        if not (found := crossref.journal(http, issn)):
            raise NotFoundError(f"Crossref knows no journal with the ISSN {issn}.")
        return _journals([found])[0].subscription
    listed = crossref.find_journals(http, " ".join(_name_words(name)) or name)
    choices = _journals([one for one in listed if one.recent != 0])
    if not _called(choices, name) and (others := _journals_at_openalex(home, name)):
        return _journal(home, _only(others, name, "journal", "its ISSN").code)
    return _only(choices, name, "journal", "its ISSN")


def _journals_at_openalex(home: Home, name: str) -> list[_Choice]:
    """It also knows abbreviations and former names."""
    try:
        found = OpenAlex(home.impatient_http).find("sources", name)
    except ServiceError:
        return []
    return [
        _Choice(Subscription(kind="journal", code=one.issn, name=one.name))
        for one in found
        if one.name and is_code("journal", one.issn)
    ]


def _alert(home: Home, name: str, typed_kind: str) -> tuple[Subscription, tuple[str, ...]]:
    kind = cast(AlertKind, typed_kind.strip().lower() or "topic")
    if kind not in get_args(AlertKind):
        kinds = ", ".join(get_args(AlertKind))
        raise InputError(f"The kind of an alert is one of {kinds}; not {tidy(typed_kind)!r}.")
    if kind in _ENTITIES:
        return _entity(home, kind, name), ()
    alert = Subscription(kind=kind, code=as_query(name), name=name)
    return alert, _tried(home, alert) if kind == "europepmc" else ()


def _as_topic(home: Home, alert: Subscription) -> Subscription | None:
    """A topic also has the papers that use other words, and costs less of the budget."""
    if alert.kind != "keywords" or home.settings.offline:
        return None
    try:
        topics = OpenAlex(home.impatient_http).find("topics", alert.code)
    except ServiceError as error:
        home.progress.notice(f"{error} Keywords stand in for its topics.")
        return None
    if not (choices := _entities("topic", topics)):
        return None
    names = [choice.subscription.name for choice in choices]
    likeness = similarity(home.embeddings, [alert.code], names)[0]
    return choices[likeness.argmax()].subscription if likeness.max() >= _SAME_SUBJECT else None


def _entity(home: Home, kind: AlertKind, name: str) -> Subscription:
    client, code = OpenAlex(home.impatient_http), name.rpartition("/")[2].upper()
    orcid = _ORCID.search(name) if kind == "author" else None
    if orcid or is_code(kind, code):
        found = client.entity(_ENTITIES[kind], f"orcid:{orcid[0]}" if orcid else code)
        return _only(_entities(kind, [found] if found else []), name, kind, "its id")
    choices = _entities(kind, client.find(_ENTITIES[kind], name))
    if kind == "topic" and not choices:
        raise NotFoundError(f"OpenAlex has no topic “{name}”. Try an alert of the kind “keywords”.")
    return _only(choices, name, kind, "the id in brackets")


def _tried(home: Home, alert: Subscription) -> tuple[str, ...]:
    query_for(alert.code)
    if home.settings.offline:
        return ()
    today = home.now().date()
    try:
        count = europe_pmc.count_matches(home.impatient_http, alert.code, today - _TRIAL, today)
    except ServiceError as error:
        return (f"{error} The next digest tries it again",)
    return (f"It matches {counted(count, 'paper')} of the last {_TRIAL.days} days",)


def _journals(found: Sequence[crossref.CrossrefJournal]) -> list[_Choice]:
    return [
        _Choice(
            Subscription(kind="journal", code=issn, name=html_text(one.title) or issn),
            one.publisher,
        )
        for one in found
        if is_code("journal", issn := one.issns[0].upper())
    ]


def _entities(kind: SubscriptionKind, found: Sequence[OpenAlexEntity]) -> list[_Choice]:
    def remark(one: OpenAlexEntity) -> str:
        context = (*one.institutions[:1], *one.topics[:1]) if kind == "author" else [one.subfield]
        facts = [*(fact.name for fact in context), one.country_code]
        return ", ".join(filter(None, [*facts, counted(one.works_count, "work")]))

    return [
        _Choice(Subscription(kind=kind, code=one.id, name=one.name), remark(one))
        for one in found
        if one.name and is_code(kind, one.id)
    ]


def _called(choices: Sequence[_Choice], name: str) -> list[_Choice]:
    return [one for one in choices if _name_words(one.subscription.name) == _name_words(name)]


def _name_words(name: str) -> list[str]:
    """Without those that are left out or written as "&"."""
    return [word for word in words(name) if word not in ("the", "and")]


def _only(choices: Sequence[_Choice], name: str, noun: str, code: str) -> Subscription:
    """The one of exactly this name, or else the only one that was found."""
    meant = list({one.subscription.key: one for one in _called(choices, name) or choices}.values())
    if not meant:
        raise NotFoundError(f"No {noun} “{name}” was found.")
    if len(meant) > 1:
        listed = "; ".join(map(str, meant[:_MOST_LISTED]))
        raise InputError(f"“{name}” names no one {noun}. If it is here, give {code}: {listed}.")
    return meant[0].subscription


def _checked(typed: str) -> str:
    if not words(name := tidy(typed)):
        raise InputError("A name or topic needs at least one letter or digit.")
    if len(name) > LONGEST_QUERY:
        raise InputError(f"A journal's name or an alert has at most {LONGEST_QUERY} characters.")
    return name
