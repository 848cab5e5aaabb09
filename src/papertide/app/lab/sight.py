"""What one reader may see of the lab. Every page, command and message asks here."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import get_args

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.records.lab import ClubPaper, Consent, LabPick, SentPaper
from papertide.core.records.paper import Paper, has_public_id
from papertide.store import lab, privacy, readers
from papertide.store.database import newest_change
from papertide.store.lab import Share

_Picks = Mapping[str, dt.datetime]
_known_picks: dict[tuple[str, int], tuple[object, _Picks]] = {}
"""By store and reader, so that a click on a page does not read every colleague's whole log."""


class Sight:
    """It holds the consents of the moment at which it was made, so make one for each use."""

    def __init__(self, home: Home, reader_id: int) -> None:
        self._home, self._reader_id = home, reader_id
        with home.database.reading() as connection:
            self._names = {id: name for name, id in readers.names(connection).items()}
            self._consenting = {
                kind: lab.consenting(connection, kind) for kind in get_args(Consent)
            }
            self._shares = lab.shares_seen_by(connection, reader_id)
        self.name = self._names.get(reader_id, "")

    def consents_of(self, name: str) -> tuple[Consent, ...]:
        return tuple(kind for kind, given in self._consenting.items() if name in given)

    def colleagues(self) -> tuple[str, ...]:
        """Those who can be sent papers."""
        return tuple(name for name in self._consenting["reachable"] if name != self.name)

    def received(self) -> dict[int, SentPaper]:
        """By the id of the share, newest first."""
        return self._as_sent([one for one in self._shares if one.recipient_id == self._reader_id])

    def sent(self) -> dict[int, SentPaper]:
        own = (one for one in self._shares if one.reader_id == self._reader_id)
        return self._as_sent([one for one in own if one.recipient_id])

    def club(self) -> dict[int, ClubPaper]:
        """By the id of the share: the coming dates, the undated, and then the past."""
        today = self._home.now().date()
        listed = [one for one in self._shares if one.recipient_id is None]
        listed.sort(key=lambda one: _place_in_club(one.day, today))
        papers = self._home.papers(one.paper_id for one in listed)
        return {
            one.id: ClubPaper(
                papers[one.paper_id],
                self._proposer(one),
                one.note,
                one.day,
                is_past=(one.day or today) < today,
            )
            for one in listed
        }

    def picked_by(self, paper: str) -> tuple[str, ...]:
        """All who show that they picked it, this reader too."""
        return tuple(name for name, picks in self._picks.items() if paper in picks)

    def also_picked_by(self, paper: str) -> tuple[str, ...]:
        return tuple(name for name in self.picked_by(paper) if name != self.name)

    def picks_since(self, moment: dt.datetime, *, but: Collection[str] = ()) -> list[LabPick]:
        """First the papers with the most readers, and among those the latest."""
        times: dict[str, list[dt.datetime]] = defaultdict(list)
        for name in self._picks.keys() - but:
            for paper, time in self._picks[name].items():
                if time > moment:
                    times[paper].append(time)
        names = {id: tuple(one for one in self.picked_by(id) if one not in but) for id in times}
        ids = sorted(times, key=lambda id: (len(names[id]), max(times[id]), id), reverse=True)
        published = filter(_seems_published, self._home.papers_in_order(ids))
        return [LabPick(paper, names[paper.id]) for paper in published]

    @cached_property
    def _picks(self) -> dict[str, _Picks]:
        return {name: _picks_of(self._home, id) for name, id in self._consenting["picks"].items()}

    def _proposer(self, share: Share) -> str:
        name = self._names[share.reader_id]
        return name if name == self.name or self.consents_of(name) else ""

    def _as_sent(self, many: list[Share]) -> dict[int, SentPaper]:
        papers = self._home.papers(one.paper_id for one in many)
        is_reachable = "reachable" in self.consents_of(self.name)
        return {
            one.id: SentPaper(
                papers[one.paper_id],
                self._names[one.reader_id],
                self._names[one.recipient_id or 0],
                one.note,
                one.made_at,
                is_new=is_reachable and one.state in ("new", "posted"),
            )
            for one in many
        }


def _picks_of(home: Home, reader_id: int) -> _Picks:
    """When each paper entered the reader's reading list. Manuscripts are left out."""
    key = home.database.name, reader_id
    with home.database.reading() as connection:
        # A restore is a change of the store too.
        state = newest_change(connection), readers.last_event(connection, reader_id)
    known_state, picks = _known_picks.get(key, (None, {}))
    if state != known_state:
        listed = EventLog(home, reader_id).reading_list()
        with home.database.reading() as connection:
            private = privacy.private_ids(connection)
        picks = {id: entry.at for id, entry in listed.items() if entry.at and id not in private}
        _known_picks[key] = state, picks
    return picks


def _seems_published(paper: Paper) -> bool:
    """A link alone does not show it: that of a BibTeX entry may lead to a draft."""
    return bool(paper.link and (has_public_id(paper) or paper.venue))


def _place_in_club(day: dt.date | None, today: dt.date) -> tuple[int, int]:
    if day is None:
        return 1, 0
    return 0 if day >= today else 2, abs((day - today).days)
