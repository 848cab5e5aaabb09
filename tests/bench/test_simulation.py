import csv
import json
import shutil

import pytest
from world import WORDS_ALONE

from papertide.bench.simulation import building, running
from papertide.bench.simulation.package import Package, choose
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT

METHODS = ["papertide", "upr", "listing"]
LENGTH = 5


@pytest.fixture(scope="module")
def package(days, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    building.build(Stream.read(days, SILENT), folder, LENGTH, 42, SILENT)
    return folder


@pytest.fixture(scope="module")
def results(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    running.run(Package(package), METHODS, folder, WORDS_ALONE, SILENT)
    return folder


def content(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_package_is_seeded_and_says_which_fields_are_thin(command, days, package, tmp_path):
    report = command(
        "bench", "build", "--days", days, "--out", tmp_path / "a", "--length", LENGTH, "--json"
    ).json
    assert (report["episodes"], len(report["fields"])) == (24 * LENGTH, 24)
    assert report["fields"]["astronomy"]["useful_a_day"] > 3
    assert report["fields"]["NLP"] == {"strict_a_day": 0, "useful_a_day": 0, "thin": True}
    assert content(tmp_path / "a") == content(package)
    command(
        "bench", "build", "--days", days, "--out", tmp_path / "a", "--length", LENGTH, "--seed", 1
    )
    assert content(tmp_path / "a") != content(package)


def test_building_never_writes_into_somebody_elses_folder(command, days):
    assert "not a package" in command("bench", "build", "--days", days, "--out", days, status=1).err


def test_the_simulated_reader_knows_nothing_of_ranks(package):
    opened = Package(package)
    chosen = 0
    for episode in opened.episodes.values():
        shown = list(episode.gains)[:20]
        assert (
            set(choose(opened, episode, shown))
            == set(choose(opened, episode, shown[::-1]))
            <= set(shown)
        )
        chosen += len(choose(opened, episode, shown))
    assert chosen


def test_labels_and_their_order_do_not_reach_a_method(package, results, tmp_path):
    changed = shutil.copytree(package, tmp_path / "changed")
    labels = changed / "data/episode_labels.jsonl"
    rows = [
        json.loads(line) | {"oracle_label": "relevant"} for line in labels.read_text().splitlines()
    ]
    labels.write_text("\n".join(map(json.dumps, rows[::-1])))
    running.run(Package(changed), ["upr"], tmp_path / "out", WORDS_ALONE, SILENT)
    first, second = (
        sorted((each / "upr/predictions.jsonl").read_text().splitlines())
        for each in (results, tmp_path / "out")
    )
    assert first == second


def test_a_run_that_was_cut_short_resumes_to_the_same_logs(command, package, results, tmp_path):
    copy = shutil.copytree(results, tmp_path / "copy")
    log = copy / "papertide/episodes.jsonl"
    log.write_bytes(log.read_bytes()[: log.stat().st_size * 2 // 3])
    scores = command("bench", "run", package, "--out", copy, "--json").json["papertide"]
    assert content(copy) == content(results)
    alone = command(
        "bench", "evaluate", package, copy / "papertide/predictions.jsonl", "--json"
    ).json
    assert alone.items() <= scores.items()
    assert json.loads(log.read_text().splitlines()[0])["profile_snapshot"]["directions"]


def test_the_published_layout_runs_too(command, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "users.json").write_text(
        json.dumps({"users": [{"user_id": "u", "seed_directions": {"world-model": 0.8}}]})
    )
    titles = {1: "Tides at sea", 2: "A world model"}
    (data / "papers.jsonl").write_text(
        "\n".join(
            json.dumps({"paper_id": n, "title": t, "abstract": None}) for n, t in titles.items()
        )
    )
    row = {"episode_id": "u::2026-03-01", "system_rank": None, "selected": False}
    rows = [
        row | {"paper_id": 1, "oracle_label": "irrelevant"},
        row | {"paper_id": 2, "oracle_label": "relevant"},
    ]
    (data / "episode_labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert (
        command("bench", "run", tmp_path, "--out", tmp_path / "out", "--json").json["papertide"][
            "gNDCG@20"
        ]
        == 1
    )


def test_case_studies(command, package, results):
    cases = command("bench", "cases", package, results, "--json").json
    assert cases["successful list"]["metrics"]["gNDCG@20"] > 0.8
    assert cases["reading report"] is None
    assert "## Behaviour consistency" in command("bench", "cases", package, results).out


def test_validity_compares_the_two_orders(command, results, tmp_path):
    simulated = {
        name: json.loads((results / name / "metrics.json").read_text()) for name in METHODS
    }
    reader = {"r": {"selections_a_day": 1, "picks_a_day": 2}}
    real = {
        name: {"NDCG@20": 1 - m["gNDCG@20"], "readers": reader} for name, m in simulated.items()
    }
    (tmp_path / "real.json").write_text(json.dumps({"methods": real, "readers": reader}))
    report = command("bench", "validity", results, tmp_path / "real.json", "--json").json
    assert report["correlation"]["gNDCG@20"]["spearman"] == pytest.approx(-1)


def test_packets_are_blind_and_filled_sheets_give_the_human_scores(
    command, package, results, tmp_path
):
    runs, out = shutil.copytree(results, tmp_path / "runs"), tmp_path / "packets"
    report = {"episode_id": "user_role22::2026-03-02", "paper_id": 7, "report_content": "<b>Text"}
    for name in METHODS:
        (runs / name / "reading_reports.jsonl").write_text(json.dumps(report))
    counts = command(
        "bench", "packets", package, runs, "--out", out, "--episodes", 2, "--json"
    ).json
    assert counts == {"lists": 6, "reports": 3, "drift": 6}
    handed_out = b" ".join(content(out / "raters").values()).decode()
    assert not any(word in handed_out for word in [*METHODS, "oracle", "<b>"])
    assert "no ratings" in command("bench", "ratings", out, out / "raters/lists.csv", status=1).err

    # These marks are made up to check the arithmetic.
    key = {
        row["item"]: row["method"]
        for row in map(json.loads, (out / "key.jsonl").read_text().splitlines())
    }
    sheets = []
    for kind in counts:
        header, *rows = csv.reader((out / f"raters/{kind}.csv").read_text().splitlines())
        for rater in (0, 1):
            lines = ["My marks", "", ";".join(header).upper()]
            for item, *cells in rows:
                mark = 4 - METHODS.index(key[item]) + rater
                lines.append(
                    ";".join([item.lower(), *[str(mark)] * 3, *["1,0"] * (len(cells) - 3)])
                )
            sheets.append(tmp_path / f"{kind}{rater}.csv")
            sheets[-1].write_text("\r\n".join([*lines, "X999;5;5;5;5"]), encoding="utf-16")
    result = command("bench", "ratings", out, *sheets, "--json")
    ours = {kind: summary["methods"]["papertide"] for kind, summary in result.json.items()}
    assert (ours["lists"]["HumanEval"], ours["lists"]["DiversityFocusBalance"]) == (
        pytest.approx(90),
        1,
    )
    assert ours["reports"]["ModelHumanScore"] == pytest.approx(0.8 * 90 + 0.2 * 20)
    assert ours["drift"]["AdaptationHumanScore"] == pytest.approx(20 * (3 * 4.5 + 1) / 4)
    assert result.json["lists"]["agreement"]["ProfileMatch"]["spearman"] == pytest.approx(1)
    assert "not an item" in result.err
