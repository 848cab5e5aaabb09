"""Pages give advice that can be followed on a page."""

import ast
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import papertide
from papertide.frontends.web.advice import for_a_page

SOURCE = Path(papertide.__file__).parent
BEHIND_PAGES = ("app", "core", "graph", "nlp", "parsing", "recommend", "sources", "store")
BARE_COMMAND = re.compile(r"`(?:undo|init|digest|feedback|doctor|profile|read|config)\b[^`]*`")


def worded(node):
    """The text of a literal, with a sentence for a leading placeholder and a word for any other."""
    if isinstance(node, ast.JoinedStr):
        first, *rest = node.values
        return "".join([worded(first) or "It failed.", *(worded(part) or "X" for part in rest)])
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def messages():
    """What the code behind the pages raises or tells."""
    for path in (path for name in BEHIND_PAGES for path in (SOURCE / name).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            is_call = isinstance(node, ast.Call) and node.args
            if is_call and ast.unparse(node.func).endswith(("Error", ".notice")):
                yield worded(node.args[0])


def commands_on(response):
    page = BeautifulSoup(response.text, "html.parser")
    for folded in page.select("details.terminal"):
        folded.decompose()
    return re.findall(r"papertide [a-z]+|(?<!\S)--[a-z]+|POST /api", page.body.get_text(" "))


@pytest.mark.parametrize(
    ("message", "on_a_page"),
    [
        (
            "None is left. Add one with `papertide init`.",
            "None is left. The Profile page takes interests, papers, categories, journals "
            "and feeds.",
        ),
        (
            "It is damaged; `papertide doctor` says what to do.",
            "It is damaged. The Status page may show the cause.",
        ),
        ("No papers. `papertide import a.jsonl` adds some. Try later.", "No papers. Try later."),
        (
            "It is taken. Choose another, or use --force.",
            "It is taken. Choose another.",
        ),
        ("Selected “A. Use --force on `papertide init`”", None),
        ("Hartree--Fock is no category. Set `llm.model` first.", None),
    ],
)
def test_advice_is_worded_for_the_page(message, on_a_page):
    assert for_a_page(message) == (on_a_page or message)


def test_every_message_has_a_wording_for_pages():
    found = list(messages())
    assert sum("`papertide " in text for text in found) > 5
    assert [text for text in found if "`papertide " in for_a_page(text)] == []
    assert [text for text in found if BARE_COMMAND.search(text)] == []


def test_no_page_names_a_command(library, reader, tides, client, connect):
    client.do("report", paper=tides)
    client.do("report", paper=reader.paper("1").id)
    paths = ["", "library", "profile", "week", "graph", "status", "welcome", "search?q=code"]
    paths += [f"paper/{tides}", f"paper/{reader.paper('1').id}", "report.md?paper=2001.00010"]
    pages = [client.get(f"/{path}") for path in (*paths, "?reader=nobody")]
    pages += [connect("0.0.0.0").get("/login")]
    form = {"referer": "http://127.0.0.1/profile"}
    for name in ("surface codes", "fast radio bursts"):
        pages += [client.post("/do/dismiss", data={"direction": name}, headers=form)]
        reader.remove("direction", name)
    for action, values in (("digest", {}), ("start", {"about": "hello"})):
        pages += [client.post(f"/do/{action}", data=values, headers=form)]
    assert {str(page.url): commands_on(page) for page in pages if commands_on(page)} == {}
