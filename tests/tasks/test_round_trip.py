"""The tasks on a graph that came from ResearchArcade's tables."""

import json

from tasks.samples import article, revised, save_lines, submitted

from papertide import Library
from papertide.graph import Paragraph, Section, Table, TableCitation
from papertide.graph.exchange import importing
from papertide.tasks import Experiment
from papertide.tasks.builtin import TASKS
from papertide.tasks.splits import SPLITS

PAPER = {"paper_arxiv_id": "2403.00001"}
TABULAR = r"\begin{tabular}{ll} Moon \cite{moon} & \begin{tabular}{c} 9 \end{tabular}"
PROSE = r"\ours{} follows \mycited{moon} in \tabref{t} for $\left(x\right)$. % A remark."
TABLES = {
    "papers": [{"arxiv_id": "2403.00001", "title": "On tides"}],
    "sections": [
        {"id": 1, "title": r"Results of \cite{moon}", "content": rf"\subsection{{A}} {TABULAR}"}
        | PAPER
    ],
    "paragraphs": [{"id": 1, "content": PROSE, "section_id": 1} | PAPER],
    "tables": [
        {"id": 1, "caption": r"\caption{\emph{Fit}}", "label": r"\label{t}", "table_text": TABULAR}
        | PAPER
    ],
    "citations": [{"id": 1, "citing_arxiv_id": "2403.00001", "bib_key": "moon"}],
}


def seen(library, task):
    """Each example's texts, whatever their order, and its answer."""

    def answer(example):
        is_ranked = isinstance(example.label, tuple)
        return (
            sorted(example.candidate_texts[at] for at in example.label)
            if is_ranked
            else example.label
        )

    with Experiment(library, task, split="paper") as experiment:
        examples = [example for split in SPLITS for example in experiment.examples(split)]
    # A reference is only its title there, and a revised text may have none.
    kept = ("paragraph", "section", "figure", "table", "review")
    return sorted(
        (
            sorted(node.text for node in one.nodes if node.type in kept),
            task.name == "citation-prediction" or answer(one),
        )
        for one in examples
    )


def save_tables(folder, *names):
    for name in names:
        (folder / f"arxiv_{name}.json").write_text(json.dumps(TABLES[name]))
    return [folder / f"arxiv_{name}.json" for name in names]


def test_every_task_has_the_same_examples_after_a_round_trip(library, ingest, tmp_path):
    ingest(article(0))
    library.graph.import_files(save_lines(tmp_path / "m.jsonl", submitted(0), revised(0)))
    library.graph.export(tmp_path / "out")
    with Library(tmp_path / "other") as other:
        assert not other.graph.import_files(tmp_path / "out").failed
        for task in TASKS:
            assert seen(other, task) == seen(library, task) != [], task.name


def test_latex_is_read_in_whatever_order_it_comes_and_goes_out_as_it_came(graph, tmp_path):
    for path in save_tables(tmp_path, "papers", "paragraphs", "tables", "citations", "sections"):
        graph.import_files(path)
    paragraph, table = graph.get(Paragraph, "1"), graph.get(Table, "1")
    assert paragraph.text == r"ours follows [1] in Table ? for $\left(x\right)$."
    assert [(one.kind, one.target) for one in paragraph.mentions] == [("citation", 0), ("table", 0)]
    assert (table.caption, table.cells, table.section_id) == ("Fit", (("Moon [1]", "9"),), "1")
    assert graph.get(Section, "1").title == "Results of [1]"
    assert graph.get(TableCitation, "1", "1")
    assert graph.import_files(tmp_path).added == 0
    for name in ("sections", "paragraphs", "tables"):
        [given], [written] = TABLES[name], graph.frame(f"arxiv_{name}").to_dict("records")
        assert {column: written[column] for column in given} == {
            k: str(v) for k, v in given.items()
        }


def test_the_text_of_a_pdf_is_not_taken_for_latex(graph, tmp_path):
    row = {"id": 1, "content": "It rose by 5% & fell {sic}.", "paper_section": "Tides"} | PAPER
    save_lines(tmp_path / "arxiv_paragraphs.jsonl", row)
    save_lines(tmp_path / "arxiv_sections.jsonl", {"id": 7, "title": "Tides"} | PAPER)
    graph.import_files(*tmp_path.glob("*.jsonl"))
    paragraph = graph.get(Paragraph, "1")
    assert (paragraph.text, paragraph.section_id) == (row["content"], "7")


def test_what_an_import_left_unread_is_read_when_the_graph_is_opened(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "restore_pending", lambda home: None)
    graph.import_files(*save_tables(tmp_path, *TABLES))
    assert graph.get(Paragraph, "1").text == PROSE
    with Library() as again:
        assert again.graph.get(Paragraph, "1").text.startswith("ours follows [1]")
