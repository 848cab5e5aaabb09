import json
import os
import subprocess
import sys
from dataclasses import replace

import bibtexparser
import pytest
from world import date, on, papertide, write_days, write_listing

from papertide import Library
from papertide.app.digest_view import recurring_topics
from papertide.core.records.profile import Profile, Signal


def test_the_loop_has_the_promised_json(command, tmp_path):
    assert (
        command("import", write_days(tmp_path / "días 1", range(2)), "--json").json["added"] == 72
    )
    command("init", "--about", "surface codes, not vision")
    digest = command("digest", "--date", " 2026-3-2 ", "--json").json
    assert digest["date"] == "2026-03-02"
    assert {"rank", "id", "title", "tier", "score", "parts", "why"} <= set(digest["papers"][0])
    ids = [paper["id"] for paper in digest["papers"]]
    reply = command(
        "feedback", "1", "4,", "not 2, always show Ada Quill; frobnicate the wibble", "--json"
    )
    assert (reply.json["selected"], reply.json["rejected"]) == ([ids[0], ids[3]], [ids[1]])
    assert reply.json["changes"] == ["Always showing the author “Ada Quill”"]
    assert "wibble" in reply.err
    profile = command("--json", "profile").json
    assert (profile["directions"][0]["name"], profile["muted"]) == ("surface codes", ["vision"])
    assert profile["must_read"] == [{"kind": "author", "value": "Ada Quill"}]
    assert profile["drift"]["state"] == "stable"
    assert command("why", ids[2], "--json").json["rank"] == 3
    assert [paper["id"] for paper in command("list", "--json").json] == [ids[0], ids[3]]
    assert "You picked 2 papers" in command("week").out
    command("undo")
    assert command("list", "--json").json == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["feedback", "1"], "no digest has been shown"),
        (["feedback", "purple monkey"], "Not understood: purple monkey"),
        (["digest", "--date", "03/04/2026"], "more than one day"),
        (["digest", "--reader", "nobody"], "no reader 'nobody'"),
        (["why", "2601.00001"], "offline"),
        (["read", "absent.pdf"], "absent.pdf"),
        (["import", "absent"], "absent"),
        (["init"], "--about"),
        (["profile", "confirm"], "no new direction"),
        (["config", "set", "digest.sise", "5"], "Did you mean digest.size?"),
        (["config", "set", "digest.size", "many"], "digest.size cannot be 'many'"),
        (["rate", "5", "9"], "six answers"),
    ],
)
def test_bad_input_names_its_cause(reader, command, arguments, cause):
    result = command(*arguments, status=1)
    assert cause in result.err
    assert not result.out


def test_the_reader_is_chosen_before_or_after_the_command_or_by_setting(library, command):
    library.start("tides", name="a")
    library.start("eels", name="b")
    assert "a, b" in command("profile", status=1).err
    assert command("--reader", "a", "profile", "--json").json["reader"] == "a"
    assert command("profile", "--reader", "b", "--json").json["reader"] == "b"
    command("config", "set", "reader", "b")
    assert command("profile", "--json").json["reader"] == "b"


def test_the_environment_overrides_the_file_which_keeps_its_comments(
    reader, command, home, monkeypatch
):
    (home / "config.toml").write_text("# Mine\n[Digest]\nSize = 9\n", encoding="utf-8-sig")
    command("config", "set", "digest.size", " 3 ")
    assert "# Mine" in (home / "config.toml").read_text()
    assert len(command("digest", "--json").json["papers"]) == 3
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "4")
    assert len(command("digest", "--refresh", "--json").json["papers"]) == 4


def test_an_unknown_setting_is_an_error_that_unset_mends(command, home):
    home.mkdir()
    (home / "config.toml").write_text("colour = 1\n")
    assert "config.toml: There is no setting 'colour'" in command("readers", status=1).err
    command("config", "unset", "colour")
    assert command("config", "--json").json["digest.size"] == 20


@pytest.mark.parametrize("setting", ["MODEL", "FILE"])
def test_without_its_model_it_ranks_on_words_and_says_so(
    reader, command, monkeypatch, tmp_path, request, setting
):
    if setting == "FILE":
        request.getfixturevalue("model")
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_ENABLED", "true")
    monkeypatch.setenv(
        f"PAPERTIDE_EMBEDDER_{setting}", str(tmp_path) if setting == "MODEL" else "tokenizer.json"
    )
    result = command("digest")
    assert "Ranking on words alone" in result.err
    assert "12 of 36 new papers, ranked on words alone" in result.out


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_each_entry_says_what_the_paper_found(reader, command, form):
    shown = " ".join(command("digest", "--format", form).out.split())
    findings = [entry.finding for entry in reader.last_digest().entries]
    assert findings
    assert all(finding and finding in shown for finding in findings)


def test_a_papers_text_stays_text(library, reader, command, tmp_path):
    title = "Surface code \x1b[2J[red]x[/red] ![a](http://e.org) <b> 50% & $a_b$ }"
    library.import_listings(
        write_listing(tmp_path / "a.jsonl", [replace(on("codes", 4)[0], title=title)])
    )
    terminal, markdown = command("digest").out, command("digest", "--format", "Markdown").out
    assert "\x1b" not in terminal
    assert "[red]x[/red]" in terminal
    assert r"!\[a\](http://e.org) &lt;b>" in markdown
    reader.feedback("1")
    reader.read(on("bursts", 0)[0].id)
    first, second = bibtexparser.parse_string(command("list", "--bibtex").out).entries
    assert r"50\% \& $a_b$" in first["title"]
    assert second["eprint"] == on("bursts", 0)[0].id


def test_a_bare_init_asks_and_offers_papers(library, command, monkeypatch):
    answers = iter(["glacier melt", "", "77", "1 2"])
    monkeypatch.setattr("papertide.frontends.cli.common.is_interactive", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    assert "numbers from 1 to 6" in command("init").err
    [direction] = library.reader().profile().directions
    assert (direction.name, len(direction.picks)) == ("glacier melt", 2)


def test_the_pilot_rotates_unnamed_methods_and_exports_no_names(command, monkeypatch, tmp_path):
    monkeypatch.setattr("webbrowser.open", lambda _: True)
    command("import", write_days(tmp_path / "days", range(3)))
    command("init", "--about", "surface codes", "--reader", "Private")
    command("config", "set", "pilot", "true")
    for day in range(3):
        shown = command("digest", "--date", date(day), "--json")
        assert not any(name in shown.out for name in ("static", "listing", "papertide", "Fits"))
        command("feedback", "1 2 6")
        command("open", "1")
        command("rate", *f"3 3 - 3 3 {day + 1}".split())
    command("stats", "--export", tmp_path / "stats.json")
    rows = json.loads(exported := (tmp_path / "stats.json").read_text())
    assert [row["method"] for row in rows] == ["listing", "papertide", "static"]
    assert {(r["precision_at_5"], r["precision_at_20"], r["read_rate"]) for r in rows} == {
        (0.4, 0.15, 0.05)
    }
    assert sorted(row["satisfaction"] for row in rows) == [1, 2, 3]
    assert not any(secret in exported for secret in ("Private", "2026", "2603"))


@pytest.mark.parametrize("arguments", [["--help"], ["profile"]])
def test_light_commands_import_no_model(reader, monkeypatch, arguments):
    reader.digest()
    reader.feedback("1")
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_ENABLED", "true")
    line = [sys.executable, "-X", "importtime", "-m", "papertide", *arguments]
    log = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    imported = {each.rpartition("|")[2].strip().partition(".")[0] for each in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"onnxruntime", "tokenizers", "sklearn", "scipy", "pandas", "alembic"}
    if arguments == ["--help"]:
        assert not imported & {"pydantic", "sqlalchemy", "numpy", "rich"}


def test_the_shell_completes_commands():
    asked = {
        "_PAPERTIDE_COMPLETE": "complete_bash",
        "COMP_WORDS": "papertide dig",
        "COMP_CWORD": "1",
    }
    assert papertide(env=os.environ | asked).stdout.split() == ["digest"]


def test_the_demo_plays_in_a_scratch_home(command, home):
    out = command("demo").out
    assert "model-written" in out
    assert out.count("$ papertide feedback") == 4
    assert not home.exists()


def test_the_loop_on_real_days_with_the_model(real_data, model, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_ENABLED", "true")
    with Library() as library:
        library.import_listings(*sorted((real_data / "streams/days").iterdir())[2:4])
        reader = library.start("neutrino oscillations", categories=["hep-ph"])
        first = reader.digest(library.days()[0])
        reader.feedback("1 2")
        second = reader.digest()
    assert first.model
    assert all("neutrino" in each.entries[0].paper.text.lower() for each in (first, second))


def test_read_learns_unless_told_not_to(command, tmp_path):
    command("import", write_days(tmp_path / "days", range(1)))
    command("init", "--about", "surface codes")
    paper, before = on("codes", 0)[0], command("profile", "--json").json
    assert paper.title in command("read", paper.id, "--no-learn", "--format", "markdown").out
    assert (command("profile", "--json").json, command("list", "--json").json) == (before, [])
    command("read", paper.id)
    assert command("profile", "--json").json["directions"][0]["picks"][0]["paper"] == paper.id


def test_a_profile_shows_recurring_topics_but_no_mere_wording():
    signals = (
        Signal(topic=topic, kind="strong", count=2, strength=1)
        for topic in ("multi stage", "chern insulators")
    )
    [shown] = recurring_topics(Profile(signals=tuple(signals)))
    assert shown.topic.startswith("Chern insulator")
