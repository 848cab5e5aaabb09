import json

import pytest

TRIAL = [
    "Exercise for knee pain",
    "Introduction",
    "Knee pain is common among older adults and limits their daily activity.",
    "Discussion",
    "A limitation of our study is that the assessors were not blinded to the treatment.",
]


def save(tmp_path, *rows):
    (path := tmp_path / "labelled.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.usefixtures("words_alone")
def test_a_shown_sentence_counts_if_people_marked_it(command, tmp_path):
    rows = ({"id": at, "sentences": TRIAL, "limitations": [{"sentence": at}]} for at in (4, 2))
    found = command("bench", "reports", save(tmp_path, *rows), "--json").json
    scores = found["sections"]["Limitations"]
    assert (found["papers"], scores["filled"], scores["precision"]) == (2, 1, 0.5)


def test_a_file_without_labels_is_refused(command, tmp_path):
    path = save(tmp_path, {"id": "1", "sentences": TRIAL})
    assert "no sentence that is labelled" in command("bench", "reports", path, status=1).err
