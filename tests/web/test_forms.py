"""Forms as a browser without scripts sends them, also from pages that have gone stale."""

import pytest
from bs4 import BeautifulSoup
from world import date, subject_of

EVERYWHERE = "0.0.0.0"  # Only told to the app: no test listens there.
LIBRARY = "TY  - JOUR\nTI  - Glacier melt and the meltwater in a crevasse\nER  - \n"


class Tab:
    """A page as it was when it was loaded."""

    def __init__(self, client, path=None, response=None):
        self.client, self.response = client, response or client.page(path)
        self.page = BeautifulSoup(self.response.text, "html.parser")

    @property
    def notice(self):
        return " ".join(line.text for line in self.page.select(".notice p"))

    def press(self, selector, files=None, **typed):
        """The page that a button leads to."""
        button = self.page.select_one(selector)
        form = (
            self.page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        )
        values = {}
        for field in [*form.select("input[name], textarea"), button]:
            is_off = field.get("type") in ("checkbox", "file") and not field.has_attr("checked")
            if field.get("name") and not is_off:
                values[field["name"]] = field.get("value", field.text)
        action, page = button.get("formaction") or form["action"], str(self.response.url)
        sent = self.client.post(action, data=values | typed, files=files, headers={"referer": page})
        return Tab(self.client, response=sent)

    def reloaded(self):
        return Tab(self.client, str(self.response.url))


def directions(reader):
    return {each.name for each in reader.profile().directions}


def listed(reader):
    return [paper.id for paper in reader.reading_list()]


def test_a_stale_chip_removes_no_other(reader, client):
    for name in ("Wei Wang", "Wang"):
        reader.follow(name)
    tab = Tab(client, "/profile")
    tab.press("[aria-label='Remove Wang']")
    assert "no longer in your profile" in tab.press("[aria-label='Remove Wang']").notice
    assert [rule.value for rule in reader.profile().must_read] == ["Wei Wang"]


def test_a_stale_page_removes_no_other_text(library, reader, tides, client):
    tab = Tab(client, f"/paper/{tides}")
    assert "version 2" in tab.press("[action='/do/remove-text'] button").notice
    assert tab.press("[action='/do/remove-text'] button").page.select(".notice.failure")
    assert library.graph.document(tides).paragraphs


def test_first_picks_are_listed_and_count_as_part_of_the_start(library, client):
    step_two = Tab(client, "/").press(".primary", about="surface codes and fast radio bursts")
    before = library.reader().profile()
    picked = [box["value"] for box in step_two.page.select("[name=papers]")[:2]]
    step_two.press(".primary", papers=picked)
    after = library.reader().profile()
    assert listed(library.reader()) == picked
    assert {pick.paper: pick.kind for pick in after.picks()} == dict.fromkeys(picked, "seed")
    assert [each.weight for each in after.directions] == [each.weight for each in before.directions]


def test_a_note_is_saved_with_a_state_and_a_stale_one_replaces_nothing(reader, shown, client):
    reader.judge(shown[0], "selected")
    first, second = Tab(client, "/library"), Tab(client, "/library")
    first.press("[value=read]", text="For the seminar")
    second.press("[value=unread]")
    assert reader.reading_list_items()[0].note == "For the seminar"
    assert "both versions" in second.press(".note button", text="Ask Zoë").notice
    assert reader.reading_list_items()[0].note == "For the seminar\n\nAsk Zoë"
    Tab(client, "/library").press(".note button", text="Done")
    assert reader.reading_list_items()[0].note == "Done"


def test_a_page_acts_for_its_own_reader(library, reader, shown, client):
    other, tab = library.start("glacier melt", name="other"), Tab(client, "/")
    client.page("/", reader="other")
    after = tab.press("#p1-select")
    assert (listed(reader), listed(other)) == (shown[:1], [])
    assert after.page.body["data-reader"] == reader.name


def test_a_page_of_a_reader_who_signed_out_changes_nothing(library, reader, shown, connect):
    other, client = library.start("glacier melt", name="other"), connect(EVERYWHERE)
    client.post("/login", data={"secret": library.secrets.renew(reader.name)})
    tab = Tab(client, "/")
    client.post("/login", data={"secret": library.secrets.renew("other")})
    assert "now signed in as other" in tab.press("#p1-select").notice
    opening = {"json": {"paper": shown[0]}, "headers": {"papertide-reader": reader.name}}
    assert client.post("/api/open", **opening).status_code == 400
    assert list(reader.profile().picks()) == list(other.profile().picks()) == []


@pytest.mark.parametrize("undo", [".notice button", "#undo"])
def test_undo_takes_back_its_own_click(undo, reader, shown, client):
    first = Tab(client, "/").press("#p1-select")
    Tab(client, "/").press("#p2-select")
    first.press(undo)
    assert first.press(undo).notice == "That was taken back already."
    assert listed(reader) == [shown[1]]


def test_undo_on_a_fresh_digest_takes_back_nothing(reader, shown, client):
    reader.judge(shown[0], "selected")
    reader.digest(date(2))
    assert Tab(client, "/").press("#undo").notice == "There is nothing to undo."
    assert listed(reader) == shown[:1]


def test_a_reply_under_a_filter_spares_the_hidden_papers(reader, shown, client):
    entries = reader.last_digest().entries
    direction = next(each.direction for each in entries if each.direction != entries[0].direction)
    seen = [each.paper.id for each in entries if each.direction == direction]
    reader.judge(shown[0], "rejected")
    tab = Tab(client, f"/?direction={direction}")
    meant = {"all": seen, f"1-{len(shown)}": seen, "top 2": seen[:2], "none": []}
    for reply, papers in (meant | {"the first one": seen[:1], "the last one": seen[-1:]}).items():
        tab.press(".feedback .primary", text=reply)
        verdicts = reader.digest_view().verdicts
        assert verdicts == {shown[0]: "rejected"} | dict.fromkeys(papers, "selected"), reply
        assert reader.undo_answer() == f"“{reply}”"


def test_an_answer_under_a_filter_skips_only_what_was_in_view(reader, client):
    tab = Tab(client, "/?direction=fast radio bursts")
    tab.press(".entry .select")
    tab.press(".feedback .primary", text="none")
    skipped = [reader.stored_paper(each.paper) for each in reader.profile().skipped]
    assert {subject_of(paper) for paper in skipped} == {"bursts"}


def test_a_reply_to_a_list_that_has_changed_since(reader, client):
    reader.add("digest-size", "4")
    first = reader.digest(date(2)).ids()
    tab = Tab(client, "/")
    reader.digest(more=True)
    tab.press(".feedback .primary", text="all")
    assert listed(reader) == list(first)
    reader.undo()
    reader.remove("direction", reader.last_digest().entries[0].direction)
    reader.digest(date(2), refresh=True)
    assert "new numbers" in tab.press(".feedback .primary", text="1").notice
    assert listed(reader) == []


def test_a_taken_name_is_refused(library, client):
    first_visit = Tab(client, "/")
    before = library.start("surface codes").profile()
    adding = Tab(client, "/welcome?new=true")
    for tab, typed in ((adding, {"name": " Default"}), (first_visit, {})):
        refused = tab.press(".primary", about="glacier melt", **typed)
        assert "already" in refused.notice
        assert refused.page.find(id="about").text == "glacier melt"
    assert library.reader().profile() == before
    assert refused.press(".primary", name="bo").page.body["data-reader"] == "bo"


def test_going_back_corrects_the_start(library, client):
    tab = Tab(client, "/")
    step_two = tab.press(".primary", about="auction design", files={"files": ("my.ris", LIBRARY)})
    picked = step_two.page.select_one("[name=papers]")["value"]
    digest = step_two.press(".primary", papers=picked)
    assert digest.press("#undo").notice == client.post("/api/undo", json={}).json()["error"]
    tab.reloaded().press(".primary", about="surface codes")
    reader = library.reader()
    assert reader.profile().about == "surface codes"
    assert "auction design" not in directions(reader)
    assert any("my.ris" in " ".join(each.origins) for each in reader.profile().directions)
    assert "codes" in {subject_of(entry.paper) for entry in reader.last_digest().entries}
    assert listed(reader) == [picked]


def test_going_back_corrects_an_addition_until_the_reader_builds_on_it(reader, shown, client):
    before, tab = directions(reader), Tab(client, "/welcome")
    tab.press(".primary", about="auction design")
    assert "NOPE" in tab.press(".primary", about="tides", categories="cs.NOPE").notice
    tab.press(".primary", about="glacier melt")
    assert directions(reader) == before | {"glacier melt"}
    reader.judge(shown[0], "selected")
    tab.reloaded().press(".primary", about="auction design")
    assert directions(reader) == before | {"glacier melt", "auction design"}


def test_every_file_that_was_left_out_is_named(library, client):
    files = [("files", (f"{'long ' * 8}{number}.bib", "?")) for number in range(20)]
    tab = Tab(client, "/").press(".primary", about="surface codes", files=files)
    assert [number for number in range(20) if f" {number}.bib" not in tab.notice] == []
    assert not tab.page.select(".notice.brief")


def test_signing_in_leads_to_the_page_that_was_asked_for(library, reader, connect):
    secret, client = library.secrets.renew(reader.name), connect(EVERYWHERE)
    refused = Tab(client, "/library?q=a%26b").press(".primary", secret="wrong")
    tab = refused.press(".primary", secret=secret)
    assert tab.response.url.raw_path == b"/library?q=a%26b"
    tab = Tab(client, "/profile")
    client.post("/logout")
    back = tab.press("#muted-add", value="ice").press(".primary", secret=secret)
    assert (back.response.url.path, "not saved" in back.notice) == ("/profile", True)


def test_signing_in_leads_to_no_other_site(library, reader, connect):
    secret, client = library.secrets.renew(reader.name), connect(EVERYWHERE, follow_redirects=False)
    for start in ("https://", "//", "/\\", "/\t/"):
        values = {"secret": secret, "next": f"{start}other.example"}
        assert client.post("/login", data=values).headers["location"] == "/"
