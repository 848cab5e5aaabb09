"""What other systems and locales would meet, as far as this one can show it."""

import ast
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import papertide
from papertide.core.files import replacing, write_text

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or a C locale")

POSIX_ONLY = re.compile(
    r"^(?:import|from) (?:fcntl|grp|pty|pwd|resource|termios)\b"  # Indented, it has a guard.
    r"|\bos\.(?:fork|getuid|geteuid|killpg|nice|setsid|uname|mkfifo|getloadavg)\b"
    r"|\bSIG(?:ALRM|HUP|KILL|PIPE|USR\d)\b|[\"']fork[\"']|[:\"' ]%-[dHIjmMS]|[\"']/(?:tmp|dev)\b",
    re.MULTILINE,
)


def assumptions(source):
    yield from POSIX_ONLY.findall(source)
    if re.search(r"\.(?:open|read_text|write_text)\(|subprocess", source):
        calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        yield from map(ast.unparse, filter(uses_the_locale, calls))


def uses_the_locale(call):
    named = {each.arg for each in call.keywords}
    method = getattr(call.func, "attr", "")
    modes = [getattr(each, "value", "b") for each in call.args[:1]] or [
        "b" if "fileobj" in named else "r"
    ]
    opens_text = method == "open" and re.fullmatch(r"[rwax+]+", str(modes[0]))
    is_piped = method in ("run", "Popen", "check_output") and "text" in named
    is_text = opens_text or method in ("read_text", "write_text") or is_piped
    return is_text and "encoding" not in named


def test_the_source_assumes_neither_posix_nor_an_encoding():
    slips = "import fcntl\npath.open('w')\npath.read_text()\nos.fork()\nf'{day:%-d}'"
    assert len(list(assumptions(slips))) == 5
    found = [
        (path.name, each)
        for path in Path(papertide.__file__).parent.rglob("*.py")
        for each in assumptions(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def run(*arguments, **environment):
    command = [sys.executable, "-m", "papertide", *map(os.fspath, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@posix_only
def test_the_c_locale_loses_no_letter(saved):
    saved("côte.tex", "The tides of α-rivers are large.")
    paper = saved("été.tex", r"\documentclass{article}\begin{document}\input{côte}\end{document}")
    parsed = run("parse", paper, "--json", LC_ALL="C", PYTHONUTF8="")
    assert "α-rivers" in json.loads(parsed)["paragraphs"][0]["text"]


@pytest.mark.skipif(sys.platform != "linux", reason="file names are never ASCII elsewhere")
def test_arguments_that_would_lose_letters_are_refused():
    command = [sys.executable, "-m", "papertide", "init", "--about", "marées"]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0"}
    done = subprocess.run(command, env=os.environ | ascii_only, capture_output=True)
    assert done.returncode == 1
    assert done.stderr == b"Error: This locale can read only ASCII arguments. Set PYTHONUTF8=1.\n"


def test_an_export_survives_a_pipe_in_a_code_page(command, words_alone):
    command("init", "--about", "α-stable noise in marées", "--category", "math.PR")
    exported = run("profile", "export", PYTHONIOENCODING="cp1252")
    assert "α-stable noise in marées" in exported.decode()


def test_threads_may_write_one_file(tmp_path):
    path = tmp_path / "feed.xml"
    with replacing(path) as file, ThreadPoolExecutor() as other:
        file.write("first")
        other.submit(write_text, path, "second").result()
    assert [each.read_text(encoding="utf-8") for each in tmp_path.iterdir()] == ["first"]


@posix_only
def test_links_and_pipes_are_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "file")
    write_text(link, "tides")
    assert (link.is_symlink(), link.read_bytes()) == (True, b"tides")
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reading:
        write_text(pipe, "eddies")
        assert reading.read() == b"eddies"


def test_what_cannot_be_written_says_why(tmp_path):
    with pytest.raises(papertide.InputError, match="Cannot write"):
        write_text(tmp_path, "tides")
    with pytest.raises(papertide.InputError, match="utf-8 has no"):
        write_text(tmp_path / "file", "\ud800")
    assert not list(tmp_path.iterdir())
