import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from reports.papers import BODY, ID, RESULT, TITLE

from papertide import Paper
from papertide.reports.render.html import to_html
from papertide.reports.render.markdown import save_note, to_markdown

HOSTILE = r"<img src=x> ![a](http://x.test/a) $\href{javascript:a}{b}\text{<img src=y>}$ $![b](c)$"


def test_json_names_the_paragraphs_of_parse(command, reader, save):
    found, parsed = (command(name, save(), "--json").json for name in ("read", "parse"))
    assert (found["id"], found["basis"], found["recommendation_label"]) == (
        ID,
        "latex",
        "read_closely",
    )
    for each in found["evidence"]:
        place = each["paragraph"]
        held = parsed["abstract"] if place is None else parsed["paragraphs"][place]["text"]
        assert each["quote"] in held
    [place] = found["claims"]["key_results"][0]["evidence"]
    assert found["evidence"][place]["quote"] == found["key_results"][0] == RESULT


def test_the_page_needs_nothing_else_and_each_pointer_lands_on_its_mark(command, reader, save):
    page = BeautifulSoup(command("read", save(), "--format", "HTML").out, "html.parser")
    assert not page.select("[src], link, script")
    assert len(pointers := page.select("a.place")) > 8
    assert all(page.select_one(f"{each['href']} mark") for each in pointers)


def test_a_papers_text_stays_text(library):
    abstract = f"We propose a new way to write {HOSTILE} into all of your notes."
    library.graph.insert(Paper("10.5555/x", f"../{HOSTILE}\n---\n", abstract, url="javascript:a"))
    report = library.report("10.5555/x")
    _, front, body = to_markdown(report).split("---\n", 2)
    assert yaml.safe_load(front)["title"] == report.paper.title
    for page in (to_html(report), MarkdownIt().render(body)):
        soup = BeautifulSoup(page, "html.parser")
        assert "into all of your notes" in soup.text
        assert not soup.select("img, [href^=javascript], [href*='x.test']")


def test_a_note_follows_its_report_until_the_reader_edits_it(command, reader, save, tmp_path):
    folder = tmp_path / "My notes"
    command("read", save(body=BODY), "--save", folder)
    [note] = folder.iterdir()
    assert yaml.safe_load(note.read_text("utf-8").split("---\n")[1])["title"] == TITLE
    save_note(reader.report(save(f"{ID}v2.gz", title="Renamed")), folder)
    assert "distant storms" in note.read_text("utf-8")
    note.write_bytes(edited := note.read_bytes() + b"Ask Bo about this.\n")
    assert "You have edited" in command("read", ID, "--save", folder).err
    assert [path.read_bytes() for path in folder.iterdir()] == [edited]


def test_the_notes_folder_is_a_setting(command, save, tmp_path):
    command("config", "set", "reports.folder", tmp_path / "vault")
    command("read", save())
    assert len(list((tmp_path / "vault").glob(f"TideNet*({ID}).md"))) == 1
