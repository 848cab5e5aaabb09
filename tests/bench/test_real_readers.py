import json
import math

import pytest
from world import WORDS_ALONE, date, on, papers_of, write_days

from papertide import Library
from papertide.app import digests
from papertide.bench.coldstart import pairwise_cost
from papertide.bench.jsonl import write_rows
from papertide.bench.measures import ndcg_of_picks
from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Method, Shown
from papertide.bench.replay import drift_scripts, play, read_pairs, read_people
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.recommend.ranking.rank import rank


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_ndcg_counts_all_of_the_days_picks_in_the_ideal():
    expected = (1 / math.log2(3)) / (1 + 1 / math.log2(3))
    assert ndcg_of_picks(["x", "a", "a"], {"a", "b"}) == pytest.approx(expected)


def test_a_method_sees_no_later_day_and_no_unrevealed_pick(days, readers, monkeypatch):
    told = []

    class Spy(Method):
        def rank(self, pool):
            today = pool.papers[0].date
            assert {paper.date for paper in pool.papers} == {today}
            assert all(paper.date < today for paper in pool.background)
            assert all(paper.date < today for paper in [*self.brief.seeds, *told])
            return [Shown(paper.id, 0) for paper in pool.papers[2:4]]

        def learn(self, day, outcome):
            told.extend([*outcome.selected, *outcome.brought])
            assert {*outcome.selected, *outcome.skipped} == set(stream.days[day][2:4])

    monkeypatch.setitem(METHODS, "spy", Spy)
    stream = Stream.read(days, SILENT)
    pairs = read_pairs(["a:b"], read_people(readers, stream, SILENT), both=False)
    play(stream, drift_scripts(pairs, stream), ["spy"], WORDS_ALONE, SILENT)
    shown_picks = [on("codes", day)[2] for day in range(2, 30)]
    brought = [on("bursts", day)[0] for day in (30, 31, 32)]
    assert [paper.id for paper in told] == [paper.id for paper in shown_picks + brought]


def test_no_upvote_is_seen_before_its_date(days, tmp_path):
    early, late = (paper.id for paper in papers_of(1)[:2])
    rows = [(late, 3, 9), (f"{early}v1", 1, 4), (early, 2, 30)]
    file = tmp_path / "attention.jsonl"
    write_rows(file, ({"id": id, "date": date(day), "upvotes": n} for id, day, n in rows))
    stream = Stream.read(days, SILENT, file)
    seen = [stream.pool(date(day)).upvotes for day in range(4)]
    assert seen == [{}, {early: 4}, {early: 30}, {early: 30, late: 9}]


def test_attention_helps_a_reader_who_follows_it(command, days, tmp_path):
    picks = [on("vision", day)[day % 6] for day in range(15)]
    write_rows(tmp_path / "r", [{"id": "a", "picks": [paper.id for paper in picks]}])
    write_rows(tmp_path / "a", ({"id": p.id, "date": p.date, "upvotes": 50} for p in picks))
    replay = ["bench", "replay", "--days", days, "--readers", tmp_path / "r", "--json"]
    without, with_it = (
        command(*replay, *more).json["methods"]["papertide"]["NDCG@20"]
        for more in ([], ["--attention", tmp_path / "a"])
    )
    assert with_it > without + 0.2


@pytest.mark.parametrize("name", ["replay", "drift"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "has no entries"), ('{"id": "2603.00001", "upvotes": 3}', "line 1: date")],
)
def test_a_bad_attention_file_is_refused(command, days, readers, tmp_path, name, text, cause):
    (tmp_path / "a").write_text(text)
    options = ["--days", days, "--readers", readers, "--attention", tmp_path / "a"]
    assert cause in command("bench", name, *options, status=1).err


def test_a_replay_from_the_description_forgets_its_picks_after_five_days(
    command, tmp_path, monkeypatch
):
    known = []

    class Spy(METHODS["listing"]):
        def rank(self, pool):
            known.append((self.brief.about, len(self.liked)))
            return [Shown(pool.papers[0].id, 0)]

    monkeypatch.setitem(METHODS, "spy", Spy)
    picks = [papers_of(day)[0].id for day in range(7)]
    people = [{"id": "a", "about": "surface codes", "picks": picks}, {"id": "b", "picks": picks}]
    write_rows(tmp_path / "r", people)
    options = ["--days", write_days(tmp_path / "seven", range(7)), "--readers", tmp_path / "r"]
    run = command("bench", "replay", *options, "--from-description", "--method", "spy", "--json")
    assert known == [("surface codes", count) for count in (0, 1, 2, 3, 4, 0, 1)]
    assert run.json["methods"]["spy"]["NDCG@20"] == 1
    assert "b is left out: they have no description" in run.err


def test_later_days_and_unshown_picks_change_none_of_our_lists(command, days, tmp_path):
    def lists(folder, extra):
        picks = [p.id for day in range(6) for p in on("codes", day)[:3]] + extra
        (tmp_path / "r.jsonl").write_text(json.dumps({"id": "a", "picks": picks}))
        out = tmp_path / "out.jsonl"
        command(
            "bench",
            "replay",
            "--days",
            folder,
            "--readers",
            tmp_path / "r.jsonl",
            "--predictions",
            out,
        )
        return lines(out)

    plain = lists(write_days(tmp_path / "six", range(6)), [])
    assert [line["date"] for line in plain] == [str(date(day)) for day in range(2, 6)]
    unshown = next(p.id for p in papers_of(3)[::-1] if p.id not in plain[1]["paper_ids"])
    assert lists(days, [unshown]) == plain


def test_the_replay_shows_what_a_user_would_see_but_for_the_cut(command, tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "rank", lambda *inputs, **_: rank(*inputs, cut=False))
    folder = write_days(tmp_path / "days", range(8))
    picks = [p.id for day in range(8) for like in ("codes", "markets") for p in on(like, day)[:2]]
    (tmp_path / "r.jsonl").write_text(
        json.dumps({"id": "a", "about": "surface codes", "picks": picks})
    )
    command(
        "bench",
        "replay",
        "--days",
        folder,
        "--readers",
        tmp_path / "r.jsonl",
        "--predictions",
        tmp_path / "p",
    )
    with Library() as library:
        library.import_listings(folder)
        reader = library.start("surface codes", papers=picks[:5])
        for day, line in enumerate(lines(tmp_path / "p"), 2):
            assert reader.digest(date(day)).ids() == line["paper_ids"]
            reader.feedback(" ".join(each for each in line["paper_ids"] if each in picks) or "none")


def test_replay_reports_each_reader_and_draws(command, days, readers, tmp_path):
    options = ["--method", "listing,tfidf-svm", "--plot", tmp_path / "a.png"]
    report = command(
        "bench", "replay", "--days", days, "--readers", readers, *options, "--json"
    ).json
    assert report["methods"]["listing"]["readers"]["b"]["NDCG@20"] == pytest.approx(1)
    low, high = report["methods"]["tfidf-svm"]["interval"]
    assert low <= report["methods"]["tfidf-svm"]["NDCG@20"] <= high
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_drift_in_both_forms(command, days, readers, tmp_path):
    options = [
        "--pair",
        "a:b",
        "--both",
        "--predictions",
        tmp_path / "p",
        "--plot",
        tmp_path / "a.svg",
    ]
    report = command(
        "bench", "drift", "--days", days, "--readers", readers, *options, "--json"
    ).json
    ours = report["methods"]["papertide"]
    assert ours["NDCG@20"] > 0.6 > ours["share_on_old"]
    assert min(ours["old_kept"], ours["new_kept"]) > 0.6
    assert {line["reader"] for line in lines(tmp_path / "p")} == {"a:b", "a+b"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pair", "a:z"], "two of a, b, c"),
        (["--method", "magic"], "no method"),
        (["--method", "static"], "embedding model"),
    ],
)
def test_bad_options_name_their_cause(command, days, readers, options, cause):
    assert (
        cause
        in command("bench", "drift", "--days", days, "--readers", readers, *options, status=1).err
    )


def test_the_cold_start_loss(command, tmp_path):
    assert pairwise_cost([5, 3, 1], [0.1, 0.9, 0.1]) == 2 + 4 / 2
    rows = [{"id": p.id, "title": p.title, "abstract": p.abstract} for p in papers_of(0)]
    (tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    own, other = [p.id for p in on("codes", 0)], on("vision", 0)[0].id
    ratings = [{"paper": own[-1], "rating": 5}, {"paper": other, "rating": 1}]
    (tmp_path / "readers.jsonl").write_text(
        json.dumps({"id": "g", "official_profiles": [own[:3]], "ratings": ratings})
    )
    report = command("bench", "coldstart", tmp_path, "--method", "papertide,listing", "--json").json
    assert [each["loss"] for each in report["methods"].values()] == [0, 0.5]
