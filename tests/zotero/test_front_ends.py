"""The commands, the pages, and `doctor --live`. None of them may show the key."""

import io
import logging

import pytest
from web.conftest import Client
from world import date, on
from zotero_server import KEY, as_item

from papertide.app.event_log import event_logs
from papertide.app.maintenance import live
from papertide.app.reader import log_of
from papertide.frontends.web import request_context

FORM = {"referer": "http://127.0.0.1/zotero"}


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 60)


def test_the_commands(server, library, command, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    assert "not connected" in command("zotero", "status", status=1).err
    assert "refused the key" in command("zotero", "connect", "--key", "wrong", status=1).err
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{KEY}\n"))
    shown = [command("zotero", "connect", "--key", "-")]
    assert "ada’s library, at zotero.org" in shown[-1].out
    paper = library.reader().digest(date(0)).entries[0].paper
    library.reader().judge(paper.id, "selected")
    shown += [
        command("zotero", "choose", "--send-to", "Inbox"),
        command("zotero", "sync", "--dry-run"),
    ]
    assert "1 paper would be sent to “Inbox”" in shown[-1].out
    assert server.written == []
    shown += [command("zotero", "sync"), command("zotero", "status", "--json")]
    assert (shown[-1].json["papers"], shown[-1].json["unsent"]) == (7, 0)
    day = ("digest", "--date", date(0))
    for words in (("search", paper.id), day, (*day, "--format", "markdown")):
        assert " ".join(command(*words).out.split()).count("in your Zotero") == 1
    for listed in (
        command("search", paper.id, "--json").json,
        command(*day, "--json").json["papers"],
    ):
        assert [one["id"] for one in listed if one["in_zotero"]] == [paper.id]
    exports = [library.upkeep.export_reader("default"), library.reader().export_profile()]
    assert KEY not in repr([shown, exports, caplog.text, command("config")])
    assert all(KEY not in repr(request.query) for request in server.requests)

    command("zotero", "disconnect")
    assert len(list(library.reader().profile().picks())) == 7
    assert "not connected" in command("zotero", "sync", status=1).err


def test_the_pages(server, library):
    server.add(as_item(on("bursts", 10)[0]), server.add_collection("<b>Sky</b>"))
    client = Client(library)

    def post(action, **values):
        page = client.post(f"/do/zotero/{action}", data=values, headers=FORM).text
        assert KEY not in page
        assert "<b>Sky" not in page
        return page

    assert 'href="/zotero"' in client.page("/welcome").text
    assert "refused the key" in post("connect", key="wrong")
    assert "7 papers" in post("connect", key=KEY)
    post("choose", interests="<b>Sky</b>", sends="true", send_to="Inbox")
    reader = library.reader()
    assert "<b>Sky</b>" in [direction.name for direction in reader.profile().directions]
    paper = reader.digest(date(0)).entries[0].paper
    reader.judge(paper.id, "selected")
    assert "1 paper would be sent" in post("sync", dry_run="true")
    assert "1 paper sent" in post("sync")
    for path in ("/", "/library", f"/paper/{paper.id}"):
        assert client.page(path).text.count("In your Zotero") == 1
    assert client.get("/api/digest").json()["in_zotero"] == [paper.id]
    assert "Connect Zotero" in post("disconnect")


@pytest.mark.parametrize("server", ["local 10"], indirect=True)
def test_a_shared_server_does_not_hand_out_its_own_zotero(server, library):
    library.start("surface codes")
    secret = {"Authorization": f"Bearer {library.secrets.renew('default')}"}
    client = Client(library, "0.0.0.0", headers=secret)
    assert "is_local" not in client.page("/zotero").text
    assert client.post("/do/zotero/connect", data={"is_local": "true"}).status_code == 400
    assert server.requests == []


def test_the_live_check_asks_once(server, reader):
    home = log_of(reader).home
    [probe] = live._zotero(event_logs(home))
    server.loopback.requests.clear()
    [(_, said)] = live._try(home, [probe])
    assert ("lets Papertide read ada’s library" in said, len(server.requests)) == (True, 1)
    server.is_enabled = False
    list(live._try(home, [probe]))
    [finding] = live.recorded(home, event_logs(home), check=False)
    assert (finding.state, "refused the key" in finding.text) == ("fault", True)
