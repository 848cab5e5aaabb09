"""`doctor --live`, against loopback servers that stand in for every service."""

import gzip
import json

import pytest
from loopback import Reply
from receivers import PASSWORD
from sources.forum_replies import submission
from sources.replies import api_entry, details, feed, feed_entry, oai, preprint, record, rss

from papertide.app.maintenance.doctor import examine
from papertide.core.progress import SILENT

DAY = "2026-03-02"
SOURCE = gzip.compress(rb"\documentclass{article}\begin{document}Tides\end{document}")
REPLIES = {
    "/atom/*": feed(DAY, feed_entry("2603.00001")),
    "/details/biorxiv/*": details(preprint(1), total=900),
    "/journal": rss("<title>On eels</title><link>https://example.org/eels</link>"),
    "/oai": oai(DAY, record("2603.00001", DAY, "1 Mar 2026 15:00")),
    "/api/query": feed(DAY, api_entry("2603.00001")),
    "/src/*": SOURCE,
    "/daily_papers": json.dumps([{"paper": {"id": "2603.00001", "upvotes": 3}}]),
    "/scholar/paper/batch": json.dumps([{"paperId": "x", "authors": [{"name": "A. Quill"}]}]),
    "/crossref/works/*": json.dumps(
        {"message": {"title": ["On tides"], "author": [{"family": "Quill"}]}}
    ),
    "/v2/login": '{"token": "t"}',
    "/v2/notes": json.dumps({"notes": [submission(authors=["Ada Quill"])]}),
}
OPTIONAL = {"/daily_papers", "/scholar/paper/batch", "/crossref/works/*"}


@pytest.fixture
def look(open_mornings, online, machine, home, monkeypatch):
    """Runs the doctor for a reader who uses every service."""
    for path, reply in REPLIES.items():
        online.on(path, reply)
    monkeypatch.setenv("PAPERTIDE_SOURCES_OPENREVIEW_USER", "ada@example.org")
    monkeypatch.setenv("PAPERTIDE_SOURCES_OPENREVIEW_PASSWORD", PASSWORD)
    monkeypatch.setenv("PAPERTIDE_SOURCES_ATTEMPTS", "4")
    mornings = open_mornings()
    for code in ("cs.CL", "biorxiv:cell-biology"):
        mornings.reader.add("category", code)
    mornings.reader.add("feed", f"{online.url}/journal?key={PASSWORD}")

    def look(*, live=True):
        online.requests.clear()
        found = list(examine(home, lambda: mornings.now, SILENT, live=live))
        assert PASSWORD not in repr(found)
        return found

    look.mornings = mornings
    return look


def texts(findings, state):
    return [each.text for each in findings if each.state == state]


def test_each_service_gets_one_request_and_nobody_a_message(look, online, mail, chat):
    chat.on(f"/bot42:{PASSWORD}/getChat", '{"ok": true}')
    look.mornings.add(mail.address, *chat.addresses.values())
    found = look()
    assert texts(found, "fault") == []
    assert len(online.paths) == len(set(online.paths)) == len(REPLIES)
    assert sum(each.area == "services" and each.state == "ok" for each in found) == 10
    assert (mail.logins, mail.messages) == (["ada"], [])
    assert chat.paths == [f"/bot42:{PASSWORD}/getChat"]


@pytest.mark.parametrize("reply", [Reply(status=503), "<html>Sign in to this network</html>"])
def test_each_failure_is_found_and_told_once(look, online, reply):
    before = look()
    online.on("*", reply)
    found = look()
    assert len(online.paths) == len(REPLIES) - 1, "no second try, and no forum without a login"
    assert len(texts(found, "fault")) == len(REPLIES) - 1 - len(OPTIONAL)
    assert len(texts(found, "note")) == len(texts(before, "note")) + len(OPTIONAL)


def test_a_valid_reply_without_the_paper_is_a_fault(look, online):
    online.on("/api/query", feed(DAY))
    online.on("/oai", oai(DAY, error="idDoesNotExist"))
    online.on("/src/*", SOURCE[:-9])
    online.on("/v2/notes", '{"notes": []}')
    assert len(texts(look(), "fault")) == 4


def test_a_failure_is_on_record_until_the_service_recovers(look, online, mail):
    look.mornings.add(mail.address.replace(PASSWORD, "wrong"))
    online.on("/details/biorxiv/*", details(preprint(1)))
    online.on("/api/query", Reply(status=503), Reply(status=503), REPLIES["/api/query"])
    for live in (True, False):
        query, login = texts(look(live=live), "fault")
        assert "query API answered HTTP 503" in query
        assert "refused the user or the password" in login
    assert len(texts(look(live=False), "fault")) == 1
    assert "/scholar/paper/batch" not in online.paths


def test_recorded_replies_pass(look, online, real_data):
    wire = real_data / "streams" / "wire"
    recorded = {
        "/atom/*": "arxiv-rss/atom_cs.AI_2025-08-20_new_cross.xml",
        "/details/biorxiv/*": "biorxiv/details_2026-07-15_trimmed.json",
        "/journal": "journal-rss/wiley_rss2.xml",
        "/oai": "arxiv-oai/2015_GetRecord_arXivRaw.xml",
        "/api/query": "arxiv-api/2026_old-id_quant-ph.xml",
        "/daily_papers": "more/huggingface-daily-papers.json",
        "/crossref/works/*": "crossref/work_2025.json",
    }
    before = look()
    for path, name in recorded.items():
        online.on(path, (wire / name).read_bytes())
    paper = json.loads((wire / "semantic-scholar/paper_by-doi.json").read_bytes())
    online.on("/scholar/paper/batch", json.dumps([paper]))
    assert [each.state for each in look()] == [each.state for each in before]


def test_offline_nothing_is_asked(command, words_alone):
    assert "Offline, so none was tried" in command("doctor", "--live").out
