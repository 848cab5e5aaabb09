import json
import logging

import pytest
from loopback import Reply
from sources.forum_replies import OLD_VENUE, VENUE, edit, old_note, submission

from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import UnavailableError
from papertide.sources.downloads import DownloadCache
from papertide.sources.openreview.client import OpenReview
from papertide.sources.openreview.venues import venue_id

PDF = b"%PDF-1.5 tides %%EOF\n"
CHALLENGE = Reply('{"name": "ChallengeRequiredError"}', 403)
HIDDEN = Reply('{"name": "ForbiddenError"}', 403)


def notes(*items):
    return json.dumps({"notes": items})


def one_a_page(*items):
    def answer(request):
        return notes(*[each for each in items if each["id"] > request.query.get("after", "")][:1])

    return answer


def ids(batches):
    return [forum.submission.id for batch in batches for forum in batch.forums]


@pytest.fixture
def client(server, tmp_path, waits):
    server.on("/v?/notes", notes())
    server.on("/v?/login", '{"token": "first"}', '{"token": "second"}')
    account = {"openreview_user": "ada@example.org", "openreview_password": "hunter2"}
    with Http(server.settings(**account, openreview_pause=5)) as http:
        yield OpenReview(http, DownloadCache(tmp_path, 10_000))


def test_a_venue_is_paged_with_one_login(server, client, waits):
    pages = one_a_page(submission("A"), submission("B", title=""), submission("C"))
    server.on("/v2/notes", pages, invitation=f"{VENUE}/-/Submission", details="replies")
    batches = list(client.forums("ICLR 2025"))
    assert ids(batches) == ["A", "C"]
    assert batches[1].problems == ("OpenReview, forum B: it has no title.",)
    assert ids(client.forums(VENUE, batches[0].cursor)) == ["C"]
    login, *others = server.requests
    assert json.loads(login.body)["password"] == "hunter2"
    assert {each.headers["authorization"] for each in others} == {"Bearer first"}
    assert len(waits) == len(others)


def test_v1_lists_those_that_left_separately(server, client):
    forms = {"C": "Blind", "B": "Withdrawn", "A": "Desk_Rejected"}
    for name, form in forms.items():
        pages = one_a_page(old_note(name, f"{form}_Submission"))
        server.on("/v1/notes", pages, invitation=f"{OLD_VENUE}/-/{form}_Submission")
    batches = list(client.forums("iclr2019"))
    papers = [batch.forums[0].submission for batch in batches]
    marks = [(paper.id, paper.decision and paper.decision.outcome) for paper in papers]
    assert marks == [("C", None), ("B", "withdrawn"), ("A", "desk-rejected")]
    assert ids(client.forums("iclr2019", batches[1].cursor)) == ["A"]
    with pytest.raises(InputError, match="does not belong"):
        ids(client.forums("iclr2020", batches[1].cursor))


def test_another_venue_is_asked_for_its_version(server, client):
    group = {"id": "New", "domain": "New", "content": {"submission_id": {"value": "New/-/Paper"}}}
    server.on("/v2/groups", json.dumps({"groups": [group]}), id="New")
    server.on("/v2/notes", one_a_page(submission("A")), invitation="New/-/Paper")
    server.on("/v1/notes", one_a_page(old_note("B", "Submission")), invitation="Old/-/Submission")
    assert ids(client.forums("https://openreview.net/group?id=New#tab")) == ["A"]
    assert ids(client.forums("Old")) == ["B"]
    with pytest.raises(NotFoundError, match="no submissions for Absent"):
        ids(client.forums("Absent"))
    with pytest.raises(InputError, match="with a year"):
        ids(client.forums("ICLR"))


def test_a_list_that_repeats_itself_ends(server, client):
    server.on("/v2/notes", notes(submission()))
    with pytest.raises(ServiceError, match="does not end"):
        ids(client.forums(VENUE))


def test_an_expired_token_is_replaced(server, client):
    server.on("/v2/notes", CHALLENGE, notes(submission()))
    assert client.forum("F1").submission.title == "On tides"
    assert server.requests[-1].headers["authorization"] == "Bearer second"


@pytest.mark.parametrize(
    ("path", "answer", "cause", "requests"),
    [
        ("/v2/notes", CHALLENGE, "browser check, even after", 4),
        ("/v2/login", CHALLENGE, "browser check before", 1),
        ("/v2/login", '{"mfaPending": true}', "second factor", 1),
        ("/v2/login", Reply('{"message": "hunter2 is wrong"}', 400), "refused the login", 1),
        ("/v2/notes", Reply(status=429, headers={"Retry-After": "2000"}), "wait of 2,000 s", 2),
    ],
)
def test_a_refusal_is_named_and_not_tried_again(
    server, client, caplog, path, answer, cause, requests
):
    caplog.set_level(logging.DEBUG)
    server.on(path, answer)
    for _ in range(2):
        with pytest.raises(UnavailableError, match=cause) as failure:
            client.forum("F1")
    assert len(server.requests) == requests
    assert "hunter2" not in str(failure.value) + caplog.text


def test_without_an_account_the_settings_are_named(server, http, tmp_path):
    server.on("/v2/notes", CHALLENGE)
    with pytest.raises(UnavailableError, match="PAPERTIDE_SOURCES_OPENREVIEW_PASSWORD"):
        OpenReview(http, DownloadCache(tmp_path, 0)).forum("F1")
    assert server.paths == ["/v2/notes"]


def test_hidden_revisions_and_pdfs_are_tolerated(server, client):
    server.on("/v2/notes", notes(submission()))
    edits = [edit("E2", 5, pdf="/pdf/2.pdf"), edit("E1", 2, pdf="/pdf/1.pdf")]
    server.on("/v2/notes/edits", json.dumps({"edits": edits}), HIDDEN, **{"note.id": "F1"})
    server.on("/v2/notes/edits/attachment", HIDDEN, id="E1")
    server.on("/v2/notes/edits/attachment", PDF, id="E2", name="pdf")
    server.on("/v2/pdf", PDF[:-6], PDF, HIDDEN, id="F1")
    paper = client.forum("F1").submission
    assert [client.pdf(each) for each in client.revisions(paper)] == [None, PDF]
    assert client.revisions(paper) == ()
    with pytest.raises(ServiceError, match="not a whole PDF"):
        client.pdf(paper)
    assert client.pdf(paper) == client.pdf(paper) == PDF


def test_v1_revisions_are_references(server, client):
    server.on("/v1/notes", notes(old_note("F1", "Blind_Submission")))
    references = {"references": [old_note("R1", "Revision", referent="F1")]}
    server.on("/v1/references", json.dumps(references), referent="F1", original="true")
    server.on("/v1/references/pdf", PDF, id="R1")
    [revision] = client.revisions(client.forum("F1").submission)
    assert client.pdf(revision) == PDF


def test_profiles(server, client):
    content = {
        "names": [
            {"fullname": "A. Quill", "username": "~A._Quill1"},
            {"first": "Ada", "last": "Quill", "username": "~Ada_Quill1", "preferred": True},
        ],
        "history": [
            {"institution": {"name": "Old Harbour"}, "end": 2020},
            {"institution": {"name": "New Harbour"}, "end": None},
        ],
        "homepage": "not a link",
    }
    found = {"profiles": ["broken", {"id": "~Ada_Quill1", "content": content}]}
    server.on("/v2/profiles/search", json.dumps(found))
    [profile] = client.profiles(["~A._Quill1", "", "~A._Quill1"])
    assert json.loads(server.requests[-1].body) == {"ids": ["~A._Quill1"]}
    assert (profile.name, profile.affiliation, profile.homepage) == ("Ada Quill", "New Harbour", "")
    assert profile.aliases == ("~A._Quill1",)


def test_authors_may_be_objects(server, client):
    authors = [
        {"fullname": "Ada Quill", "username": "~Ada_Quill1", "institutions": [{"name": "Tide U"}]},
        {"fullname": "Bo Reed", "username": "bo@example.org"},
        {"username": None},
    ]
    server.on("/v2/notes", json.dumps({"notes": [submission(authors=authors)]}))
    found = client.forum("F1").submission.authors
    assert [(each.name, each.profile_id) for each in found] == [
        ("Ada Quill", "~Ada_Quill1"),
        ("Bo Reed", ""),
    ]


@pytest.mark.parametrize(
    "link",
    [
        "https://openreview.net/group?id=ICLR.cc%2F2025%2FConference#tab-accept-oral",
        "openreview.net/group?referrer=%5BHomepage%5D(%2F)&id=ICLR.cc/2025/Conference",
        "https://www.openreview.net/group?id=ICLR.cc%2f2025%2fConference&id=other",
        "ICLR.cc%2F2025%2FConference",
    ],
)
def test_a_venue_is_found_in_a_link_as_browsers_write_it(link):
    assert venue_id(link) == VENUE
