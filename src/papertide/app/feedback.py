"""A reader's answers, typed or clicked, as events in their log."""

import datetime as dt
from collections.abc import Mapping, Sequence
from functools import cache

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.errors import InputError, ModelError
from papertide.core.records.digest import Digest, Entry, Verdict
from papertide.core.records.events import Feedback, Reply
from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Profile
from papertide.core.text import counted, tidy
from papertide.recommend.commands.paraphrase import Paraphrase, paraphrase
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene, rule_kind
from papertide.recommend.learning.drift import drift_messages
from papertide.recommend.profile.alerts import with_alerts
from papertide.recommend.profile.categories import with_categories
from papertide.store import papers, readers

InView = Mapping[int, str]
"""The ids of the papers that a page showed, by their numbers."""

_HINT = 'Try "1 3 5-7", "not 2", "none", "more on TOPIC", "less TOPIC" or "always show NAME".'
_TITLE_IN_A_NOTICE = 60


def learn_from_reply(
    home: Home, log: EventLog, text: str, digest: Digest | None, in_view: InView | None = None
) -> Reply:
    """Read a typed reply to that digest, log what it asks for, and learn from it."""
    profile = log.profile()
    entries = {entry.paper.id: entry for entry in digest.entries} if digest else {}
    shown = [entry.paper for entry in entries.values()]
    recent = cache(lambda: _recent_papers(home, log))
    hidden = _hidden_places(digest, in_view)
    scene = Scene(shown, profile, _today(home, log), recent, home.embeddings, hidden)
    event, asked, unclear = read_reply(text, scene, lambda said: _paraphrased(home, said, scene))
    guess = "; ".join(part.guess for part in unclear if part.guess)
    changes: tuple[str, ...] = ()
    if event.selected or event.rejected or event.skipped or event.edits:
        changes = learn_from(home, log, event.replace(digest=digest and digest.date), profile)
    elif not asked:
        cause = f"Not understood: {'; '.join(map(str, unclear))}."
        advice = f"Did you mean “{guess}”?" if guess else _HINT
        raise InputError(
            f"{cause if unclear else 'That says nothing.'} Nothing was changed. {advice}"
        )
    earlier = {pick.paper for pick in profile.picks()}.intersection(event.skipped)
    if earlier and not (event.selected or event.rejected):
        changes += (f"Kept your {counted(len(earlier), 'earlier pick')}; “not N” drops one",)
    rejected = {passed.paper for passed in profile.rejected}
    if regained := [str(entries[id].rank) for id in event.selected if id in rejected]:
        changes += (f"You had rejected number {', '.join(regained)}, and that is withdrawn",)
    return Reply(
        selected=tuple(entries[id].paper for id in event.selected),
        rejected=tuple(entries[id].paper for id in event.rejected),
        changes=changes,
        not_understood=tuple(map(str, unclear)),
        answers=tuple(_why_listed(entries[id]) for id in asked),
        unclear_text="; ".join(part.text for part in unclear),
        guess=guess,
    )


def learn_from(home: Home, log: EventLog, event: Feedback, before: Profile) -> tuple[str, ...]:
    """Log the event and learn from it. Returns its changes in words, with any news of drift."""
    event = with_categories(event, before, home.embeddings)
    event = with_alerts(event, before, home.embeddings)
    log.record(event)
    return (*event.changes, *drift_messages(before, log.profile()))


def judge(
    log: EventLog, paper: Paper, verdict: Verdict | None, in_view: InView | None = None
) -> tuple[str, ...]:
    """Log a click that selects or rejects one paper, or withdraws that, unless it is so already."""
    with log.home.database.reading() as connection:
        day = readers.days_shown(connection, log.reader_id, [paper.id]).get(paper.id)
        digest = readers.get_digest(connection, log.reader_id, day) if day and verdict else None
    title = f"“{_shortened(paper.title)}”"
    # A paper may have been read before a digest listed it, so a withdrawal looks further back.
    if log.verdicts(since=day if day and verdict else BEGINNING).get(paper.id) == verdict:
        state = f"{verdict} already" if verdict else "neither selected nor rejected"
        return (f"Nothing changed, since {title} was {state}",)
    others = [id for id in digest.ids() if id != paper.id] if digest else []
    said = f"{verdict.capitalize() if verdict else 'Withdrew your answer on'} {title}"
    log.record(
        Feedback(
            digest=day,
            selected=(paper.id,) if verdict == "selected" else (),
            rejected=(paper.id,) if verdict == "rejected" else (),
            cleared=() if verdict else (paper.id,),
            skipped=tuple(id for id in others if in_view is None or id in in_view.values()),
            changes=(said,),
        )
    )
    return (said,)


def select_first_papers(log: EventLog, ids: Sequence[str]) -> tuple[str, ...]:
    """Log the papers that were picked from the suggestions. They enter the reading list."""
    stored = tuple(dict.fromkeys(log.home.stored_paper(id).id for id in ids))
    if not stored:
        return ()
    changes = (f"Selected {counted(len(stored), 'paper')} for your library",)
    log.record(Feedback(selected=stored, changes=changes))
    return changes


def kind_of_rule(home: Home, log: EventLog, value: str) -> str:
    """Whether a must-read rule names an author, an institution or a keyword."""
    return rule_kind(tidy(value), cache(lambda: _recent_papers(home, log)))


def _hidden_places(digest: Digest | None, in_view: InView | None) -> set[int]:
    if digest is None or in_view is None:
        return set()
    places = dict(enumerate(digest.ids(), 1))
    if not in_view.items() <= places.items():
        raise InputError(
            "This day was ranked again since the page was loaded, so its papers have new numbers. "
            "Nothing was changed. Check the numbers, and send it again."
        )
    return places.keys() - in_view.keys()


def _paraphrased(home: Home, clauses: Sequence[str], scene: Scene) -> list[Paraphrase]:
    """The language model's reading of the clauses that are in doubt."""
    if home.language_model is None:
        return []
    try:
        return list(paraphrase(home.language_model, clauses, scene))
    except ModelError as error:
        home.progress.notice(f"Read without the language model. {error}")
        return []


def _today(home: Home, log: EventLog) -> dt.date:
    """The day that "this week" counts from. Offline, the stored papers are the only calendar."""
    with home.database.reading() as connection:
        day = readers.current_day(connection, log.reader_id)
    is_replay = home.settings.offline and day != BEGINNING
    return day if is_replay else max(day, home.now().date())


def _why_listed(entry: Entry) -> str:
    return f"Number {entry.rank}, “{_shortened(entry.paper.title)}”: {entry.why}"


def _recent_papers(home: Home, log: EventLog) -> list[Paper]:
    """The papers of the day shown last, by which a name is told from a topic."""
    with home.database.reading() as connection:
        shown = readers.day_shown_last(connection, log.reader_id)
        day = shown or papers.last_listing_day(connection)
        return papers.listed_on(connection, day) if day else []


def _shortened(title: str) -> str:
    """Cut between words, and never inside a formula."""
    if len(title) <= _TITLE_IN_A_NOTICE:
        return title
    title = title[:_TITLE_IN_A_NOTICE].rsplit(" ", 1)[0]
    if title.count("$") % 2:
        title = title.rpartition("$")[0]
    return title.rstrip(" ,:;") + "…"
