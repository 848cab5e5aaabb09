import re

from docs.reference import PAGE, PAGES, ROOT, page
from release.surface import every_command

from papertide.core.config import KEYS


def test_the_command_reference_is_the_current_help():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run `make docs`."


def test_every_command_and_option_has_help():
    silent = [name for name, command in every_command() if not command.help]
    for name, command in every_command():
        silent += [f"{name} {each.opts[0]}" for each in command.params if not each.help]
    assert silent == []


def test_every_setting_is_documented():
    table = (ROOT / "docs/settings.md").read_text(encoding="utf-8").partition("## Settings")[2]
    assert re.findall(r"^\| `(.+?)` \|", table, re.MULTILINE) == list(KEYS)


def test_links_between_pages_lead_somewhere():
    for path in PAGES:
        text = path.read_text(encoding="utf-8")
        for link, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = path.parent / link if link else path
            assert target.exists(), f"{path} links to {link}"
            assert not heading or heading in anchors(target), f"{path}: {link}#{heading}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    links = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md")]
    assert [link for link in links if f"({link})" not in readme] == []


def test_the_index_of_the_evaluation_lists_its_pages():
    index = ROOT / "docs/evaluation/README.md"
    text = index.read_text(encoding="utf-8")
    names = [path.name for path in index.parent.glob("*.md") if path != index]
    assert [name for name in names if f"({name})" not in text] == []


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_rows_of_a_table_are_equally_wide():
    for path in PAGES:
        for table in re.findall(r"(?:^\|.*\n)+", path.read_text(encoding="utf-8"), re.MULTILINE):
            widths = {len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}
            assert len(widths) == 1, f"{path}: {table[:80]}"


def test_the_architecture_names_files_and_definitions_that_exist():
    source = ROOT / "src/papertide"
    text = " ".join((ROOT / "docs/architecture.md").read_text(encoding="utf-8").split())
    paths = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", text)
    elsewhere = ("cache/", "scripts/", "src/")
    assert [p for p in paths if not (p.startswith(elsewhere) or (source / p).exists())] == []
    for name, path in re.findall(r"`(\w+)` in `([\w/]+\.py)`", text):
        assert re.search(rf"\b{name}\b", (source / path).read_text(encoding="utf-8")), (name, path)
