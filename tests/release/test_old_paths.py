"""Programs that import from where a release's docs told them to."""

import subprocess
import sys
from importlib import import_module

import pytest
from world import date, on, papers_of, subjects_in

from papertide import _compat
from papertide.core.config import DigestSettings
from papertide.core.records.events import Reading
from papertide.parsing import parse_bytes
from papertide.recommend.profile.coldstart import StartSource, cold_start


def old(path):
    return import_module(f"papertide.{path}")


@pytest.mark.parametrize("path", _compat._MOVED)
def test_every_old_path_imports(path):
    assert [name for name in vars(old(path)) if not name.startswith("__")]


def test_an_old_path_is_the_first_import_of_a_program():
    code = "from papertide.records.document import Document; from papertide.cli import main"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_path_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        old("records.nothing")


def test_the_parser_returns_the_documented_classes():
    source = rb"\documentclass{article}\begin{document}The tide turns twice a day.\end{document}"
    document = parse_bytes(source, "tides.tex")
    assert isinstance(document, old("records.document").Document)
    assert isinstance(document.paragraphs[0], old("records.document").Paragraph)


def test_ranking_and_adapting_are_called_as_they_were():
    meaning = old("features.meaning").Meaning()
    profile = cold_start([StartSource("your description", "surface codes")], meaning)
    ranking = old("recommending.ranking").Ranking(
        profile=profile,
        papers={},
        pool=old("features.pool").Pool(papers=papers_of(0), background=()),
        meaning=meaning,
        settings=DigestSettings(size=3, explore=0),
        facts=None,
    )
    assert subjects_in(ranking.entries()) == ["codes"] * 3
    assert [id for id, _, _ in ranking.outline()] == [e.paper.id for e in ranking.entries()]
    assert len(ranking.scores()) == len(papers_of(0))
    assert ranking.explain(row=0).paper == papers_of(0)[0]
    assert ranking.contenders()[0] == ranking.entries()[0].paper
    assert ranking.must_reads_left_out() == 0

    paper = on("codes", 0)[0]
    events, papers = [Reading(paper=paper.id)], {paper.id: paper}
    adapted = old("adapting.update").adapt(profile, date(0), events, papers, meaning=meaning)
    assert [pick.paper for pick in adapted.picks()] == [paper.id]
