"""The limits of time and memory, wherever the parser is called from."""

import gzip
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from papertide.core.errors import InputError
from papertide.parsing import Limits, isolation, parse_bytes

IMPATIENT = Limits(seconds=0.5, text_size=1 << 60)


@pytest.fixture
def endless(article):
    """Ten to the twenty-fifth expansions, none of them nested too deeply."""
    names = ["\\m" + letter for letter in "abcdefghijklmnopqrstuvwxyz"]
    macros = (f"\\def{name}{{{inner * 10}}}" for name, inner in pairwise(names))
    return article(names[0], "".join(macros) + r"\def\mz{}").encode()


def test_a_paper_that_takes_too_long_fails_alone(endless, article):
    with pytest.raises(InputError, match=r"limit of 0\.5 s"):
        parse_bytes(endless, "slow", IMPATIENT)
    assert parse_bytes(article("Fine.").encode(), "next").title == "Tides"


def test_the_limit_holds_in_a_daemonic_worker(endless, article):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        with pytest.raises(InputError, match=r"limit of 0\.5 s"):
            pool.apply(parse_bytes, (endless, "slow", IMPATIENT))
        assert pool.apply(parse_bytes, (article("Fine.").encode(), "next")).title == "Tides"


def test_threads_get_their_own_answers(article):
    titles = [f"Paper {number}" for number in range(8)]
    sources = [article("Text.", f"\\title{{{title}}}").encode() for title in titles]
    with ThreadPoolExecutor(2) as pool:
        assert [document.title for document in pool.map(parse_bytes, sources, titles)] == titles


def test_a_child_that_died_while_idle_is_replaced(article):
    source = article("Fine.").encode()
    parse_bytes(source, "first")
    for child in isolation._idle[os.getpid()]:
        child.process.kill()
        child.process.wait()
    assert parse_bytes(source, "second").title == "Tides"


def test_the_working_directory_supplies_no_modules(tmp_path, monkeypatch, article):
    (tmp_path / "tarfile.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    isolation.stop_children()
    assert parse_bytes(article("Fine.").encode(), "paper").title == "Tides"


def test_importing_the_package_loads_no_reader():
    code = "import sys, papertide.parsing; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"pypdfium2", "pylatexenc", "bibtexparser"} & set(loaded.stdout.split())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_paper_that_takes_too_much_memory_fails_alone(article):
    source = gzip.compress(article("Fine.").encode()) + gzip.compress(bytes(1 << 20)) * 200
    with pytest.raises(InputError, match="limit of 150 MB of memory"):
        parse_bytes(source, "large", Limits(memory=150 << 20))
    assert parse_bytes(article("Fine.").encode(), "next").title == "Tides"
