import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from world import date, on, subject_of

from papertide.app.actions import ACTIONS

BIBTEX = """@article{a, title={Glacier melt under a warm crevasse}, year={2024},
abstract={Glacier melt sends meltwater through ice to the bedrock.}}"""


def picks(reader):
    return {pick.paper: pick.kind for pick in reader.profile().picks()}


def test_a_program_goes_from_nothing_to_a_digest(client):
    assert "no reader" in client.page("/api/digest", 404).json()["error"]
    files = {"files": ("my library.bib", BIBTEX)}
    started = client.finished(
        client.post("/api/start", data={"about": "surface codes"}, files=files)
    )
    used, alert = started["job"]["notices"]
    assert used == "my library.bib: used 1 entry."
    assert "OpenAlex is asked about “Glacier melt”" in alert
    assert len(client.read("suggestions", limit=3)) == 3
    client.do("digest")
    digest = client.read("digest")
    assert digest["date"] == str(date(2))
    assert {"quant-ph", "physics.geo-ph"} <= {
        e["paper"]["categories"][0] for e in digest["entries"]
    }


def test_clicks_teach_what_the_same_reply_would(library, reader, shown, client):
    twin = library.start(reader.profile().about, name="twin")
    twin.digest(date(1))
    twin.feedback("1 3, not 2")
    client.params = {"reader": reader.name}
    for action, number in (("select", 1), ("reject", 2), ("select", 3)):
        client.do(action, paper=shown[number - 1])
    ours, theirs = reader.profile(), twin.profile()
    assert ours.replace(skipped=()) == theirs.replace(skipped=())
    assert set(ours.skipped) == set(theirs.skipped)


def test_a_withdrawn_click_teaches_nothing(reader, shown, client):
    before = reader.profile()
    client.do("select", paper=shown[0])
    assert reader.profile().skipped
    client.do("clear", paper=shown[0])
    after = reader.profile()
    assert (picks(reader), after.skipped, after.active_days) == ({}, (), ())
    assert [each.weight for each in after.directions] == [each.weight for each in before.directions]
    assert client.read("digest")["verdicts"] == {}


def test_an_earlier_day_can_still_be_answered(store_url, reader, shown, client):
    client.do("select", paper=shown[0])
    client.do("reject", paper=shown[1])
    client.do("digest")
    client.do("clear", paper=shown[0])
    client.do("clear", paper=shown[1])
    client.do("feedback", text="3", date=str(date(1)))
    assert picks(reader) == {shown[2]: "selected"}
    assert not reader.profile().rejected
    earlier = client.read("digest", date=str(date(1)))
    assert (earlier["verdicts"], earlier["later"]) == ({shown[2]: "selected"}, str(date(2)))
    assert [each["date"] for each in client.read("history")] == [str(date(1)), str(date(2)), None]


def test_undo_passes_over_openings(reader, shown, client):
    client.do("select", paper=shown[0])
    client.do("open", paper=shown[1])
    assert client.do("undo")[0].startswith("Took back: Selected")
    assert picks(reader) == {shown[1]: "opened"}
    assert client.post("/api/undo", json={}).json() == {"error": "There is nothing to undo."}


def test_muting_and_following_steer_the_next_digest(reader, client):
    outsider = on("markets", 2)[0]
    client.do("mute", topic="magnetar")
    client.do("follow", author=outsider.authors[0])
    entries = reader.digest(date(2)).entries
    assert [each.paper.id for each in entries if each.tier == "must_read"] == [outsider.id]
    assert "bursts" in {subject_of(entry.paper) for entry in entries}
    assert not any("magnetar" in entry.paper.title for entry in entries)
    client.do("unmute", topic="magnetar")
    client.do("unfollow", author=outsider.authors[0])
    assert not (reader.profile().muted or reader.profile().must_read)


def test_the_profile_is_edited(reader, client):
    client.do("add", part="direction", value="glacier melt", weight=0.4)
    client.do("rename", direction="glacier melt", name="ice")
    client.do("remove", part="direction", value="fast radio bursts")
    client.do("add", part="feed", value="https://journal.example/rss?key=hush")
    profile = client.read("profile")
    weights = {each["name"]: each["weight"] for each in profile["directions"]}
    assert weights == {"surface codes": 0.7, "ice": 0.4}
    assert profile["feeds"] == ["journal.example/rss"]
    assert "hush" not in client.page("/profile").text + client.page("/status").text
    client.do("remove", part="feed", value="1")
    assert not reader.profile().feeds


@pytest.mark.parametrize("action", ["confirm", "dismiss"])
def test_a_new_direction_is_offered_until_it_is_decided(action, reader, shown, client):
    for day in (1, 2):
        reader.digest(date(day))
        for paper in on("glaciers", day)[:3]:
            reader.read(paper.id)
    assert "/do/confirm" in client.page("/").text
    client.do(action)
    client.do("select", paper=shown[0])
    assert "/do/confirm" not in client.page("/").text
    names = " ".join(each.name for each in reader.profile().directions)
    assert ("glacier" in names) == (action == "confirm")


def test_the_library_keeps_states_and_notes_and_exports_them(store_url, reader, shown, client):
    for paper in shown[:2]:
        client.do("select", paper=paper)
    client.do("mark", paper=shown[0], state="read")
    client.do("note", paper=shown[0], text="=Ask Zoë about 50% of it")
    assert [each["state"] for each in client.read("library")] == ["unread", "read"]
    assert [each["paper"]["id"] for each in client.read("library", q="zoe")] == shown[:1]
    assert picks(reader)[shown[0]] == "read"
    [row] = csv.DictReader(io.StringIO(client.page("/library.csv", state="read").text))
    assert row["note"] == "'=Ask Zoë about 50% of it"
    assert r"about 50\% of it" in client.page("/library.bib").text


def test_a_report_and_the_graph_around_it(reader, tides, client):
    client.page("/api/report", 404, paper=tides)
    client.do("report", paper=f"https://arxiv.org/abs/{tides}")
    assert client.read("report", paper=tides)["basis"] == "latex"
    assert picks(reader) == {tides: "read"}
    around = client.read("graph", paper=tides)
    assert [each["id"] for each in around["cites"]] == ["2001.00010"]
    assert {each["key"] for each in around["references"]} == {"wind", "silt"}
    assert around["forums"][0]["submission"]["id"] == "F1"
    for form in ("md", "html"):
        export = client.page(f"/report.{form}", paper=tides)
        assert "coastal tides" in export.text
        assert export.headers["content-disposition"].startswith("attachment")


def test_a_pdf_is_read(reader, client, make_pdf):
    lines = [(72, 130 + 12 * n, "We show that the tide rises twice a day.") for n in range(9)]
    pdf = make_pdf([(72, 72, "Tides of the north", 18), *lines])
    client.finished(client.post("/api/read", files={"file": ("mine.pdf", pdf)}))
    [item] = client.read("library")
    assert client.read("report", paper=item["paper"]["id"])["basis"] == "pdf"
    refused = client.post("/api/read", files={"file": ("main.tex", b"x")})
    assert refused.json() == {"error": "Choose a PDF, or an article in JATS XML."}


def test_a_report_need_not_teach_anything(reader, client, make_pdf):
    before, paper = reader.profile(), on("glaciers", 0)[0].id
    page = client.post("/do/report", data={"paper": paper, "learn": "false"})
    assert page.status_code < 400
    client.finished(client.post("/api/report", json={"paper": paper, "learn": False}))
    lines = [(72, 130 + 12 * n, "We show that the tide rises twice a day.") for n in range(9)]
    pdf = make_pdf([(72, 72, "Tides of the north", 18), *lines])
    sent = client.post("/api/read", files={"file": ("mine.pdf", pdf)}, data={"learn": "false"})
    client.finished(sent)
    assert reader.stored_report(paper)
    assert (reader.profile(), reader.reading_list()) == (before, [])


def test_search_trend_week_and_status(reader, client):
    assert client.read("search", q="glacier")[0]["paper"]["categories"] == ["physics.geo-ph"]
    assert [each["papers"] for each in client.read("trend", subject="cs.CV")["periods"]] == [6] * 3
    assert client.read("week")["digests"] == 1
    assert client.read("status")["disk"]["store"] > 0


def test_bad_input_is_explained_and_changes_nothing(reader, shown, client):
    before = reader.profile()
    for action, values, status, words in [
        ("select", {"paper": "9999.99999"}, 404, "No stored paper"),
        ("select", {"paper": "a\0b"}, 404, "No stored paper"),
        ("select", {}, 400, "paper"),
        ("select", {"paper": shown[0], "papre": 1}, 400, "papre"),
        ("feedback", {"text": "qwfp"}, 400, "Not understood"),
        ("feedback", {"text": "1", "date": "2020-01-01"}, 404, "no digest"),
        ("digest", {"date": "0001-01-01"}, 400, "date"),
        ("mute", {"topic": "  "}, 400, "at least one letter"),
        ("add", {"part": "topic", "value": "ice", "weight": 7}, 400, "between 0 and 1"),
        ("note", {"paper": shown[0], "text": "x"}, 400, "not in your reading list"),
        ("confirm", {}, 404, "no new direction"),
    ]:
        response = client.post(f"/api/{action}", json=values)
        assert (response.status_code, words in response.json()["error"]) == (status, True), values
    headers = {"content-type": "application/json"}
    for body in (b"{", b"\xff", b'{"topic": "\\ud800"}', b"[" * 100_000):
        assert client.post("/api/mute", content=body, headers=headers).status_code == 400
    assert reader.profile() == before


def test_clicks_at_the_same_time_are_all_kept(reader, shown, connect):
    with connect() as client, ThreadPoolExecutor(len(shown)) as pool:
        made = pool.submit(reader.digest, date(2))
        list(pool.map(lambda paper: client.do("select", paper=paper), shown))
    assert made.result().entries
    assert set(picks(reader)) == set(shown)


def test_every_action_is_documented(client):
    paths, manual = client.read("openapi.json")["paths"], client.page("/docs").text
    for name, action in ACTIONS.items():
        path = f"/api/{name}"
        assert paths[path]["post"]["description"] == action.__doc__
        assert f"POST {path}<" in manual
