import pytest
from hypothesis import given
from hypothesis import strategies as st
from tasks.samples import save_lines, submitted

from papertide.core.errors import InputError
from papertide.tasks import Experiment, splits
from papertide.tasks.splits import SPLITS, SplitPaper


def split_paper(id, year=2020, work=None, is_late=False, given=""):
    return SplitPaper(str(id), str(work or id), 1, "ICLR", year, is_late, given)


def places(partition):
    return {paper.id: split for split, some in partition.papers.items() for paper in some}


def years(partition):
    return [sorted({paper.year for paper in partition.papers[split]}) for split in SPLITS]


@given(st.lists(st.tuples(st.integers(1, 15), st.integers(2018, 2021), st.booleans()), min_size=1))
def test_no_work_is_in_two_splits(rows):
    papers = [split_paper(at, year, work, late) for at, (work, year, late) in enumerate(rows)]
    folds = splits.by_folds(papers, 2) if len({e.work for e in papers}) > 1 else []
    for partition in (splits.by_paper(papers), splits.by_time(papers, None), *folds):
        works = [{paper.work for paper in some} for some in partition.papers.values()]
        assert sum(map(len, works)) == len(set().union(*works))


def test_a_paper_stays_in_its_split_as_the_graph_grows():
    few, many = (places(splits.by_paper([*map(split_paper, range(1, n))])) for n in (100, 2001))
    assert few.items() <= many.items()
    shares = [list(many.values()).count(split) / 2000 for split in SPLITS]
    assert shares == pytest.approx([0.7, 0.1, 0.2], abs=0.03)


def test_three_papers_fill_three_splits():
    assert set(places(splits.by_paper([*map(split_paper, "abc")])).values()) == set(SPLITS)


def test_the_last_year_whose_text_is_early_tests_and_later_ones_are_unused():
    papers = [split_paper(year, year, is_late=year != 2021) for year in range(2018, 2024)]
    partition = splits.by_time(papers, None)
    assert (years(partition), partition.caveats) == ([[2018, 2019], [2020], [2021]], [])
    late = splits.by_time(papers, 2023)
    assert years(late)[1:] == [[2022], [2023]]
    assert "may still be too high" in late.caveats[0]
    with pytest.raises(InputError, match="The years are 2018, 2019"):
        splits.by_time(papers, 2018)


def test_folds_test_each_paper_once():
    folds = splits.by_folds([*map(split_paper, range(1, 24))], 5)
    assert sorted(int(e.id) for fold in folds for e in fold.papers["test"]) == [*range(1, 24)]
    with pytest.raises(InputError, match="5 folds need as many papers, and there are 2"):
        splits.by_folds([*map(split_paper, "ab")], 5)


def split_papers(library, task, **setup):
    with Experiment(library, task, **setup) as experiment:
        return [sorted(paper.paper for paper in experiment.examples(split)) for split in SPLITS]


def test_a_data_sets_own_split_is_kept(library, tmp_path):
    records = [submitted(n) | {"split": s} for n, s in enumerate(("test", "dev", "train", "Test"))]
    library.graph.import_files(save_lines(tmp_path / "s.jsonl", *records))
    assert split_papers(library, "review-generation") == [["S2"], ["S1"], ["S0", "S3"]]


def test_a_resubmission_is_not_learnt_before_it_is_tested(library, tmp_path):
    records = [*map(submitted, range(6))]
    records[0]["title"] = records[2]["title"].upper()
    records[5]["decision"] = "Withdrawn"
    library.graph.import_files(save_lines(tmp_path / "s.jsonl", *records))
    assert split_papers(library, "acceptance-prediction") == [["S3"], ["S1", "S4"], ["S2"]]


def test_a_limit_spreads_over_the_papers_and_every_pass_is_the_same(corpus):
    with Experiment(corpus, "citation-prediction", limit=5, test_limit=1) as experiment:
        train = experiment.examples("train")
        assert len(train) == len({paper.paper for paper in train}) == 5
        assert list(train) == list(train)
        assert len(list(experiment.examples("test"))) == 1


def test_a_venue_is_chosen_by_its_words(corpus):
    found = split_papers(corpus, "review-generation", venue="iclr2020")
    assert sorted(int(id[1:]) for some in found for id in some) == [*range(1, 24, 3)]
