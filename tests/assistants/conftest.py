import json
from contextlib import ExitStack, closing

import pytest
from anyio.from_thread import start_blocking_portal
from graph.samples import MOON, TIDES, forum, save_forums, save_source
from mcp import Client
from world import write_days

from papertide import Library, Paper
from papertide.frontends.mcp.server import create_server
from papertide.frontends.mcp.session import AssistantSession


class Assistant:
    """The SDK's client, called without `await`."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def text(self, tool, arguments, fails=False):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        [content] = result.content
        assert result.is_error == fails, content.text
        return content.text

    def __call__(self, tool, **arguments):
        text = self.text(tool, arguments)
        assert len(text.encode()) < 8_000
        return json.loads(text)

    def error(self, tool, **arguments):
        return self.text(tool, arguments, fails=True)

    def all_of(self, tool, key, **arguments):
        reply = self(tool, **arguments)
        if "next_start" not in reply:
            return reply[key]
        return reply[key] + self.all_of(tool, key, **arguments | {"start": reply["next_start"]})


@pytest.fixture
def connect(words_alone):
    """To a server in this process, unless the parameters of another process are given."""
    with start_blocking_portal() as portal, ExitStack() as stack:

        def connected(process=None, *, reader=None, read_only=False):
            session = stack.enter_context(closing(AssistantSession(reader)))
            client = Client(process or create_server(session, read_only=read_only))
            return Assistant(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield connected


@pytest.fixture
def library(words_alone, tmp_path):
    with Library() as opened:
        opened.import_listings(write_days(tmp_path / "days", range(2)))
        yield opened


@pytest.fixture
def reader(library):
    return library.start("surface codes and fast radio bursts", name="ann")


@pytest.fixture
def tides(library, tmp_path):
    """The id of a paper with a full text and a forum."""
    paper = Paper(
        "2603.70001", TIDES, "We predict tides.", ("Ada Quill", "Bo Reed"), source="arxiv"
    )
    library.graph.insert(MOON, paper)
    library.graph.ingest(save_source(tmp_path / f"{paper.id}v1.gz"))
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
    return paper.id
