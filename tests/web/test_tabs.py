"""Double clicks, unsent text, second tabs and small screens, in Chromium."""

from playwright.sync_api import expect
from web.test_browser import browser as browser
from web.test_browser import button
from web.test_browser import page as page
from world import date

from papertide.frontends.web import request_context
from papertide.frontends.web.guard import Site


def test_a_double_click_counts_once(reader, shown, page):
    for name in ("Ada Quill", "Bea Quill"):
        reader.follow(name)
    page.goto("/profile")
    button(page, "Remove Ada Quill").click()
    expect(page.locator("#must-read .chips li")).to_have_count(1)
    # The slow second click of a double click, on what has moved under the pointer.
    button(page, "Remove Bea Quill").dispatch_event("click", {"detail": 2})
    page.goto("/")
    button(page.locator("#p1"), "Select").dblclick()
    button(page.get_by_role("status"), "Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Took back: Selected")
    assert (reader.reading_list(), len(reader.profile().must_read)) == ([], 1)


def test_typed_text_outlives_other_clicks_and_another_tabs_note(reader, shown, page):
    for paper in shown[:2]:
        reader.judge(paper, "selected")
    page.goto("/library")
    top, below = page.locator(".item").all()
    top.get_by_text("Add a note").click()
    top.get_by_label("Your note").fill("From this tab")
    reader.mark(shown[1], note="From the other")
    button(below, "Remove").click()
    button(page.get_by_role("status"), "Undo").click()
    expect(page.locator(".item")).to_have_count(2)
    page.reload()
    expect(top.get_by_label("Your note")).to_have_value("From this tab")
    button(top, "Read").click()
    expect(top.get_by_label("Your note")).to_have_value("From the other\n\nFrom this tab")

    page.goto("/profile")
    page.get_by_label("Add to muted").fill("magnetars")
    button(page.locator("#muted"), "Add").click()
    expect(page.get_by_label("Add to muted")).to_have_value("")
    page.get_by_label("Add to muted").fill("half a wor")
    button(page, "Remove magnetars").click()
    expect(button(page, "Remove magnetars")).to_be_hidden()
    expect(page.get_by_label("Add to muted")).to_have_value("half a wor")


def test_an_old_tab_stays_its_readers_and_its_days(library, reader, shown, page):
    other = library.start("glacier melt", name="other")
    page.goto("/")
    page.locator("#feedback").fill("2")
    second = page.context.new_page()
    second.goto("/profile?reader=other")
    reader.digest(date(2))
    button(page.locator("#p1"), "Select").click()
    expect(page.locator("#tally")).to_contain_text("1 selected")
    button(page, "Send").click()
    expect(page.locator("#tally")).to_contain_text("2 selected")
    assert ([paper.id for paper in reader.reading_list()], other.reading_list()) == (
        list(shown[:2]),
        [],
    )
    second.goto("/profile")
    expect(second.locator(".colophon")).to_contain_text("Reading as other")


def test_a_note_outlives_another_readers_sign_in_and_a_sign_out(
    library, reader, shown, page, monkeypatch
):
    monkeypatch.setattr(Site, "needs_secret", True)
    library.start("glacier melt", name="other")
    reader.judge(shown[0], "selected")

    def sign_in(tab, name):
        tab.get_by_label("Your secret").fill(library.secrets.renew(name))
        button(tab, "Sign in").click()
        expect(tab.locator(".colophon")).to_contain_text(f"Reading as {name}")

    page.goto("/library#states")
    page.wait_for_load_state()
    # The note is typed before the page's script has arrived, as on a slow connection.
    held = []
    page.route("**/drafts.js", lambda route: held.append(route), times=1)
    sign_in(page, reader.name)
    assert page.url.endswith("/library#states")
    page.get_by_text("Add a note").click()
    page.get_by_label("Your note").fill("Mine")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_load_state()
    second = page.context.new_page()
    second.goto("/login?next=/library")
    sign_in(second, "other")
    button(page, "Save the note").click()
    expect(page.locator(".notice.failure")).to_contain_text("signed in as other")
    button(second, "Sign out").click()
    expect(second.get_by_label("Your secret")).to_be_visible()
    button(page, "Save the note").click()
    sign_in(page, reader.name)
    button(page, "Save the note").click()
    expect(page.locator(".noted")).to_have_text("Mine")


def test_keys_spare_a_paper_that_is_out_of_sight(reader, shown, page):
    page.set_viewport_size({"width": 1100, "height": 400})
    page.goto("/")
    page.keyboard.press("j")
    page.locator("#p5").evaluate("entry => entry.scrollIntoView()")
    for key in "xjsjsu":
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("Took back: Selected")
    assert reader.digest_view().verdicts == {shown[4]: "selected"}


def test_a_phone_has_the_feedback_box_at_hand(reader, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/")
    for place in ("h1", "#p5"):
        page.locator(place).scroll_into_view_if_needed()
        expect(page.locator("#feedback")).to_be_in_viewport(ratio=1)


def test_back_corrects_a_description_and_a_notice_outlasts_the_wait(library, page, monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 0)
    page.goto("/")
    page.get_by_label("In your own words").fill("auction design")
    upload = {"name": "broken.pdf", "mimeType": "application/pdf", "buffer": b"?"}
    page.get_by_label("Or from your library").set_input_files(upload)
    button(page, "Continue").click()
    expect(button(page, "Show my digest")).to_be_visible()
    expect(page.locator(".notice:not(.brief)")).to_contain_text("broken.pdf")
    page.go_back()
    page.get_by_label("In your own words").fill("surface codes")
    button(page, "Continue").click()
    expect(button(page, "Show my digest")).to_be_visible()
    assert [each.name for each in library.reader().profile().directions] == ["surface codes"]
