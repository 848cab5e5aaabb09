"""The graph in the digest: what it knows of the candidates, and teaching it the best of them."""

from collections.abc import Sequence

from papertide.app.candidates import Candidates
from papertide.app.home import Home
from papertide.core.records.digest import GraphFacts
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import counted


def facts_for(home: Home, profile: Profile, candidates: Candidates) -> dict[str, GraphFacts]:
    from papertide.graph.facts import facts_about

    ids = [paper.id for paper in candidates.papers]
    return facts_about(home, ids, kept_picks(profile), candidates.covered.day)


def fetch_full_texts(home: Home, papers: Sequence[Paper]) -> bool:
    """Those that are on arXiv, as they were announced. True if any text is new."""
    wanted = [f"{paper.id}v1" for paper in papers if arxiv_id(paper.id) == paper.id]
    if not wanted or home.settings.offline:
        return False
    from papertide.graph.ingest.requests import ingest

    # Semantic Scholar's counts would be today's, which is after the digest's date.
    tally = ingest(home, wanted, {"skip_scholar": True})
    if missing := len(wanted) - tally.added - tally.known:
        home.progress.notice(
            f"{tally.stopped} Ranking {counted(missing, 'paper')} without full text.".strip()
        )
    return tally.added > 0


def kept_picks(profile: Profile) -> set[str]:
    """Without those that were only opened."""
    return {pick.paper for pick in profile.picks() if pick.kind != "opened"}
