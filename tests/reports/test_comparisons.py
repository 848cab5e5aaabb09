"""`compare`: each cell is a quote at its place, in every format."""

import csv
import io
import json

import pytest
from reports.test_questions import DATASET, MOSS, SOURCE, TITLE

from papertide import InputError, Library, Paper

pytestmark = pytest.mark.usefixtures("words_alone")

SLY = Paper("2603.00003", "=SUM(A1) | <b>Lichens</b>", "We propose to count lichens | on walls.")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "tides.tex"
    path.write_text(SOURCE)
    with Library() as library:
        library.graph.insert(MOSS, SLY)
    return path


def test_each_cell_is_a_quote_from_the_paragraph_that_it_names(command, file):
    question = "Which optimiser is used?"
    table = json.loads(command("compare", file, MOSS.id, "--ask", question, "--json").out)
    assert table["columns"] == ["Problem", "Method", "Data", "Main result", "Limitations", question]
    tides, moss = table["rows"]
    assert (tides["paper"]["title"], tides["abstract_only"]) == (TITLE, False)
    assert (moss["paper"]["id"], moss["abstract_only"]) == (MOSS.id, True)
    cells = dict(zip(table["columns"], tides["cells"], strict=True))
    assert cells["Data"]["text"] == DATASET
    assert cells[question]["text"].startswith("The optimiser is Adam")
    assert cells["Limitations"] is None
    assert moss["cells"][-1] is None
    parsed = json.loads(command("parse", file, "--json").out)
    for cell in filter(None, tides["cells"]):
        [evidence] = cell["evidence"]
        at = evidence["paragraph"]
        assert evidence["quote"] in (
            parsed["abstract"] if at is None else parsed["paragraphs"][at]["text"]
        )


def test_a_papers_text_stays_text_in_a_spreadsheet_and_in_markdown(command, file):
    header, tides, sly = csv.reader(
        io.StringIO(command("compare", file, SLY.id, "--format", "csv").out)
    )
    row = dict(zip(header, tides, strict=True))
    assert (row["Data"], row["Data (source)"]) == (DATASET, "2 Data, ¶3")
    assert sly[1:3] == [f"'{SLY.title}", "abstract"]
    lines = command("compare", file, SLY.id, "--format", "markdown").out.splitlines()
    assert {line.replace("\\|", "").count("|") for line in lines[:4]} == {7}
    assert "<b>" not in lines[3]


def test_a_paper_that_cannot_be_read_is_named_and_the_others_are_compared(command, file):
    result = command("compare", file, "2603.09999", status=1)
    assert "2603.09999 was left out" in result.out
    assert "4,200 days" in " ".join(result.out.split())


def test_too_many_questions_are_refused_before_any_paper_is_read():
    with Library() as library, pytest.raises(InputError, match="10 further questions"):
        library.compare(["no such paper"], questions=[f"What is {n}?" for n in range(11)])
