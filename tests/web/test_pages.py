import re
from dataclasses import replace
from threading import Event

import pytest
from bs4 import BeautifulSoup
from graph.samples import forum, save_forums
from world import date, on, write_listing

from papertide import PapertideError, Reader
from papertide.app import digest_view
from papertide.frontends.web import request_context, templating
from papertide.frontends.web.jobs import MOST_JOBS, BusyError, Job, Jobs
from papertide.reports.render import outline


def parsed(response):
    return BeautifulSoup(response.text, "html.parser")


def test_the_first_visit_is_welcomed(client):
    assert client.get("/library").url.path == "/welcome"


def test_the_front_page_makes_the_first_digest(library, client):
    reader = library.start("surface codes")
    page = parsed(client.page("/"))
    titles = [each.text for each in page.select(".entry .title")]
    assert sorted(titles) == sorted(entry.paper.title for entry in reader.last_digest().entries)
    assert page.select_one(".entry mark").text == "surface code"


def test_an_entry_has_a_finding_and_offers_real_topics_to_mute(library, client, tmp_path):
    title = r"Surface codes at high $T_c$ with a billion trapped ions"
    paper = replace(on("codes", 4)[0], title=title, abstract="We show that surface codes work.")
    library.import_listings(write_listing(tmp_path / "a.jsonl", [paper]))
    library.start("surface codes").digest(date(4))
    [entry] = parsed(client.page("/")).select(".entry")
    assert entry.select_one(".finding").text == paper.abstract
    assert [field["value"] for field in entry.select("[name=topic]")] == ["trapped ions"]


def test_the_topics_to_mute_are_not_sought_again_for_each_view(reader, client, monkeypatch):
    first = client.page("/").text
    monkeypatch.delattr(digest_view, "_title_phrases")
    assert client.page("/").text == first


def test_a_digest_is_filtered_by_direction(reader, client):
    page = parsed(client.page("/", direction="fast radio bursts"))
    titles = [each.text for each in page.select(".entry .title")]
    assert titles
    assert all("radio burst" in title for title in titles)


def test_forms_work_without_a_script(reader, shown, client):
    headers = {"referer": f"http://127.0.0.1/day/{date(1)}"}
    done = client.post("/do/select", data={"paper": shown[0]}, headers=headers)
    assert done.url.path == f"/day/{date(1)}"
    assert parsed(done).select_one(".entry.selected")["id"] == "p1"
    failed = client.post("/do/feedback", data={"text": "qwfp"}, headers=headers)
    assert "Not understood" in parsed(failed).select_one(".notice.failure").text
    assert not parsed(client.page("/")).select(".notice")


def test_every_form_of_an_action_names_its_reader():
    templates, checked = templating.TEMPLATES, 0
    for name in templates.list_templates():
        source, *_ = templates.loader.get_source(templates, name)
        for form in re.findall(r"(?s)<form .*?</form>", source):
            if 'action="/do/' in form or ("action=" not in form and 'method="post"' in form):
                assert "hidden(reader=context.name" in form, (name, form)
                checked += 1
    assert checked


def test_empty_states_say_what_to_do(library, client):
    library.start("surface codes")
    for path, status, words in [
        ("/library", 200, "Pick a few"),
        ("/profile", 200, "your first digest"),
        ("/status", 200, "papertide schedule"),
        ("/search?q=zzyzx", 200, "Try fewer"),
        ("/trend?subject=zzyzx", 200, "Try fewer"),
        ("/day/2020-01-01", 404, "Make this day’s digest"),
        ("/paper/2001.99999", 404, "Go to the latest digest"),
        ("/day/never", 400, "valid date"),
    ]:
        assert words in client.page(path, status).text, path


def test_every_page_is_labelled_for_a_screen_reader(reader, shown, tides, client):
    client.do("select", paper=shown[0])
    client.do("report", paper=tides)
    paths = ["", "library", "profile", "week", "graph", "status", "docs", "welcome"]
    paths += ["welcome/papers", f"paper/{tides}", f"graph/{tides}", "graph/F1", "unread"]
    for path in (*paths, "search?q=code", "trend?subject=cs.CV"):
        page = parsed(client.page(f"/{path}"))
        ids = [each["id"] for each in page.select("[id]")]
        assert len(ids) == len(set(ids)), path
        assert len(page.select("h1")) == 1, path
        for field in page.select("input:not([type=hidden]), select, textarea"):
            label = field.find_parent("label") or page.select(f"label[for='{field.get('id')}']")
            assert label or field.get("aria-label"), (path, field)
        assert all(each.text.strip() for each in page.select("button")), path
        assert not page.select("img:not([alt]), svg:not([aria-hidden], [role=img])"), path
        targets = [each["href"][1:] for each in page.select("a[href^='#']")]
        targets += [each["aria-labelledby"] for each in page.select("[aria-labelledby]")]
        assert set(targets) <= set(ids), path


def test_slow_work_shows_its_progress_and_then_its_result(reader, client, monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 0.2)
    week, go_on = Reader.week, Event()

    def slow(self, day):
        for _ in self._home.progress.track(range(2), "Weighing", 2):
            go_on.wait()
        return week(self, day)

    monkeypatch.setattr(Reader, "week", slow)
    waiting = client.get("/week")
    job = parsed(waiting).select_one("[data-job]")["data-job"]
    state = client.read(f"jobs/{job}")["job"]
    go_on.set()
    assert (waiting.status_code, state["step"], state["total"]) == (202, "Weighing", 2)
    assert "You may have missed" in client.page("/week").text


def test_slow_work_that_fails_leads_back_to_its_form(reader, client, monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 0)
    headers = {"referer": "http://127.0.0.1/library"}
    page = client.post("/do/report", data={"paper": "2001.99999"}, headers=headers)
    while parsed(page).select("[data-job]"):
        page = client.get(page.url)
    assert page.url.path == "/library"
    assert "offline" in parsed(page).select_one(".notice.failure").text


def test_a_forum_without_a_paper_shows_its_thread(library, reader, client, tmp_path):
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
    client.do("report", paper="https://openreview.net/forum?id=F1")
    page = parsed(client.page(f"/paper/{reader.reading_list()[0].id}"))
    assert "Too few ports" in page.select_one(".thread").text
    assert page.find("a", string="Read the thread")["href"] == "#reviews"
    assert page.find("a", string="List related papers")["href"].startswith("/graph/")


def test_numbers_in_the_terminal_follow_the_front_page(reader, client):
    newest = reader.digest(date(2))
    reader.digest(date(1))
    client.page("/")
    assert reader.feedback("1").selected == (newest.entries[0].paper,)


def test_jobs_are_limited_shared_and_survive_a_fault():
    jobs, go_on = Jobs(), Event()
    running = [jobs.start(Job("Waiting", go_on.wait, key=str(n))) for n in range(MOST_JOBS)]
    assert jobs.start(Job("Waiting", go_on.wait, key="0")) is running[0]
    with pytest.raises(BusyError):
        jobs.start(Job("One more", go_on.wait))
    faulty = jobs.start(Job("Dividing", lambda: 1 / 0, reader="other"))
    go_on.set()
    assert all(job.finished.wait() for job in (*running, faulty))
    assert isinstance(faulty.error, PapertideError)


def test_marks_find_plurals_and_never_cut_a_formula():
    marked = templating.with_phrases("Surface Codes at $d = 3$ & more", ["surface code", "d"])
    assert marked.startswith("<mark>Surface Codes</mark> at <mark><math")
    assert marked.endswith("</math></mark> &amp; more")


def test_a_report_shows_its_outline_and_links_into_the_text(reader, tides, client):
    client.do("report", paper=tides)
    report = reader.stored_report(tides)
    pane = parsed(client.page(f"/paper/{tides}")).select_one(".report")
    assert [heading.text for heading in pane.select("h3")] == [s.heading for s in outline(report)]
    targets = {link["href"] for link in pane.select("a[href^='#']")}
    assert targets >= {f"#evidence-{number}" for number, _ in enumerate(report.evidence(), 1)}
    assert f"#figure-{report.figure.position + 1}" in targets


def test_more_papers_follow_in_the_order_of_their_numbers(library, client):
    reader = library.start("surface codes and fast radio bursts")
    reader.add("digest-size", "4")
    reader.follow(on("markets", 2)[0].authors[0])
    page = parsed(client.page("/"))
    form = page.find("button", string="Show more papers").parent
    fields = {field["name"]: field["value"] for field in form.select("input")}
    client.post(form["action"], data=fields)
    assert client.do("digest", more=True) == ["Added 4 papers"]
    page = parsed(client.page("/"))
    assert [int(each.text) for each in page.select(".entry .rank")] == list(range(1, 13))
    headings = [each.contents[0].strip() for each in page.select(".entries h2")]
    assert (headings[0], headings[-1]) == ("Must read", "More papers")


def test_an_empty_day_says_so(library, client):
    library.start("medieval poetry")
    assert "Nothing for you today" in client.page("/").text
    assert client.read("digest")["note"].startswith("Nothing for you today")
