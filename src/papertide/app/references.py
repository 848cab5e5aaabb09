"""Asking OpenAlex for the references and affiliations that a digest can use, and can do without."""

import datetime as dt
from collections.abc import Sequence

from papertide.app.home import Home
from papertide.app.subscriptions import own_authors
from papertide.core.errors import ServiceError
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import stable_hash
from papertide.sources.openalex.citations import works_of
from papertide.sources.openalex.client import OpenAlex
from papertide.store import catalogue, privacy
from papertide.store.outcomes import Outcome

OUTCOME = "OpenAlex's citations"
"""The name of the service in the record of failures."""
_PICKS_TRIED = 200


def fetch_links(home: Home, profile: Profile, best: Sequence[Paper], day: dt.date) -> bool:
    """One request for the best papers, and one for some picks. True if it learned anything."""
    picked = {pick.paper for pick in profile.picks() if pick.is_strong}
    with home.database.reading() as connection:
        links = catalogue.links_of(connection, picked | {paper.id for paper in best})
        skipped = privacy.private_ids(connection) | {one.paper_id for one in links if one.cites}
    # Other picks each day, so that those which OpenAlex lacks do not hold up the rest.
    turn = sorted(picked - skipped, key=lambda id: stable_hash(day, id))[:_PICKS_TRIED]
    groups = [[paper for paper in best if paper.id not in skipped], home.papers_in_order(turn)]
    client, has_learned = OpenAlex(home.impatient_http), False
    try:
        for group in groups:
            found = works_of(client, group)
            with home.database.writing() as connection:
                links = [work.links(paper.id) for paper, work in found]
                catalogue.put_links(connection, links, home.now().date())
            has_learned |= bool(found)
        if has_learned and not own_authors(profile):  # Else their citations must work too.
            note_success(home)
    except ServiceError as error:
        note_failure(home, error)
    return has_learned


def note_failure(home: Home, error: ServiceError) -> None:
    outcome = Outcome(problem=str(error), since=home.now().date())
    if home.outcomes.get("service", OUTCOME) != outcome:  # One digest may meet it twice.
        home.progress.notice(f"{error} The digest goes on without its latest citations.")
    home.outcomes.put("service", OUTCOME, outcome)


def note_success(home: Home) -> None:
    home.outcomes.put("service", OUTCOME, Outcome())
