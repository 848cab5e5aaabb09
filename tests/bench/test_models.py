import json

import pytest
from model_server import COMPLETION_TOKENS, PROMPT_TOKENS, ModelServer, refusal
from world import date, papers_of

from papertide.bench.jsonl import write_rows

DAYS, USERS = 2, {"codes": "surface code", "bursts": "fast radio burst"}
EPISODES = DAYS * len(USERS)
FINDINGS = (
    "Little is known about why these systems fail in practice. "
    "We propose a method that tracks each fault with a small sensor. "
    "Our experiments show that it finds 93% of the faults in time."
)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    papers = [paper for day in range(DAYS) for paper in papers_of(day)]
    files = {
        "users": [{"user_id": user, "seed_directions": {on: 1}} for user, on in USERS.items()],
        "papers": [
            {"paper_id": p.id, "title": p.title, "abstract": f"{p.abstract} {FINDINGS}"}
            for p in papers
        ],
        "episode_labels": [
            {
                "episode_id": f"{user}::{paper.date}",
                "paper_id": paper.id,
                "oracle_label": "strong_relevant" if on in paper.title else "irrelevant",
            }
            for user, on in USERS.items()
            for paper in papers
        ],
    }
    for name, lines in files.items():
        write_rows(folder / f"data/{name}.jsonl", lines)
    return folder


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as started:
        started.use(monkeypatch)
        started.says(by_name)
        yield started


@pytest.fixture
def compare(command, package, tmp_path):
    def run(*options, status=0):
        out = tmp_path / "out"
        return command("bench", "models", package, "--out", out, "--json", *options, status=status)

    return run


def by_name(asked):
    return {"org/empty:1b": {}, "down": refusal("No.", 401)}.get(asked.body["model"], "Sure!")


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_each_selection_gets_a_report_and_each_episode_its_tokens(
    command, package, server, tmp_path
):
    run = ("bench", "run", package, "--out", tmp_path, "--json")
    scores = command(*run, "--reports").json["papertide"]
    episodes = rows(tmp_path / "papertide/episodes.jsonl")
    reports = rows(tmp_path / "papertide/reading_reports.jsonl")
    assert [(each["episode_id"], each["paper_id"]) for each in reports] == [
        (episode["subsession_id"], paper["paper_id"])
        for episode in episodes
        for paper in episode["shown_list"]
        if paper["selected"]
    ]
    assert all("of the faults in time" in each["report_content"] for each in reports)
    assert scores["reports"] == len(reports) > 0
    assert 30 < scores["ReportAutoScore"] < 100  # There is evidence, but no limitation.
    spent = len(server.asked) * (PROMPT_TOKENS + COMPLETION_TOKENS)
    days = rows(tmp_path / "papertide/token_usage.jsonl")
    assert [each["date"] for each in days] == [str(date(day)) for day in range(DAYS)]
    assert spent == sum(each["tokens"]["llm_tokens"] for each in episodes) > 0
    assert spent == sum(each["total_tokens"] for each in days)
    assert spent == command("usage", "--json").json["today"]
    assert "other options" in command(*run, status=1).err


def test_a_plain_run_asks_no_model(command, package, server, tmp_path):
    assert "ReportAutoScore" not in command("bench", "run", package, "--out", tmp_path).out
    assert not server.asked


def test_models_are_compared_and_one_that_fails_is_not_ranked(compare, server):
    result = compare("--model", "down,none,babbler", "--model", "org/empty:1b")
    none, babbler, empty, down = map(result.json.get, ("none", "babbler", "org/empty:1b", "down"))
    assert (none["llm_tokens"], none["parsed_share"], none["rank"]) == (0, None, 1)
    assert none["ModelAutoScore"] == pytest.approx(
        0.8 * none["RecommendationScore"] + 0.2 * none["ReportAutoScore"]
    )
    assert babbler["ModelAutoScore"] == none["ModelAutoScore"]
    assert babbler["parsed_share"] == babbler["generated_share"] == 0 < empty["parsed_share"] < 1
    assert babbler["llm_calls"] == sum(each.body["model"] == "babbler" for each in server.asked)
    assert (down["status"], down["rank"], down["ModelAutoScore"]) == ("incomplete", None, None)
    assert list(result.json)[-1] == "down"
    assert "down is incomplete. The model's endpoint answered HTTP 401" in result.err


def test_a_run_that_failed_resumes_with_the_directions_that_it_had(compare, server, tmp_path):
    def until_the_second_day(asked):
        if "subjects" in asked.fields:
            wish = next(on for on in USERS.values() if on in asked.material)
            return {"subjects": [{"name": wish.split()[0]}]}
        is_late = any(paper.title in asked.material for paper in papers_of(1))
        return refusal("No.", 401) if is_late else "Sure!"

    server.says(until_the_second_day)
    assert "No model completed" in compare("--model", "m", status=1).err
    server.says("Sure!")
    assert compare("--model", "m").json["m"]["episodes"] == EPISODES
    assert sum("subjects" in each.fields for each in server.asked) == len(USERS)
    for episode in rows(tmp_path / "out/m/episodes.jsonl")[::2]:
        assert list(episode["profile_snapshot"]["directions"]) == ["surface", "surface code"]


def test_the_budget_stops_a_run(compare, server, monkeypatch):
    server.use(monkeypatch, daily_tokens=10)
    result = compare()
    assert [row["status"] for row in result.json.values()] == ["complete", "incomplete"]
    assert "llm.daily_tokens" in result.err
    assert not server.asked


def test_only_runs_under_the_same_conditions_share_a_table(compare, server):
    small = ("--length", 1, "--users", 1)
    compare("--model", "org/empty:1b", *small)
    both = compare("--model", "none", *small).json
    assert {name: row["episodes"] for name, row in both.items()} == {"none": 1, "org/empty:1b": 1}
    assert "other options" in compare("--model", "none", status=1).err
    assert list(compare("--model", "other").json) == ["other"]
    assert "cannot be the name" in compare("--model", "..", status=1).err


def test_raters_get_the_reports_but_not_who_wrote_them(command, compare, package, server, tmp_path):
    compare("--model", "none,babbler")
    out = tmp_path / "packets"
    made = command("bench", "packets", package, tmp_path / "out", "--out", out, "--json")
    page = (out / "raters/reports.html").read_text(encoding="utf-8")
    assert made.json["reports"] > 0
    assert "of the faults in time" in page
    assert "babbler" not in page
    assert "language model" not in page
