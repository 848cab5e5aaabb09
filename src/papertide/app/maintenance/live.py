"""`doctor --live`: one request to each service that a home would use, with the reply checked.

A further service needs a function that asks it, and a `ServiceProbe` in one of the lists below.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from papertide.app import attention, references, subscriptions
from papertide.app.delivery.channels import channel_for
from papertide.app.delivery.channels.base import Channel
from papertide.app.delivery.outgoing import hiding_address
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.app.zotero import checks, session
from papertide.core.categories import archive_of, is_arxiv_category
from papertide.core.errors import InputError, PapertideError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import public_address
from papertide.core.records.maintenance import Finding
from papertide.core.records.paper import FetchFailure
from papertide.core.records.profile import Profile
from papertide.core.records.subscription import each_once
from papertide.nlp.model_files import check_host
from papertide.sources import probes
from papertide.sources.downloads import DownloadCache
from papertide.store import outbox
from papertide.store.outcomes import Outcome

_TIMEOUT = 10.0
_AT_ONCE = 8
_REMEMBERED = dt.timedelta(days=2)
"""Nothing but another check shows that a service has recovered, so a failure is not kept long."""
_SOURCE_REMEDY = "Check the network, any proxy, and the `sources` settings."


@dataclass(frozen=True, slots=True)
class ServiceProbe:
    name: str
    """Under which its outcome is kept. It is never shown, since it may hold a key."""
    operator: str
    """The probes of one operator take turns. All others are sent at once."""
    ask: Callable[[Http], str]
    """Says what came, or raises a `ServiceError`."""
    area: str = "services"
    remedy: str = _SOURCE_REMEDY
    is_needed: bool = True
    """If not, its failure is a note and no fault."""
    subscriptions: Sequence[str] = ()
    """Those that it stands for. Its failure is kept and shown as theirs."""

    def failure(self, problem: str) -> Finding:
        return Finding(self.area, "fault" if self.is_needed else "note", problem, self.remedy)


def try_all(home: Home, readers: Mapping[str, EventLog]) -> Iterator[Finding]:
    """Sends no message and stores no paper. The failure of a subscription is only recorded."""
    if home.settings.offline:
        return
    home.progress.notice("Asking each service once. That can take a minute.")
    followed: list[str] = []
    failures: dict[str, FetchFailure] = {}
    for probe, said in _try(home, _probes(home, readers)):
        followed += probe.subscriptions
        if isinstance(said, str):
            yield Finding(probe.area, "ok", said)
        elif probe.subscriptions:
            failures |= dict.fromkeys(probe.subscriptions, FetchFailure(str(said)))
        else:
            yield probe.failure(str(said))
    subscriptions.note_fetch(home, followed, failures)


def recorded(home: Home, readers: Mapping[str, EventLog], *, check: bool) -> Iterator[Finding]:
    """The failures that `try_all` found lately. With `check`, those services are asked again."""
    if home.settings.offline:
        return
    every = _probes(home, readers)
    if check:
        list(_try(home, [probe for probe in every if _last_failure(home, probe)]))
    for probe in every:
        if failed := _last_failure(home, probe):
            yield probe.failure(f"Checked on {failed.since}: {failed.problem}")


def _last_failure(home: Home, probe: ServiceProbe) -> Outcome | None:
    last = home.outcomes.get("service", probe.name)
    return last if last and last.since and home.now().date() - last.since < _REMEMBERED else None


def _try(
    home: Home, chosen: Sequence[ServiceProbe]
) -> Iterator[tuple[ServiceProbe, str | PapertideError]]:
    timeout = min(home.settings.sources.timeout, _TIMEOUT)
    sources = home.settings.sources.model_copy(update={"timeout": timeout, "attempts": 1})

    def in_turn(group: list[ServiceProbe]) -> list[tuple[ServiceProbe, str | PapertideError]]:
        with Http(home.settings.model_copy(update={"sources": sources})) as http:
            return [(probe, _answer(probe, http)) for probe in group]

    groups = defaultdict(list)
    for probe in chosen:
        groups[probe.operator].append(probe)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for answers in pool.map(in_turn, groups.values()):
            for probe, said in answers:
                if not probe.subscriptions:
                    failed = Outcome(problem=str(said), since=home.now().date())
                    outcome = Outcome() if isinstance(said, str) else failed
                    home.outcomes.put("service", probe.name, outcome)
                yield probe, said


def _answer(probe: ServiceProbe, http: Http) -> str | PapertideError:
    try:
        return probe.ask(http)
    except PapertideError as error:
        return error


def _probes(home: Home, readers: Mapping[str, EventLog]) -> list[ServiceProbe]:
    profiles = [log.profile() for log in readers.values()]
    return [
        *_followed(home, profiles),
        *_paper_services(home, profiles),
        *_model_host(home),
        *_zotero(readers),
        *(probe for name, log in readers.items() for probe in _channels(home, name, log)),
    ]


def _followed(home: Home, profiles: Sequence[Profile]) -> Iterator[ServiceProbe]:
    codes = list(dict.fromkeys(code for one in profiles for code in one.followed_categories()))
    on_arxiv = list(filter(is_arxiv_category, codes))
    if on_arxiv or not profiles:
        ask = partial(probes.arxiv_feed, codes=on_arxiv or ["cs.DL"])
        yield ServiceProbe("arXiv feed", "arXiv", ask, subscriptions=on_arxiv)
    page = partial(probes.first_page, now=home.now())
    for name in ("bioRxiv", "medRxiv"):
        if own := [code for code in codes if archive_of(code) == name.lower()]:
            ask = partial(page, name=name, subscription=name.lower())
            yield ServiceProbe(name, "bioRxiv", ask, subscriptions=own)
    for feed in dict.fromkeys(feed for profile in profiles for feed in profile.feeds):
        shown = public_address(feed)
        ask = partial(page, name=f"The feed at {shown}", subscription=feed)
        yield ServiceProbe(feed, shown.partition("/")[0], ask, subscriptions=[feed])
    for one in each_once(one for profile in profiles for one in profile.subscriptions):
        if one.kind == "citing":
            continue
        ask = partial(page, name=f"{one.service}, for “{one.name}”,", subscription=one.key)
        yield ServiceProbe(one.key, one.service, ask, subscriptions=[one.key])


def _paper_services(home: Home, profiles: Sequence[Profile]) -> Iterator[ServiceProbe]:
    settings = home.settings.sources
    yield ServiceProbe("arXiv OAI-PMH", "arXiv", probes.arxiv_oai)
    yield ServiceProbe("arXiv query", "arXiv", probes.arxiv_query)
    yield ServiceProbe("arXiv files", "arXiv", probes.arxiv_files)
    if any(attention.applies_to(home, profile) for profile in profiles):
        ask = partial(probes.daily_list, today=home.now().date())
        remedy = "Digests are ranked without upvotes until it answers."
        yield ServiceProbe("daily list", "Hugging Face", ask, remedy=remedy, is_needed=False)
    yield ServiceProbe(
        "Semantic Scholar",
        "Semantic Scholar",
        probes.semantic_scholar,
        remedy="Only the graph's authors and citations use it. See sources.semantic_scholar_key.",
        is_needed=bool(settings.semantic_scholar_key),
    )
    remedy = "Until it answers, a PDF's title and authors are read from the PDF alone."
    yield ServiceProbe(
        "Crossref", "Crossref", probes.registry_of_dois, remedy=remedy, is_needed=False
    )
    if home.settings.digest.openalex == "always" or any(map(subscriptions.own_authors, profiles)):
        remedy = "Digests come without new citations until it answers, and then catch up."
        yield ServiceProbe(references.OUTCOME, "OpenAlex", probes.citations, remedy=remedy)
    if any(profile.subscriptions for profile in profiles):
        remedy = "Until it answers, reports on journals' papers rest on a PDF or the abstract."
        name = "Europe PMC"
        yield ServiceProbe(f"{name} text", name, probes.open_text, remedy=remedy, is_needed=False)
    if settings.openreview_user or settings.openreview_password:
        cache = DownloadCache.in_home(home.path, home.settings)
        yield ServiceProbe("OpenReview", "OpenReview", partial(probes.openreview, cache=cache))


def _model_host(home: Home) -> Iterator[ServiceProbe]:
    chosen = home.settings.embedder

    def ask(_: Http) -> str:
        return check_host(chosen.model, chosen.file)

    is_elsewhere = chosen.preset or chosen.url or Path(chosen.model).expanduser().is_dir()
    if chosen.enabled and not is_elsewhere:
        remedy = "It is needed only until each model has been downloaded."
        yield ServiceProbe("model host", "Hugging Face", ask, remedy=remedy, is_needed=False)


def _zotero(readers: Mapping[str, EventLog]) -> Iterator[ServiceProbe]:
    for name, log in readers.items():
        if saved := session.saved_link(log):
            yield ServiceProbe(
                session.outcome_name(log, "reading"),
                "Zotero",
                partial(checks.probe, name, saved),
                remedy=checks.REMEDY,
                is_needed=not saved.link.is_local,  # It need not be running just now.
            )


def _channels(home: Home, reader: str, log: EventLog) -> Iterator[ServiceProbe]:
    def ask(channel: Channel, subject: str, _: Http) -> str:
        channel.timeout = min(channel.timeout, _TIMEOUT)
        try:
            with hiding_address():
                return f"{subject}: {channel.check()}"
        except ServiceError as error:
            raise ServiceError(f"{subject}: {error}") from None

    with home.database.reading() as connection:
        found = outbox.channels_of(connection, log.reader_id)
    for saved in found:
        with suppress(InputError):  # `health` reports an address that is not valid.
            channel = channel_for(saved.address, home, log.reader_id)
            if channel.can_be_checked:
                subject = f"{reader}'s {saved.channel.name}"
                remedy = f"`papertide deliver add --name {saved.channel.name}` changes its address."
                check = partial(ask, channel, subject)
                yield ServiceProbe(
                    f"check {saved.address}", channel.kind, check, "channels", remedy
                )
