"""A paper by its id at OpenAlex, as a search beyond the store shows it."""

import re
from dataclasses import replace

from papertide.core.errors import InputError, ServiceError
from papertide.core.http.client import Http
from papertide.core.progress import Progress
from papertide.sources.openalex.client import OpenAlex
from papertide.sources.openalex.records import ID_PREFIX
from papertide.sources.source import Found, IdLookup, lookup_failure

_ID = re.compile(rf"{ID_PREFIX}W\d+")


def _look_up(http: Http, ids: list[str], progress: Progress) -> Found:
    found: Found = {}
    for id in progress.track(ids, "Looking up papers", len(ids)):
        try:
            work = OpenAlex(http).work(id.removeprefix(ID_PREFIX))
            found[id] = replace(work.paper(), id=id) if work else f"OpenAlex has no paper {id}."
        except InputError as error:
            found[id] = f"OpenAlex's record of {id} is of no use: {error}."
        except ServiceError as error:
            found[id] = lookup_failure(id, error)
    return found


LOOKUP = IdLookup(id_name="OpenAlex id", accepts=lambda id: bool(_ID.fullmatch(id)), find=_look_up)
