"""What the graph holds of a paper's reviews, for its digest entry and its report."""

import datetime as dt
from collections.abc import Iterable

from papertide.app.home import Home
from papertide.core.records.digest import Entry
from papertide.core.records.graph import Review, Submission
from papertide.core.records.reviewing import Reviewing
from papertide.graph.graph_view import GraphView
from papertide.reports.concerns import reviewing
from papertide.sources.openreview.venues import score_scale


def reviews_of(graph: GraphView, submissions: Iterable[Submission]) -> tuple[Reviewing, ...]:
    """One for each submission, oldest first."""
    found = []
    for submission in sorted(submissions, key=lambda submission: str(submission.time)):
        notes = list(graph.find(Review, submission_id=submission.id, kind="review"))
        told, scale = reviewing(submission, notes), score_scale(submission.venue)
        # An import may bring scores that are not on the venue's usual scale.
        if scale and all(scale.lowest <= float(one) <= scale.highest for one in told.scores):
            told = told.replace(scale=f"{scale.lowest}–{scale.highest}")
        found.append(told)
    return tuple(found)


def with_reviews(home: Home, entry: Entry, day: dt.date) -> Entry:
    """With those of its paper's latest submission, as they stood at the end of the day."""
    graph = GraphView(home).as_of(day)
    found = reviews_of(graph, graph.find(Submission, paper_id=entry.paper.id))
    telling = (one for one in reversed(found) if one.scores or one.concerns or one.decision)
    return entry.replace(reviewing=next(telling, None))
