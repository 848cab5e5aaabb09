"""The server as a whole: its process, its errors and its guards."""

import json
import os
import sqlite3
import sys
import threading
from contextlib import closing

import pytest
from graph.samples import save_source, source
from loopback import Loopback
from mcp import StdioServerParameters
from world import date, on

from papertide import Library
from papertide.app.home import STORE_FILE
from papertide.frontends.mcp.server import TOOLS

SECRET = "quokka"


def naming(paper):
    """A call of each tool that takes a paper."""
    for name, tool in TOOLS.items():
        others = {"question": "Which decoder?", "verdict": "select"}
        given = {"paper": paper, "papers": [paper]}
        if given.keys() & tool.model_fields.keys():
            yield name, {k: v for k, v in (given | others).items() if k in tool.model_fields}


def dump(home):
    with closing(sqlite3.connect(home / STORE_FILE)) as store:
        return list(store.iterdump())


def test_in_a_process_of_its_own_it_keeps_prints_off_the_wire_and_locks_nothing(
    connect, reader, home, tmp_path, caplog
):
    script = tmp_path / "noisy.py"
    script.write_text(
        "import os, sys\n"
        "from papertide.frontends import cli, mcp\n"
        "show = mcp.server.as_text\n"
        "assert not {'numpy', 'sqlalchemy'} & sys.modules.keys()\n"
        "mcp.server.as_text = lambda *given: os.write(1, b'noise') and show(*given)\n"
        "cli.main()\n"
    )
    arguments = [str(script), "mcp", "--reader", "ann"]
    call = connect(
        StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})
    )
    assert list(call.tools()) == list(TOOLS)
    first = call("digest")["papers"][0]["id"]
    assert call("feedback", text="1")["selected"] == [first]
    with closing(sqlite3.connect(home / STORE_FILE, timeout=0)) as store:
        store.execute("BEGIN EXCLUSIVE")
    reader.undo()
    assert call("library")["papers"] == []
    assert "No stored paper" in call.error("read", paper="nothing")
    assert caplog.records == []


def test_in_a_terminal_it_prints_what_a_client_needs(command, monkeypatch, home):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    printed = json.loads(command("--reader", "ann", "mcp", "--read-only").out)
    entry = printed["mcpServers"]["papertide"]
    assert entry["args"] == ["mcp", "--reader", "ann", "--read-only"]
    assert entry["env"] == {"PAPERTIDE_HOME": str(home)}


def test_tools_that_change_are_marked_and_a_read_only_server_lacks_them(connect, reader):
    marked = [
        name for name, tool in connect().tools().items() if not tool.annotations.read_only_hint
    ]
    assert marked == ["digest", "feedback", "judge", "undo"]
    call = connect(read_only=True)
    assert all(tool.annotations.read_only_hint for tool in call.tools().values())
    assert TOOLS.keys() - call.tools().keys() == {"feedback", "judge", "undo"}
    assert "read-only" in call.error("feedback", text="1")


def test_a_read_only_server_leaves_the_store_as_it_is(connect, library, reader, tides, home):
    call = connect(read_only=True)
    assert "No digest has been made" in call("digest")["notes"][0]
    assert reader.stored_digest() is None
    reader.digest(date(0))
    library.similar(tides)
    before = dump(home)
    assert "in no digest yet" in call("digest")["notes"][0]
    for name, arguments in naming(tides):
        if name in call.tools():
            call(name, **arguments)
    call("search", query="tides")
    assert dump(home) == before


def test_no_tool_opens_a_file_or_fetches_an_address(connect, reader, tmp_path, monkeypatch):
    file = save_source(tmp_path / "draft.gz", opening=f"The {SECRET} decoder is fast")
    (tmp_path / "part.tex").write_text(f"The {SECRET} studies a surface code. " * 5)
    stored = on("codes", 0)[0].id
    save_source(tmp_path / stored, opening=f"The {SECRET} decoder is fast")
    monkeypatch.chdir(tmp_path)
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        call = connect()
        for paper in (str(file), file.name, file.as_uri(), f"{server.url}/draft.pdf"):
            for name, arguments in naming(paper):
                assert "No stored paper" in call.error(name, **arguments)
        assert server.paths == []
        for name, arguments in naming(stored):
            assert SECRET not in call.text(name, arguments)
        including = rf"\input{{part}} \input{{{(tmp_path / 'part').as_posix()}}} A surface code"
        for text in ("part.tex", source(including)):
            assert SECRET not in call.text("related", {"text": text})


def test_an_outage_is_told_and_the_abstract_still_serves(connect, library, monkeypatch):
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        reply = connect()("passages", paper=on("codes", 0)[0].id)
    assert "No full text could be had" in " ".join(reply["notes"])
    assert [passage["place"] for passage in reply["passages"]] == ["Abstract"]


def test_it_sees_only_its_own_reader(connect, library, reader, tmp_path):
    draft = save_source(tmp_path / "a.gz", title=f"Surface codes that the {SECRET} decodes")
    manuscript = reader.report(draft).paper.id
    library.start("surface codes", name="bob")
    ann, bob, nobody = (connect(reader=name) for name in ("ann", "bob", None))
    assert SECRET in ann.text("search", {"query": SECRET})
    for other in (bob, nobody):
        assert other("search", query=SECRET)["papers"] == []
        assert SECRET not in other.text("ask", {"question": "What decodes surface codes?"})
    for name, arguments in naming(manuscript):
        assert "No stored paper" in bob.error(name, **arguments)
    assert bob("library")["papers"] == []
    assert "reader: Extra" in bob.error("library", reader="ann")
    refusal = nobody.error("profile")
    assert "--reader" in refusal
    assert "bob" not in refusal


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("ask", {"question": "Why?", "paper": "1"}, "takes question, papers"),
        ("search", {"query": "codes", "limit": 0}, "limit: Input should be greater"),
        ("search", {}, "Type some words"),
        ("digest", {"date": "soon"}, "date: Input should be a valid date"),
        ("papers", {"papers": []}, "at least 1"),
        ("feedback", {"text": ""}, "Nothing was changed"),
        ("summarise", {}, "no such tool"),
    ],
)
def test_errors_reach_the_model_in_words(connect, reader, tool, arguments, words):
    assert words in connect().error(tool, **arguments)


def test_a_list_may_come_as_one_item_or_as_a_json_string(connect, library):
    call, id = connect(), on("codes", 0)[0].id
    assert call("papers", papers=id) == call("papers", papers=json.dumps([id]))


def test_a_crash_tells_nothing_of_itself_and_the_server_goes_on(connect, reader, monkeypatch):
    monkeypatch.setattr(Library, "search", lambda *_, **__: {}[SECRET])
    call = connect()
    assert SECRET not in call.error("search", query="codes")
    assert call("profile")["directions"]


def test_the_home_is_closed_when_idle_and_opened_again(connect, reader, monkeypatch):
    closed, close = threading.Event(), Library.close
    monkeypatch.setattr("papertide.frontends.mcp.session._IDLE", 0)
    monkeypatch.setattr(Library, "close", lambda library: (close(library), closed.set()))
    call = connect()
    profile = call("profile")
    assert closed.wait(60)
    assert call("profile") == profile
