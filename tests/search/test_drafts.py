"""`related`: what a draft does not cite yet, and that no trace of the draft is kept."""

import datetime as dt
import json
import sqlite3
from contextlib import closing

import pytest

from papertide import InputError, Library, Paper

DAY = dt.date(2026, 3, 2)
GAUGES = Paper(
    "2603.00001",
    "Forecasting harbour tides with few gauges",
    "We forecast tides in harbours from sparse tide gauges, by sharing harmonics between ports.",
    ("Ines Okafor", "Bo Lind", "Mia Roth"),
    date=DAY,
)
SURGES = Paper(
    "2603.00002",
    "Storm surges bias harmonic tide forecasts",
    "Harmonics fitted to tide gauges in harbours miss storm surges, which biases tide forecasts.",
    ("Pavel Sato",),
    date=DAY,
    doi="10.5555/surge.7",
)
MOSS = Paper(
    "2603.00003",
    "Copper strips against moss on slate roofs",
    "Copper strips halve the growth of moss on northern slate roofs within two winters.",
    ("Ada Quist",),
    date=DAY,
)
TIDES = (
    "Forecasts of tides in small harbours rest on harmonics that are fitted to a few tide gauges"
)
ROOFS = "The growth of moss on our slate roofs slowed down once copper strips had been nailed on."
REST = "Their sum is then divided by the number of terms, which completes this half of our proof."


@pytest.fixture
def library():
    with Library() as opened:
        opened.graph.insert(GAUGES, SURGES, MOSS)
        yield opened


def listed(found):
    return [sorted(one.paper.id for one in passage.papers) for passage in found.passages]


def test_each_passage_gets_its_own_papers_and_each_paper_stands_once(library):
    found = library.related(f"# Tides\n\n{TIDES}.\n\n{REST}\n\n## Roofs\n\n{ROOFS}\n\n{TIDES} too.")
    assert sorted(listed(found)) == [[GAUGES.id, SURGES.id], [MOSS.id]]
    assert found.searched == 4
    assert "Roofs, ¶3" in [passage.place for passage in found.passages]
    assert found.bibtex.count("@misc{") == 3


@pytest.mark.parametrize(
    "draft",
    [
        f"{TIDES} (arXiv:2603.00002v2).",
        f"{TIDES}, [as shown](https://doi.org/10.5555/SURGE.7).",
        f"{TIDES} (Sato, 2026).",
        f"{TIDES} (Sato, 2026; Okafor, 2026).\n\nReferences\n\nI. Okafor, “Ice on piers,” 2026.",
        f"{TIDES} [@sato2026storm; @okafor2026other].",
        rf"{TIDES} \citep{{Sato:2026}}.",
        f"{TIDES} [1].\r\n\r\nREFERENCES\r\n\r\n[1] P. Sato, Ocean Lett. 12, 345 (2027).",
        f"{TIDES} [2].\n\n## References\n\n1. I. Okafor, “Ice on piers,” 2026.\n"
        "2. P. Sato, “Storm surges bias harmonic\ntide forecasts,” in Proc. Coasts, 2026.",
        rf"\begin{{document}}{TIDES} \cite{{a}}.\begin{{thebibliography}}{{9}}"
        r"\bibitem{a} Pavel Sato.\newblock Storm Surges Bias Harmonic Tide Forecasts."
        r"\newblock 2026.\end{thebibliography}\end{document}",
    ],
)
def test_a_paper_that_the_draft_cites_in_any_way_is_not_offered(library, draft):
    found = library.related(draft)
    assert listed(found) == [[GAUGES.id]]
    assert [paper.id for paper in found.cited] == [SURGES.id]


@pytest.mark.parametrize(
    "draft",
    [
        f"COAST\n{TIDES}.\n    {ROOFS}",
        f"Coast\n{f'{TIDES}. ' * 3}\n{ROOFS}",
        f"Coast\n\n{TIDES}.\n\n{ROOFS}\n\nAcknowledgements\n\n{TIDES}, and we thank them.",
        f"# Coast\n\n{TIDES}.\n\n<!-- arXiv:2603.00002\n\n{TIDES}. -->\n\n{ROOFS}",
        f"--- \nauthor: Me \n--- \n#\u00a0Coast \n\n{TIDES}. \n \n{ROOFS} ",
    ],
)
def test_the_passages_are_the_paragraphs_that_a_reader_sees_and_that_may_cite(library, draft):
    found = library.related(draft)
    assert [one.place.title() for one in found.passages] == ["Coast, ¶1", "Coast, ¶2"]
    assert (found.searched, found.cited) == (2, ())


def test_a_passage_gets_no_worse_paper_because_its_best_stands_elsewhere(library):
    assert len(library.related(f"{TIDES}.\n\n{TIDES} too.", limit=1).passages) == 1


def test_the_draft_leaves_no_trace_in_the_home(with_model, tmp_path):
    with_model.index(embed=True)

    def contents():
        found = {}
        for path in with_model.path.rglob("*.db"):
            with closing(sqlite3.connect(path)) as file:
                found[path] = list(file.iterdump())
        return found

    before = contents()
    draft = tmp_path / "Draft.MD"
    draft.write_text(f"{TIDES}, as our secret gauge Zanzibar shows.\n\n{REST}", encoding="utf-16")
    assert listed(with_model.related(draft)) == [[GAUGES.id, SURGES.id]]
    assert contents() == before


def test_following_a_draft_stores_only_its_topics(library, command, tmp_path):
    library.start("moss", categories=["physics.ao-ph"])
    text = f"# Storm surges\n\n{TIDES}, and on storm surges and sea level, as gauge Zanzibar shows."
    result = command("related", text, "--follow", "--json", "--bibtex", tmp_path / "new.bib")
    found = json.loads(result.out)
    assert found["subject"] in [one.name for one in library.reader().profile().directions]
    assert found["subject"] in result.err
    assert "Zanzibar" not in library.reader().profile().model_dump_json()
    assert (tmp_path / "new.bib").read_text() == found["bibtex"]
    assert "exists" in command("related", text, "--bibtex", tmp_path / "new.bib", status=1).err


def test_bad_drafts_are_refused_by_their_cause(library, command):
    assert "drfat.tex" in command("related", "drfat.tex", status=1).err
    for draft, cause in ((" \n", "no text"), ("word\n\n" * 3_001, "3,000 paragraphs")):
        with pytest.raises(InputError, match=cause):
            library.related(draft)
