import socket
from dataclasses import replace
from ipaddress import ip_address

import pytest
from bs4 import BeautifulSoup
from loopback import Loopback, Reply
from world import date, on, write_listing

from papertide import InputError, Library, ServiceError
from papertide.core.http import service
from papertide.core.http.client import Http
from papertide.core.http.service import Service
from papertide.frontends.web import server

EVERYWHERE = "0.0.0.0"  # Only told to the app: no test listens there.
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)">'


def test_a_foreign_host_is_refused(reader, client):
    for host, status in {"localhost:9": 200, "[::1]:9": 200, "other.example": 400, "": 400}.items():
        assert client.get("/", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_cannot_write(headers, reader, shown, client):
    assert client.post("/do/select", data={"paper": shown[0]}, headers=headers).status_code == 403
    assert not reader.reading_list()


def test_another_site_may_link_but_not_embed(reader, client):
    for mode, status in (("navigate", 200), ("no-cors", 403)):
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-mode": mode}
        assert client.get("/", headers=headers).status_code == status


def test_every_reply_carries_the_policy(reader, client):
    for path in ("/", "/nowhere", "/api/digest", "/static/app.js"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_bodies_and_uploads_are_limited(library, client):
    assert client.post("/api/feedback", json={"text": "x" * server.LARGEST_BODY}).status_code == 413
    claimed = {"content-length": str(10**9), "content-type": "multipart/form-data; boundary=b"}
    assert client.post("/api/start", content=b"--b--", headers=claimed).status_code == 413
    many = [("files", (f"{number}.bib", "")) for number in range(51)]
    assert client.post("/api/start", files=many).status_code in (400, 413)
    assert not library.readers()


def test_a_secret_opens_only_its_reader(library, reader, shown, connect, command):
    library.start("glacier melt", name="other")
    secret = command("secret", "--reader", reader.name, "--json").json["secret"]
    client = connect(EVERYWHERE, follow_redirects=False)
    assert client.get("/").headers["location"] == "/login"
    for path in ("/api/profile", "/feed.atom"):
        assert client.get(path).status_code == 401
    assert client.post("/login", data={"secret": "wrong"}).status_code == 403
    assert client.get("/feed.atom", auth=("", secret)).status_code == 200

    client.post("/login", data={"secret": secret})
    assert client.read("profile", reader="other")["about"] == reader.profile().about
    assert "Switch to" not in client.page("/").text
    assert client.post("/api/start", data={"about": "ice", "name": "other"}).status_code == 400
    job = client.post("/api/feedback", json={"text": "1"}).json()["job"]["id"]
    bearer = {"authorization": f"Bearer {library.secrets.renew('other')}"}
    assert client.get(f"/api/jobs/{job}", headers=bearer).status_code == 404
    assert client.get("/api/library", headers=bearer).json() == []

    command("secret", "--reader", reader.name, "--revoke")
    assert client.get("/api/profile").status_code == 401


def test_serving_others_needs_a_secret(reader, command, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_WEB_URL", "https://papers.example")
    assert "papertide secret" in command("serve", "--no-browser", "--port", 0, status=1).err


def test_a_port_in_use_is_explained(words_alone, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ended = command("serve", "--no-browser", "--port", taken.getsockname()[1], status=1)
    assert "Choose another with --port" in ended.err


def test_fetching_a_link_from_a_message_changes_nothing(library, reader, shown, connect):
    client = connect(EVERYWHERE)
    token = library.delivery.answer_url(reader.name, date(1), shown[1]).partition("token=")[2]
    before = library.upkeep.export_reader(reader.name)
    client.page("/answer", token=token, verdict="selected")
    assert library.upkeep.export_reader(reader.name) == before
    refused = client.post("/answer", data={"token": token[:-1], "verdict": "selected"})
    assert "not valid" in refused.text
    answered = client.post("/answer", data={"token": token, "verdict": "selected"})
    assert "You selected this paper" in answered.text
    assert [paper.id for paper in reader.reading_list()] == [shown[1]]
    assert client.get("/api/library").status_code == 401


def test_a_request_cannot_name_a_file(library, reader, client, tmp_path):
    own = tmp_path / "page.html"
    own.write_text("<p>My research is on glacier melt.</p>", encoding="utf-8")
    for name in (str(own), own.as_uri()):
        for field in ("page", "papers"):
            assert client.post("/api/start", data={field: name}).status_code == 400
        assert client.post("/api/report", json={"paper": name}).status_code == 404
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert "glacier" not in reader.profile().model_dump_json()


def test_a_request_cannot_reach_a_private_address(reader, client):
    with Loopback() as server:
        refusals = [
            client.post("/api/start", data={"page": server.url}),
            client.post("/api/add", json={"part": "feed", "value": server.url}),
        ]
        assert all("private address" in each.json()["error"] for each in refusals)
        assert client.post("/api/report", json={"paper": server.url}).status_code == 404
        assert not server.requests


def test_a_name_that_leads_to_a_private_address_is_not_fetched(words_alone):
    with Loopback() as server, Library(settings=server.settings()) as library:
        page = service.marked_public_only(server.url.replace("127.0.0.1", "localhost"))
        with pytest.raises(InputError, match="private address"):
            library.start(pages=[page])
        assert not server.requests


def test_a_redirect_to_a_private_address_is_not_followed(monkeypatch):
    verdicts = iter([True, False])  # The first hop stands for a public server.
    monkeypatch.setattr("papertide.core.http.transport.is_public", lambda _: next(verdicts))
    with Loopback() as server, Http(server.settings()) as http:
        server.on("/feed", Reply(status=302, headers={"Location": "/inside"}))
        with pytest.raises(ServiceError, match="private address"):
            http.get(Service("The feed", service.marked_public_only(f"{server.url}/feed")))
        assert server.paths == ["/feed"]


def test_loopback_is_private_in_any_spelling():
    for spelling in ("127.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"):
        assert not service.is_public(ip_address(spelling))


def test_text_from_papers_and_readers_stays_text(library, reader, client, tmp_path):
    paper = on("codes", 3)[0]
    formula = r"$\href{javascript:alert(1)}{x} \text{<img src=x>}$"
    paper = replace(paper, title=f"{paper.title} {MARKUP} {formula}", authors=(MARKUP,))
    library.import_listings(write_listing(tmp_path / "odd.jsonl", [paper]))
    library.graph.update(library.paper(paper.id), url="javascript:alert(1)", abstract=MARKUP)
    client.do("follow", author=MARKUP)
    client.do("digest")
    client.do("report", paper=paper.id)
    client.do("note", paper=paper.id, text=f"</textarea>{MARKUP}")
    paths = ("", "library", "profile", "week", f"paper/{paper.id}", f"graph/{paper.id}")
    for path in (*paths, "search?q=alert", f"trend?subject={MARKUP}"):
        page = BeautifulSoup(client.page(f"/{path}").text, "html.parser")
        assert "alert(1)" in page.body.text
        assert not page.body.select("script, [onerror], img[src=x]")
        links = [each["href"] for each in page.select("[href]")]
        assert all(link.startswith(("/", "#", "https://")) for link in links)
