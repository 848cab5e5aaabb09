"""The PDFs that are attached to a paper in the reader's Zotero. Each is fetched when needed."""

from contextlib import closing
from pathlib import Path

from papertide.app.event_log import EventLog
from papertide.app.holdings import pdfs_in_zotero
from papertide.app.home import Home
from papertide.app.own_files import Filing, file_under
from papertide.app.zotero.session import api_for, saved_link
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.parsing import parse_bytes
from papertide.parsing.limits import LIMITS
from papertide.sources.zotero.client import ZoteroApi

_MOST_TRIED = 3
_NAME = "The PDF in Zotero"


def attached_text(log: EventLog, paper: Paper) -> tuple[Filing, Document, bytes] | None:
    """None if there is none. One with the paper's title beats a supplement."""
    home, keys, saved = log.home, pdfs_in_zotero(log, paper), saved_link(log)
    if not (keys and saved):
        return None
    with closing(api_for(home, saved)) as api:
        return _best(home, api, paper, keys[:_MOST_TRIED])


def _best(
    home: Home, api: ZoteroApi, paper: Paper, keys: list[str]
) -> tuple[Filing, Document, bytes]:
    others, errors = [], []
    for key in keys:
        try:
            data = api.file(key, LIMITS.size)
            document = parse_bytes(data, _NAME)
        except (InputError, ServiceError) as error:
            errors.append(error)
            continue
        try:
            return file_under(home, Path(key), document, meant=paper), document, data
        except InputError:
            others.append((Filing(paper), document, data))
    if not others:
        raise ServiceError(f"The PDF in Zotero could not be read. {errors[0]}")
    home.progress.notice(f"The PDF in Zotero does not show the title of {paper.id}, but is used.")
    return others[0]
