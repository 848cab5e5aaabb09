import json
from math import log2

import pytest

from papertide.bench.simulation.metrics import recommendation_score


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(map(json.dumps, rows)), encoding="utf-8-sig")
    return path


def labels(episode, *names, **extra):
    return [
        {"episode_id": episode, "paper_id": n, "oracle_label": name} | extra
        for n, name in enumerate(names, 1)
    ]


@pytest.mark.parametrize(
    "row",
    [
        (0.5065, 0.3490, 0.1756, 12.73, 0.8613, 0.6044, 55.31),
        (0.5346, 0.3710, 0.1877, 13.36, 0.8881, 0.6265, 57.81),
        (0.5148, 0.3643, 0.1731, 12.86, 0.7607, 0.6435, 54.37),
        (0.5147, 0.3543, 0.1804, 12.95, 0.8869, 0.6066, 56.36),
        (0.5126, 0.3537, 0.1786, 12.90, 0.8789, 0.6053, 56.06),
    ],
)
def test_the_scores_of_the_papers_table_3(row):
    names = ("gNDCG@20", "Useful@5", "Useful@20", "Lift@20", "StrictR@20+", "MRR@20")
    assert recommendation_score(dict(zip(names, row, strict=False))) == pytest.approx(
        row[-1], abs=0.011
    )


def test_values_worked_out_by_hand(command, tmp_path):
    write(
        tmp_path / "data/episode_labels.jsonl",
        labels("one", "strong_relevant", "relevant", "weak_relevant", "irrelevant")
        + labels("two", "weak_relevant", "irrelevant")
        + labels("three", "irrelevant"),
    )
    lists = [("one", [2]), ("one", ["unknown", "1", 1, 3]), ("three", [1])]
    file = write(
        tmp_path / "p.jsonl", [{"episode_id": name, "paper_ids": ids} for name, ids in lists]
    )
    found = command("bench", "evaluate", tmp_path, file, "--json").json
    expected = {
        "episodes": 3,
        "predicted_episodes": 2,
        "missing_predictions": 1,
        "gNDCG@20": (2 / log2(3) + 0.5 / log2(5)) / (2 + 1 / log2(3) + 0.5 / 2) / 3,
        "Useful@5": 2 / 5 / 3,
        "Useful@20": 2 / 20 / 3,
        "OracleRecall@20": 1 / 2 / 3,
        "StrictR@20+": 1 / 2,
        "Lift@20": (2 / 20) / (3 / 4) / 2,
        "MRR@20": 1 / 2 / 3,
    }
    assert found == pytest.approx(
        expected | {"RecommendationScore": recommendation_score(expected)}
    )


def test_selected_ndcg_re_sorts_the_submitted_list(command, tmp_path):
    rows = [row | {"selected": row["paper_id"] > 1} for row in labels("one", *["relevant"] * 3)]
    write(tmp_path / "data/episode_labels.jsonl", rows)
    file = write(tmp_path / "p.jsonl", [{"episode_id": "one", "paper_ids": [1, 2, 2]}])
    found = command("bench", "evaluate", tmp_path, file, "--json").json
    assert found["SelectedNDCG@20"] == pytest.approx(1 / log2(3))


def test_drift_metrics_worked_out_by_hand(command, tmp_path):
    episodes = [f"u::2026-03-{day:02}" for day in (4, 5, 6, 20)]
    rows = [row for name in episodes for row in labels(name, *["relevant"] * 5, selected=True)]
    write(tmp_path / "data/episode_labels.jsonl", rows)
    titles = ["A World Model"] * 4 + ["Web agents"]
    write(
        tmp_path / "data/papers.jsonl",
        [{"paper_id": n, "title": t} for n, t in enumerate(titles, 1)],
    )
    write(
        tmp_path / "data/drift_timeline.jsonl",
        [
            {
                "date": "2026-03-02",
                "user_id": "u",
                "event_type": "trigger",
                "suppressed_topics": ["web-agent"],
            },
            {
                "date": "2026-03-05",
                "user_id": "u",
                "method": "anchor_lock",
                "anchor_topics": ["world-model"],
            },
        ],
    )
    files = [
        write(
            tmp_path / name,
            [{"episode_id": e, "paper_ids": ids} for e, ids in zip(episodes, lists, strict=True)],
        )
        for name, lists in (
            ("slow", [[5], [5, 1], [1, 2, 3], [5]]),
            ("quick", [[1, 2, 3, 4, 5]] * 4),
        )
    ]
    slow, quick = command("bench", "evaluate", tmp_path, *files, "--json").json.values()
    assert (slow["NewTopicRecall@20"], slow["OldTopicRate@20"]) == ((1 / 4 + 3 / 4) / 2, 1 / 20 / 2)
    assert (slow["AdaptationDelayDays"], quick["AdaptationDelayDays"]) == (1, 0)
    assert slow["PreDrift NewTopicRecall@20"] == 0
    assert quick["DriftAutoScore"] == pytest.approx(
        10 + 10 * 5 / 20 + 10 + 20 + 25 + 15 * 19 / 20 + 10
    )
    assert "DriftAutoScore" not in command("bench", "evaluate", tmp_path, files[0], "--json").json


@pytest.mark.parametrize(
    ("rows", "warning"),
    [([], "no prediction"), ([{"episode_id": "one", "paper_ids": ["2603.1"]}], "such as 2603.1")],
)
def test_a_file_that_cannot_score_is_remarked_on(command, tmp_path, rows, warning):
    write(tmp_path / "data/episode_labels.jsonl", labels("one", "relevant"))
    assert warning in command("bench", "evaluate", tmp_path, write(tmp_path / "p.jsonl", rows)).err


def test_a_bad_line_is_named(command, tmp_path):
    write(tmp_path / "data/episode_labels.jsonl", labels("one", "relevant", "superb"))
    file = write(tmp_path / "p.jsonl", [{"episode_id": "one", "paper_ids": []}])
    assert "line 3: oracle_label" in command("bench", "evaluate", tmp_path, file, status=1).err
