import datetime as dt

import pytest
from loopback import Reply
from world import date, on

from papertide import InputError

DAY = dt.timedelta(days=1)


def test_a_sent_paper_leads_the_digest_or_comes_alone_and_comes_once(
    store_url, mornings, ada, bo, mail
):
    first, second, third = on("glaciers", 0)[:3]
    mornings.add(mail.address, reader="bo")
    bo.lab.consent(reachable=True)
    ada.lab.send(first.id, "bo", "<b>One</b>")
    mornings.run()
    [text], [page] = mail.bodies(), mail.bodies("html")
    assert text.index(first.title) < text.index("From ada: “<b>One</b>”") < text.index("\n1. ")
    assert "&lt;b&gt;One" in page

    for paper, note in ((second, "Two"), (third, "Three")):
        ada.lab.send(paper.id, "bo", note)
        mornings.run()
        mornings.run()
    mornings.run(1)
    assert mail.subjects[1:3] == ["From your colleagues", "From your colleagues (continued)"]
    assert len(mail.subjects) == 4
    everything = "".join(mail.bodies())
    assert [everything.count(note) for note in ("One</b>”", "Two”", "Three”")] == [1, 1, 1]


@pytest.mark.parametrize("change", ["withdraw", "unsend", "delete"])
def test_a_waiting_message_follows_a_change(mornings, ada, bo, paper, mail, change):
    mornings.add(mail.address, reader="bo")
    bo.lab.consent(reachable=True)
    ada.lab.consent(picks=True)
    ada.judge(ada.digest(date(0)).ids()[0], "selected")
    ada.lab.send(paper.id, "bo", "Hush")
    mail.refusal = "451 Try again later"
    mornings.run()
    assert all(words in mornings.delivery.feed("bo") for words in ("Hush", "Also picked by ada"))
    if change == "delete":
        mornings.library.upkeep.delete_reader("ada")
    else:
        ada.lab.consent(picks=False)
        ada.lab.unsend(paper.id, "bo") if change == "unsend" else bo.lab.consent(reachable=False)
    mail.refusal = ""
    mornings.run()
    [text] = mail.bodies()
    assert "\n1. " in text
    for shown in (text, mornings.delivery.feed("bo"), mornings.library.upkeep.export_reader("bo")):
        assert "by ada" not in shown
    for shown in (text, mornings.delivery.feed("bo")):
        assert not [words for words in ("Hush", "colleagues", paper.id) if words in shown]


def test_a_divided_message_resumes_whole_after_a_paper_is_taken_back(
    mornings, ada, bo, paper, chat
):
    mornings.add(chat.addresses["wecom"], reader="bo")
    bo.lab.consent(reachable=True)
    ada.lab.send(paper.id, "bo")
    chat.script += [None, Reply(status=400)]
    mornings.run()
    assert len(chat.texts["wecom"]) == 1
    ada.lab.unsend(paper.id, "bo")
    mornings.run()
    arrived, entries = "".join(chat.texts["wecom"]), bo.last_digest().entries
    assert [arrived.count(f"{one.rank}. {one.paper.title}") for one in entries] == [1] * len(
        entries
    )
    assert [one.state for one in mornings.delivery.deliveries("bo")] == ["sent"]


def test_the_lab_digest_comes_once_a_week_and_alone(store_url, mornings, ada, bo, mail):
    early, late = on("glaciers", 0)[:2]
    ada.lab.set_channel(mail.address)
    ada.lab.consent(picks=True)
    ada.judge(early.id, "selected")
    monday = mornings.now
    for day in (0, 0, 6, 7, 7, 16, 17):
        mornings.now = monday + day * DAY
        assert mornings.run().problems == ()
        if day == 6:
            ada.judge(late.id, "selected")
    assert mail.subjects == [f"Lab digest for the week of Monday {n} March" for n in (2, 9, 16)]
    named = [[one.id in text for one in (early, late)] for text in mail.bodies()]
    assert named == [[True, False], [False, True], [False, False]]
    assert "no new pick" in mail.bodies()[2]

    with pytest.raises(InputError, match="Only ada"):
        bo.lab.set_channel(mail.address)
    with pytest.raises(InputError, match="Only ada"):
        bo.lab.set_channel(None)
    ada.lab.set_channel(None)
    bo.lab.set_channel(mail.address)
    mornings.run()
    assert len(mail.subjects) == 3


def test_the_lab_digest_names_only_what_is_shown_when_it_leaves(
    mornings, ada, bo, manuscript, mail
):
    cy = mornings.library.start("glacier melt", name="cy")
    common, of_bo, of_cy, listed, sent = on("glaciers", 0)[:5]
    for reader, papers in ((ada, [common]), (bo, [common, of_bo]), (cy, [common, of_cy])):
        reader.lab.consent(reachable=True, picks=reader is not cy)
        for paper in papers:
            reader.judge(paper.id, "selected")
    ada.mark(common.id, note="A wombat of my own")
    cy.lab.add(listed.id, "For Thursday")
    cy.lab.send(sent.id, "ada", "A numbat for you")
    ada.lab.set_channel(mail.address)
    mail.refusal = "451 Try again later"
    assert mornings.run().problems == (
        "Channel lab: The mail server answered 451: Try again later.",
    )
    assert "fault" in [one.state for one in mornings.delivery.health("ada") if "lab" in one.text]
    assert "Picked by ada and bo." in mornings.delivery.feed("ada")

    bo.lab.consent(picks=False)
    mail.refusal = ""
    mornings.run(1)
    [text] = mail.bodies()
    assert all(words in text for words in (common.id, "Picked by ada.", listed.id, "For Thursday"))
    hidden = (of_bo.id, of_cy.id, sent.id, manuscript.id, "quokka", "wombat", "numbat", "token=")
    assert not [words for words in hidden if words in text]
    assert not {"bo", "cy"} & set(text.replace(".", " ").split())


def test_the_labs_channel_never_becomes_a_readers_own(mornings, ada, bo, tmp_path):
    own, common, moved = (tmp_path / name for name in ("own", "common", "moved"))
    mornings.delivery.add("ada", f"notes:{own}", "lab")
    ada.lab.set_channel(f"notes:{common}")
    mornings.delivery.add("ada", f"notes:{moved}", "lab-2")
    for change in (ada.lab.set_channel, lambda to: mornings.delivery.add("ada", to, "lab-2")):
        with pytest.raises(InputError, match="cannot be the lab's"):
            change(f"feed:{tmp_path / 'feed.xml'}")
    ada.judge(ada.digest(date(0)).ids()[0], "selected")
    assert mornings.run().reports == 1
    assert [file.name for file in moved.iterdir()] == ["Papertide 2026-03-02 lab.md"]
    assert len(list(own.iterdir())) == 2
