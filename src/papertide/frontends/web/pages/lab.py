"""The lab's page, and what it adds to a digest's and a paper's."""

from contextlib import suppress

from fastapi import APIRouter, Response

from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.digest import Digest
from papertide.core.records.lab import LabNews, LabOverview
from papertide.core.records.paper import Paper
from papertide.frontends.web.request_context import CurrentContext, RequestContext

router = APIRouter()


@router.get("/lab")
def lab(context: CurrentContext) -> Response:
    return context.page("lab", lab=context.reader.lab.overview())


def news_on(context: RequestContext, digest: Digest) -> LabNews | None:
    return context.reader.lab.news(digest) if context.reader.has_colleagues else None


def overview_of(context: RequestContext, paper: Paper) -> LabOverview | None:
    """None for what cannot be shared: a manuscript, or a submission that is no paper yet."""
    if context.reader.has_colleagues:
        with suppress(InputError, NotFoundError):
            return context.reader.lab.overview(paper.id)
    return None
