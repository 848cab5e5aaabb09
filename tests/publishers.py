"""arXiv, bioRxiv and a journal on loopback, which publish as time passes and fail on request."""

import datetime as dt
from zoneinfo import ZoneInfo

from loopback import Reply
from sources.replies import details, feed, feed_entry, oai, preprint, record, rss

EASTERN = ZoneInfo("America/New_York")
FIRST_DAY = dt.date(2026, 3, 3)
"""A Tuesday. Daylight saving time begins in the United States on the Sunday after it."""
DAY = dt.timedelta(days=1)
ABOUT = "surface codes"
_ABSTRACT = "A surface code and its decoder."


class Publishers:
    """Each publishes one paper on a day that it works. `now` is the true time."""

    def __init__(self, server):
        self.now = dt.datetime(2026, 3, 9, 12, tzinfo=dt.UTC)
        self.faults = set()
        """Any of the routes' names, "old feed", "repeated feed" and "late harvest"."""
        self.journal = f"{server.url}/journal"
        self.journal_days = set()
        routes = {
            "feed": ("/atom/*", self._feed),
            "harvest": ("/oai", self._harvest),
            "biorxiv": ("/details/*", self._biorxiv),
            "journal": ("/journal", self._journal),
        }
        for name, (path, answer) in routes.items():
            server.on(path, self._unless_down(name, answer))

    def arxiv_days(self):
        """The days whose lists are out: OAI-PMH has each at 22:30 on the evening before."""
        last = (self.now.astimezone(EASTERN) + dt.timedelta(minutes=90)).date()
        return [day for day in _days(FIRST_DAY, last) if day.weekday() < 5]

    def _unless_down(self, name, answer):
        return lambda request: Reply(status=503) if name in self.faults else answer(request)

    def _feed(self, _request):
        day = listed = self.now.astimezone(EASTERN).date()
        if self.faults & {"old feed", "repeated feed"}:
            listed -= DAY
        entry = feed_entry(arxiv_id(listed), abstract=_ABSTRACT, title=title(listed))
        entry = entry.replace("cs.CL", "quant-ph")
        return feed(listed if "old feed" in self.faults else day, entry * (listed.weekday() < 5))

    def _harvest(self, request):
        days = self.arxiv_days()[: -1 if "late harvest" in self.faults else None]
        records = (
            record(arxiv_id(day), day, "2 Mar 2026 10:00", extra=_abstract()).replace(
                "On tides", title(day)
            )
            for day in days
            if str(day) >= request.query["from"]
        )
        return oai(self.now.astimezone(dt.UTC).date(), *records).replace("cs.CL", "quant-ph")

    def _biorxiv(self, request):
        first, last, _ = request.path.split("/")[3:]
        rows = (
            preprint(day.day, date=str(day), title=f"{title(day)} in cells", abstract=_ABSTRACT)
            for day in _days(FIRST_DAY, self.now.astimezone(EASTERN).date())
            if first <= str(day) <= last
        )
        return details(*rows)

    def _journal(self, _request):
        """Its papers are dated in turn by their day, by an issue to come, and by one long past."""
        items = (
            f"<title>{title(day)} in print</title><description>{_ABSTRACT}</description>"
            f"<dc:identifier>10.1234/{day}</dc:identifier>"
            f"<dc:date>{(day, '2026-09-01', '2026-01-01')[day.day % 3]}</dc:date>"
            for day in sorted(self.journal_days)
            if day <= self.now.astimezone(dt.UTC).date()
        )
        return rss(*items)


def arxiv_id(day):
    return f"2603.{day.day:02}000"


def title(day):
    return f"Surface codes of distance {day.day}"


def _abstract():
    return f"<abstract>{_ABSTRACT}</abstract>"


def _days(first, last):
    return [first + count * DAY for count in range((last - first).days + 1)]
