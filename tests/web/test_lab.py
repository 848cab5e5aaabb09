"""The lab, between readers who have signed in."""

import pytest
from graph.samples import save_source
from world import date, on

PAPER = on("glaciers", 0)[0].id
FORM = {"referer": "http://127.0.0.1/lab"}


@pytest.fixture
def signed_in(library, connect):
    def client_of(name):
        library.start("surface codes", name=name).digest(date(1))
        secret = library.secrets.renew(name)
        return connect("0.0.0.0", headers={"authorization": f"Bearer {secret}"})

    return client_of("ann"), client_of("bob")


def test_a_single_reader_sees_no_lab(shown, client):
    for path in ("/", f"/paper/{shown[0]}"):
        text = client.page(path).text
        assert not [words for words in ('"/lab', "lab-", "Share") if words in text]
    assert "lab" not in client.read("digest")
    client.page("/lab", 404)


def test_only_the_reader_gives_their_consent(signed_in):
    ann, bob = signed_in
    ann.post("/api/lab-consent?reader=bob", json={"picks": True})
    ann.post("/api/lab-consent", json={"picks": True, "reader": "bob"})
    ann.post("/do/lab-consent", data={"picks": "true", "reader": "bob"})
    assert bob.read("lab")["consents"] == []
    bob.post("/do/lab-consent", data={"reachable": "true"}, headers=FORM)
    assert bob.read("lab")["consents"] == ["reachable"]
    assert bob.post("/api/lab-consent", json={}).status_code == 400


def test_pages_show_what_is_shared_as_text_and_nothing_private(library, signed_in, tmp_path):
    ann, bob = signed_in
    reader = library.reader("ann")
    picked = reader.paper("1").id
    draft = reader.read(save_source(tmp_path / "draft.gz", title="What a quokka decodes")).id
    reader.add("direction", "quokka habitats")
    for client in signed_in:
        client.do("lab-consent", reachable=True, picks=True)
    ann.do("select", paper=picked)
    ann.do("note", paper=picked, text="A quokka would know")
    ann.do("lab-send", paper=PAPER, to="bob", note="<script>sent</script>")
    form = {"paper": PAPER, "note": "<script>listed</script>", "date": ""}
    assert "Added" in ann.post("/do/lab-add", data=form, headers=FORM).text
    for action, values in (("lab-send", {"to": "bob"}), ("lab-add", {})):
        assert ann.post(f"/api/{action}", json={"paper": draft, **values}).status_code == 400
    assert "lab-add" not in ann.page(f"/paper/{draft}").text
    bob.page("/api/lab", 404, paper=draft)

    expected = {
        "/": ["Also picked by ann", "&lt;script&gt;sent"],
        "/lab": ["Picked by ann", "&lt;script&gt;sent", "&lt;script&gt;listed"],
        f"/paper/{picked}": ["Also picked by ann"],
        f"/paper/{PAPER}": ["&lt;script&gt;sent", "&lt;script&gt;listed"],
        "/feed.atom": ["Also picked by ann"],
        "/api/digest": [f'"{picked}":["ann"]'],
        "/api/lab": ['"readers":["ann"]'],
    }
    for path, shown in expected.items():
        text = bob.page(path).text
        assert [words for words in shown if words not in text] == [], path
        assert "quokka" not in text.lower()
        assert draft not in text
    ann.do("lab-consent", picks=False)
    for path, shown in expected.items():
        assert "ann" not in shown[0] or shown[0] not in bob.page(path).text

    bob.post("/do/lab-schedule", data={"paper": PAPER, "date": "2999-01-04"}, headers=FORM)
    assert ann.read("lab")["club"][0]["date"] == "2999-01-04"
    bob.do("lab-dismiss", paper=PAPER, select=True)
    assert "&lt;script&gt;sent" not in bob.page("/").text
    assert [item["paper"]["id"] for item in bob.read("library")] == [PAPER]


def test_a_request_names_no_file_and_no_server_of_its_choice(signed_in, tmp_path):
    ann, bob = signed_in
    for address in (f"notes:{tmp_path}", "slack+http://127.0.0.1/T/B/x", "json://127.0.0.1/x"):
        assert ann.post("/api/lab-channel", json={"address": address}).status_code == 400
    for paper in (str(save_source(tmp_path / "mine.gz")), "http://127.0.0.1/paper.pdf"):
        assert ann.post("/api/lab-add", json={"paper": paper}).status_code == 404
    assert "offline" in ann.post("/api/lab-add", json={"paper": "2001.00099"}).text

    # Saving an address contacts nothing, and the home is offline.
    ann.do("lab-channel", address="https://hooks.slack.com/services/T1/B1/hush")
    for path in ("/lab", "/api/lab"):
        text = bob.page(path).text
        assert ("hooks.slack.com" in text, "hush" in text) == (True, False)
    assert bob.post("/api/lab-channel", json={}).status_code == 400
    ann.do("lab-channel")
    assert bob.read("lab")["channel"] is None
