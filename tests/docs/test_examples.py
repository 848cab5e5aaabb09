"""A page's `sh` and `python` blocks run in order. `console` blocks need more than a test has."""

import os
import re
import shlex
from pathlib import Path

import pytest
from docs.reference import PAGES, ROOT
from graph.samples import EDITS, forum, save_forums, save_source
from release.surface import every_command
from world import date, write_days

from papertide import Library

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, text) for language, text in found if language in languages]


def command_lines(block):
    lines = (shlex.split(each, comments=True) for each in block.replace("\\\n", "").splitlines())
    return [words for words in lines if words]


@pytest.fixture
def desk(tmp_path, monkeypatch, words_alone):
    """A working folder and a home with what the pages take for granted."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os.path, "expanduser", lambda p: re.sub("^~", tmp_path.as_posix(), str(p)))
    Path("examples").symlink_to(ROOT / "examples")
    save_source(Path("papers/2001.00020v1.gz"), title="Wind and the height of the water")
    with Library() as library:
        library.import_listings(write_days(Path("days"), range(8)))
        library.graph.ingest(save_source(Path("1706.03762v1.tar.gz")), workers=1)
        library.graph.import_files(save_forums(Path("forums.jsonl"), forum(), *EDITS))
        library.start("surface codes and glacier melt").digest(date(0))


@pytest.mark.parametrize(
    "page", [each for each in PAGES if blocks(each, "sh", "python")], ids=page_name
)
def test_the_examples_run(page, desk, command):
    for language, text in blocks(page, "sh", "python"):
        if language == "python":
            exec(compile(text, page.name, "exec"), {"__name__": "__main__"})
            continue
        for program, *arguments in command_lines(text):
            assert program in ("papertide", "pip", "make"), "Fence this block as `console`."
            if program == "papertide":
                command(*arguments)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_commands_that_a_page_names_exist_with_their_options(page):
    known = dict(every_command())
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    lines = [each.split() for each in re.findall(r"`(papertide\s[^`]+)`", prose)]
    lines += [words for _, text in blocks(page, "console") for words in command_lines(text)]
    for words in (each for each in lines if each[0] == "papertide"):
        name = max((each for each in known if words[: len(each.split())] == each.split()), key=len)
        following = "".join(words[len(name.split()) :][:1])
        assert not (hasattr(known[name], "commands") and following[:1].islower()), words
        options = {o for each in known[name].params for o in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", " ".join(words))) <= {*options, "--help"}, words
