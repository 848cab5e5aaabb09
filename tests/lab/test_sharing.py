import datetime as dt
import subprocess
import sys

import pytest
from world import date, on

from papertide import InputError, NotFoundError, Paper


def test_a_paper_reaches_only_a_colleague_who_is_reachable(store_url, ada, bo, paper):
    refusals = []
    for name in ("bo", "cy"):
        with pytest.raises(NotFoundError, match="has agreed to get papers") as refusal:
            ada.lab.send(paper.id, name)
        refusals.append(str(refusal.value).replace(repr(name), ""))
    assert refusals[0] == refusals[1]
    bo.lab.consent(picks=True)
    assert ada.lab.overview().colleagues == ()

    bo.lab.consent(reachable=True)
    ada.lab.send(paper.link, "BO", "See\nthe \x1b[31mappendix")
    before, digest = bo.profile(), bo.digest(date(0))
    [sent] = bo.lab.news(digest).received
    assert (sent.paper.id, sent.sender, sent.note) == (paper.id, "ada", "See the [31mappendix")
    assert (bo.profile(), bo.reading_list()) == (before, [])

    bo.lab.consent(reachable=False)
    assert bo.lab.news(digest).received == ()
    assert bo.lab.overview().consents == ("picks",)
    with pytest.raises(NotFoundError):
        ada.lab.send(paper.id, "bo", "Again")


def test_what_becomes_of_a_paper_is_the_recipients_own(mornings, ada, bo, paper):
    cy = mornings.library.start("glacier melt", name="cy")
    bo.lab.consent(reachable=True)
    ada.lab.send(paper.id, "bo", "First")
    before = ada.lab.overview(), mornings.library.upkeep.export_reader("ada")
    bo.lab.dismiss(paper.id, select=True)
    assert (ada.lab.overview(), mornings.library.upkeep.export_reader("ada")) == before
    assert [one.id for one in bo.reading_list()] == [paper.id]
    assert "First" not in repr([cy.lab.overview(), cy.lab.overview(paper.id)])
    with pytest.raises(NotFoundError):
        cy.lab.unsend(paper.id, "bo")

    assert ada.lab.send(paper.id, "bo", "First")[0].startswith("Nothing changed")
    assert [(one.note, one.is_new) for one in bo.lab.overview().received] == [("First", False)]
    ada.lab.send(paper.id, "bo", "Second")
    assert [(one.note, one.is_new) for one in bo.lab.overview().received] == [("Second", True)]
    ada.lab.unsend(paper.id, "bo")
    assert bo.lab.overview().received == ()


def test_picks_are_shown_only_while_their_reader_agrees(mornings, ada, bo):
    digest = ada.digest(date(0))
    selected, read, opened, rejected, undone, seed = digest.ids()[:6]
    mornings.library.start(name="bo", papers=[seed])
    bo.judge(selected, "selected")
    bo.read(read)
    bo.open(opened)
    bo.judge(rejected, "rejected")
    bo.judge(undone, "selected")
    bo.undo()
    bo.lab.consent(reachable=True)
    assert ada.lab.news(digest).also_picked_by == {}

    bo.lab.consent(picks=True)
    assert ada.lab.news(digest).also_picked_by == {selected: ("bo",), read: ("bo",)}
    assert ada.lab.news(digest.replace(arm="static")).also_picked_by == {}
    assert bo.lab.news(digest).also_picked_by == {}
    assert {pick.paper.id for pick in ada.lab.overview().picks} == {selected, read}
    mornings.now += dt.timedelta(days=8)
    assert ada.lab.overview().picks == ()
    assert [pick.readers for pick in ada.lab.overview(read).picks] == [("bo",)]

    bo.lab.consent(picks=False)
    assert (ada.lab.news(digest).also_picked_by, ada.lab.overview(read).picks) == ({}, ())


def test_the_journal_club(store_url, ada, bo):
    past, undated, late, soon = (one.id for one in on("glaciers", 0)[:4])
    for id, day in ((past, -1), (undated, None), (late, 9), (soon, 0)):
        ada.lab.add(id, "Worth an hour", None if day is None else date(0) + dt.timedelta(day))
    club = bo.lab.overview().club
    assert [one.paper.id for one in club] == [soon, late, undated, past]
    assert [one.is_past for one in club] == [False, False, False, True]
    assert {(one.proposer, one.note) for one in club} == {("", "Worth an hour")}
    ada.lab.consent(reachable=True)
    assert {one.proposer for one in bo.lab.overview().club} == {"ada"}

    for change in (bo.lab.remove, bo.lab.add):
        with pytest.raises(InputError, match="colleague"):
            change(soon)
    bo.lab.schedule(soon, None)
    ada.lab.add(late, "Worth two")
    ada.lab.remove(past)
    first, *others = bo.lab.overview().club
    assert (first.paper.id, first.note, first.date.day) == (late, "Worth two", 11)
    assert [one.date for one in others] == [None, None]


def test_a_manuscript_is_neither_shared_nor_a_pick(mornings, ada, bo, manuscript):
    entry = Paper("pt-0123456789ab", "In preparation", url="https://example.org/draft")
    mornings.library.graph.insert(entry)
    ada.judge(entry.id, "selected")
    for reader in (ada, bo):
        reader.lab.consent(reachable=True, picks=True)
    for attempt in (lambda id: ada.lab.send(id, "bo"), ada.lab.add):
        with pytest.raises(InputError, match="stays private"):
            attempt(manuscript.id)
    for attempt in (lambda id: bo.lab.send(id, "ada"), bo.lab.add, bo.lab.overview, bo.lab.remove):
        with pytest.raises(NotFoundError) as refusal:
            attempt(manuscript.id)
        assert "quokka" not in str(refusal.value)
    assert bo.lab.overview().picks == ()


def test_the_commands(ada, bo, paper, command):
    def lab(name, *arguments, **options):
        return command("lab", *arguments, "--reader", name, **options)

    first = ada.digest(date(0)).entries[0].paper
    assert "Nobody can send you papers" in lab("bo").out
    lab("bo", "allow", "reachable", "picks")
    lab("ada", "send", "1", "--to", "bo", "--note", "[bold]Ours[/bold] <b>too</b>")
    lab("ada", "add", paper.id, "--date", "2999-01-04")
    bo.judge(first.id, "selected")

    def digest(name, *options):
        return command("digest", "--date", date(0), "--reader", name, *options)

    assert "[bold]Ours[/bold] <b>too</b>" in digest("bo").out
    assert "<b>" not in digest("bo", "--format", "markdown").out.replace("\\<", "")
    assert digest("bo", "--json").json["lab"]["received"][0]["sender"] == "ada"
    assert digest("ada").out.count("Also picked by bo.") == 1
    assert "On Friday 4 January 2999, added by a colleague" in lab("bo").out
    lab("bo", "dismiss", first.id)
    lab("bo", "withdraw")
    assert "Ours" not in digest("bo").out
    assert "Also picked" not in digest("ada").out

    for arguments, cause in (
        (("send", "1", "--to", "ada"), "yourself"),
        (("add", "1", "--note", "x" * 501), "500 characters"),
        (("add", "99"), "no number 99"),
        (("schedule", "1", "today"), "not on the journal club's list"),
        (("dismiss", "1"), "Nobody has sent you"),
        (("channel", "--remove"), "has no channel"),
    ):
        assert cause in lab("ada", *arguments, status=1).err


def test_a_single_reader_sees_nothing_of_it_and_loads_none_of_it(ada, paper, command):
    assert "only reader" in command("lab", status=1).err
    assert "only reader" in command("lab", "add", paper.id, status=1).err
    assert "lab" not in command("digest", "--date", date(0), "--json").json
    program = """
import sys
from papertide.frontends.cli.commands import cli
for command in ("digest", "daily"):
    cli([command], standalone_mode=False)
sys.exit([name for name in sys.modules if "papertide" in name and ".lab" in name][1:] or None)
"""  # The first is the file of the commands themselves.
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, "messages sent" in run.stdout) == (0, True), run.stderr
