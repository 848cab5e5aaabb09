"""The new works of a topic, an author or an institution, or those that hold some keywords."""

import datetime as dt
from collections.abc import Iterator

from papertide.core.http.client import Http
from papertide.core.records.paper import Batch
from papertide.core.records.subscription import Subscription, service_of
from papertide.sources.catalogues import Catalogue, cut_short
from papertide.sources.openalex.client import OpenAlex
from papertide.sources.openalex.lookup import LOOKUP
from papertide.sources.source import Dating, Source

_FILTERS = {
    "topic": "topics.id",
    "author": "authorships.author.id",
    "institution": "authorships.institutions.lineage",
}
_PAPERS = (
    "article|review|preprint|letter|conference-paper|data-paper|software-paper"
    "|book|book-chapter|dissertation|report"
)
# Either way, one fetch costs at most 20 units of the budget.
_MOST_LISTED, _MOST_SEARCHED = 2000, 200


def _pages(http: Http, alert: Subscription, since: dt.date, until: dt.date) -> Iterator[Batch]:
    window = {"from_publication_date": str(since), "to_publication_date": str(until)}
    filters = window | {"type": _PAPERS, "is_retracted": "false"}
    if alert.kind == "keywords":
        # It searches full texts too, so the best matches are the ones that matter.
        for page in OpenAlex(http).works(filters, search=alert.code, most=_MOST_SEARCHED):
            yield Batch(new=page.papers, links=page.links, problems=page.problems)
        return
    filters[_FILTERS[alert.kind]] = alert.code
    for page in OpenAlex(http).works(filters, sort="publication_date:desc", most=_MOST_LISTED):
        yield Batch(new=page.papers, links=page.links, problems=page.problems)
        yield cut_short(alert, _MOST_LISTED, page.total)


# Only a paid plan can ask when a record was made, so the window is one of publication dates.
_CATALOGUE = Catalogue(pages=_pages, first_days=14, overlap_days=14, is_metered=True)

SOURCE = Source(
    names=("openalex",),
    accepts=lambda key: service_of(key) == "OpenAlex",
    fetch=_CATALOGUE.fetch,
    dating=Dating.ISSUE,
    lookup=LOOKUP,
)
