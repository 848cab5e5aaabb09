"""Chromium against a real server. Any message in its console fails the test."""

import re
import shutil
import socket
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from world import date

from papertide.frontends.web import request_context
from papertide.frontends.web.server import create_app

PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
PATIENCE = 60_000
"""Milliseconds. Only a test that fails waits that long."""


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not path:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, library):
    config = uvicorn.Config(create_app(library), log_config=None, ws="none")
    server, complaints = uvicorn.Server(config), []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        with browser.new_context(base_url=address) as context:
            context.set_default_timeout(PATIENCE)
            # A paper's own page is on another site, which no test may visit.
            context.route(lambda url: not url.startswith(address), lambda route: route.fulfill())
            context.on("console", lambda message: complaints.append(message.text))
            context.on("weberror", lambda error: complaints.append(error.error))
            yield context.new_page()
        server.should_exit = True
        thread.join()
    # The browser remarks on a page that reports a service's failure, and on typing that comes
    # before its own autofocus.
    assert not [each for each in complaints if not re.search("status of 502|Autofocus", str(each))]


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def test_first_visit(library, page, monkeypatch):
    monkeypatch.setattr(
        request_context, "PATIENCE", 0
    )  # So that each step passes the progress page.
    page.goto("/")
    page.get_by_label("In your own words").fill("surface codes")
    page.get_by_text("More ways to start").click()
    page.get_by_label("Only these categories").fill("cs.NOPE")
    button(page, "Continue").click()
    expect(page.locator(".notice.failure")).to_contain_text("cs.NOPE")
    expect(page.get_by_label("In your own words")).to_have_value("surface codes")
    page.get_by_label("Only these categories").clear()
    entry = b"TY  - JOUR\nTI  - Glacier melt and the meltwater in a crevasse\nER  - \n"
    upload = {"name": "mine.ris", "mimeType": "text/plain", "buffer": entry}
    page.get_by_label("Or from your library").set_input_files(upload)
    button(page, "Continue").click()
    choice = page.get_by_role("checkbox").first
    choice.check()
    picked = choice.get_attribute("value")
    button(page, "Show my digest").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Wednesday, 4 March 2026")
    expect(page.locator(".entries")).to_contain_text("glacier melt")
    assert picked in library.reader().profile().paper_ids()


def test_feedback_by_keyboard_alone(reader, shown, page):
    page.goto("/")
    first, second = page.locator("#p1"), page.locator("#p2")
    notice = page.get_by_role("status")
    for key in "jsjx":
        page.keyboard.press(key)
    expect(button(first, "Select")).to_have_attribute("aria-pressed", "true")
    expect(button(second, "Reject")).to_have_attribute("aria-pressed", "true")
    expect(second).to_be_focused()
    for key, words in (("u", "Took back: Rejected"), ("f", "Always showing")):
        page.keyboard.press(key)
        expect(notice).to_contain_text(words)
    page.keyboard.press("e")
    expect(second.get_by_text("Match with your interests")).to_be_visible()
    with page.expect_popup(), page.expect_response("**/api/open"):
        page.keyboard.press("o")
    page.locator(".entry:has([data-key=m])").first.focus()  # Not every paper has a topic to mute.
    page.keyboard.press("m")
    expect(notice).to_contain_text("Muted")
    page.keyboard.press("t")
    page.keyboard.type("4, more on glacier melt\n")
    expect(page.locator("#tally")).to_contain_text("2 selected")

    profile = reader.profile()
    kinds = {pick.paper: pick.kind for pick in profile.picks()}
    assert kinds == {shown[0]: "selected", shown[1]: "opened", shown[3]: "selected"}
    assert (len(profile.muted), len(profile.must_read), profile.rejected) == (1, 1, ())
    assert "glacier melt" in [each.name for each in profile.directions]


def test_report(reader, tides, page):
    page.set_viewport_size({"width": 1100, "height": 400})
    page.goto(f"/paper/{tides}")
    button(page, "Write the report").click()
    page.locator("a.evidence", has_text="¶").first.click()
    passage = page.locator("mark:has(:target)")
    expect(passage).to_be_in_viewport()
    assert passage.inner_text() in [each.quote for each in reader.stored_report(tides).evidence()]
    expect(page.locator(".text msup").first).to_be_visible()
    picture = page.get_by_alt_text("Figure 1")
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 40)
    expect(page.get_by_role("group", name="Table 1")).to_contain_text("1")
    page.get_by_text("by Reviewer a").click()
    expect(page.locator(".thread").get_by_text("Too few ports")).to_be_visible()
    page.locator(".revision summary").first.click()
    expect(page.locator("ins").first).to_contain_text("Harbours")


def test_a_map_is_explored_by_mouse_and_keyboard(reader, tides, page):
    page.goto(f"/paper/{tides}")
    page.get_by_role("link", name="Neighbourhood").click()
    panel, moon = page.locator(".chosen"), page.get_by_role("link", name="The pull of the moon")
    expect(panel).to_contain_text("Click a work")
    moon.locator(".dot").click()
    expect(panel).to_contain_text("Cited by the paper at the centre in")
    page.keyboard.press("+")
    assert page.locator(".viewport").evaluate("box => box.scrollWidth > 1.3 * box.clientWidth")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("The pull of the moon")
    button(page, "← Back").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Predicting")
    expect(panel).to_contain_text("The pull of the moon")
    moon.press("ArrowRight")
    expect(panel.locator(".title")).not_to_contain_text("The pull of the moon")


def test_a_tab_that_was_left_open_turns_wholly_to_the_newer_day(reader, page):
    page.goto("/")
    reader.digest(date(2))
    button(page.locator("#p1"), "Select").click()
    expect(page.locator("h1 time")).to_have_attribute("datetime", str(date(2)))
    expect(page.locator(".feedback [name=date]")).to_have_value(str(date(2)))


def test_feeds_that_are_removed_in_quick_succession_are_the_right_ones(reader, page):
    for name in "abc":
        reader.add("feed", f"https://{name}.example/rss")
    page.goto("/profile")
    chips = page.locator("#feed .chips button")
    chips.evaluate_all("chips => chips.slice(0, 2).forEach((chip) => chip.click())")
    expect(chips).to_have_count(1)
    assert reader.profile().feeds == ("https://c.example/rss",)


def test_profile_edit(reader, page):
    page.add_init_script("window.setTimeout = () => {}")  # Notices stay.
    page.goto("/profile")
    page.get_by_label("Add a direction").fill("glacier melt")
    page.keyboard.press("Enter")
    added = page.locator(".direction", has_text="glacier melt")
    added.locator("summary").click()
    added.get_by_role("spinbutton").fill("0.35")
    button(added, "Set the weight").click()
    expect(added.locator(".weight")).to_contain_text("0.35")
    page.get_by_label("Add to muted").fill("magnetars")
    page.keyboard.press("Enter")
    expect(button(page, "Remove magnetars")).to_be_visible()
    button(page.get_by_role("status"), "Undo").click()
    expect(button(page, "Remove magnetars")).to_be_hidden()
    page.get_by_label("Add to categories").fill("cs.NOPE")
    page.keyboard.press("Enter")
    expect(page.locator(".notice.failure")).to_contain_text("cs.NOPE")
    profile = reader.profile()
    assert {each.name: each.weight for each in profile.directions}["glacier melt"] == 0.35
    assert not profile.muted


def test_a_phone_takes_notes_and_answers_a_message(library, reader, shown, page):
    page.set_viewport_size({"width": 360, "height": 700})
    link = library.delivery.answer_url(reader.name, date(1), shown[0])
    page.goto("/answer?" + link.partition("?")[2])
    button(page, "Select").click()
    expect(page.get_by_text("You selected this paper")).to_be_visible()
    for path in ("/", "/profile", "/status", "/library"):
        page.goto(path)
        assert page.evaluate("document.querySelector('main').scrollWidth") <= 360, path
    page.get_by_text("Add a note").click()
    page.get_by_label("Your note").fill("For the seminar")
    button(page, "Save the note").click()
    expect(page.locator(".noted")).to_have_text("For the seminar")
    assert reader.reading_list_items()[0].note == "For the seminar"


def test_the_unclear_part_of_a_reply_stays_in_its_box(reader, page):
    page.goto("/")
    box, notice = page.locator("#feedback"), page.get_by_role("status")
    box.fill("1; unmute <optics>")
    button(page, "Send").click()
    expect(notice).to_contain_text("Selected 1 paper")
    expect(box).to_have_value("unmute <optics>")
    box.fill("why is 2 here?")
    button(page, "Send").click()
    expect(notice).to_contain_text("Number 2")
    expect(box).to_have_value("")
    expect(button(notice, "Undo")).to_have_count(0)


def test_a_mention_shows_a_preview_and_leads_on(reader, tides, page):
    reader.report(tides)
    page.goto(f"/paper/{tides}")
    link, preview = page.locator(".text .mention[href='#figure-1']").first, page.locator(".preview")
    link.hover()
    expect(preview).to_contain_text("Figure 1.")
    expect(preview.locator("img")).to_be_visible()
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    link.click()
    expect(page.locator("#figure-1:target")).to_be_in_viewport()
