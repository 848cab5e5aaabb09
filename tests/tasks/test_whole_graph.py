"""Neighbourhoods that cross into other papers, and rankings of the whole graph."""

import json

import numpy as np
import pytest
from tasks.samples import TOPICS, day, latex, note, prose, submission, version

from papertide import InputError, Paper
from papertide.graph import (
    Author,
    Citation,
    Paragraph,
    ParagraphCitation,
    Submission,
    SubmissionAuthor,
    Version,
    VersionCategory,
    Work,
)
from papertide.tasks import MASK, Experiment, Model, Question, Task, Venue

WORKS = {
    "moon": r"Ann Lee. \newblock Lunar forces on shallow seas. \newblock 2020.",
    "wind": r"Cy Fenn. \newblock Wind surges in narrow straits. \newblock 2021.",
    "silt": r"Di Marsh. \newblock Slow silt in river mouths. \newblock 2019.",
}


class Around(Task):
    name, kind, target, label = "around", "generation", Version, "abstract"
    hops, types = 4, (Citation, Work, Paper)


class CitedWork(Task):
    name, kind, target = "cited-work", "retrieval", ParagraphCitation


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr("papertide.tasks.metrics.DRAWS", 20)


@pytest.fixture
def cite(ingest, graph):
    """Adds a paper of that day of the month, in the split that is named."""

    def cite(on, *keys, split="train"):
        body = "\n\n".join(rf"On the {key} see \cite{{{key}}}." for key in keys)
        entries = [(key, WORKS[key]) for key in keys]
        source = latex(body, title=f"Paper {on}", abstract=prose(on), entries=entries)
        ingest(source, id := f"2410.{on:05}v1", time=day(on))
        graph.insert(VersionCategory(id, f"split:{split}"))

    return cite


def titles(example, type):
    return {
        node.text.split("\n")[0].split(".")[0]: node.hop
        for node in example.nodes
        if node.type == type
    }


def of(made, on):
    return [example for example in made if example.paper == f"2410.{on:05}"]


@pytest.mark.usefixtures("store_url")
def test_a_walk_crosses_by_works_into_earlier_papers(cite, examples):
    cite(1, "moon", "wind")
    cite(2, "silt")
    cite(3, "moon", split="test")
    cite(4, "moon", "silt")
    (example,) = of(examples(Around), 3)
    assert titles(example, "paper") == {"Paper 3": 0, "Paper 1": 3}
    assert titles(example, "work") == {
        "Lunar forces on shallow seas": 2,
        "Wind surges in narrow straits": 4,
    }
    assert "2410.00001" in example.ids
    ends = {(example.nodes[a].type, name, example.nodes[b].type) for a, name, b in example.edges}
    assert {("citation", "means", "work"), ("paper", "cites", "work")} < ends


def test_a_scored_paper_is_in_no_other_neighbourhood(cite, examples):
    for on, split in enumerate(("test", "validation", "train", "train"), 1):
        cite(on, "moon", split=split)
    (example,) = of(examples(Around), 4)
    assert set(titles(example, "paper")) == {"Paper 3", "Paper 4"}


def test_a_hub_brings_only_its_latest_papers(cite, examples, monkeypatch):
    monkeypatch.setattr("papertide.tasks.outside._PAPERS_OF_A_HUB", 2)
    for on in range(1, 6):
        cite(on, "moon")
    (example,) = of(examples(Around), 5)
    assert set(titles(example, "paper")) == {"Paper 3", "Paper 4", "Paper 5"}


class Fate(Task):
    name, kind, target, time = "fate", "classification", Submission, "submitted"
    types = (Author, Venue, Paper)

    def targets(self, paper):
        return paper.all(Submission) if paper.id == "S" else []

    def question(self, target, paper):
        return Question([paper.version], target.outcome == "accepted")


@pytest.mark.parametrize("written_on", [10, 25])
@pytest.mark.parametrize(("named_on", "is_public"), [(9, True), (20, False)])
def test_authors_and_venues_lead_to_what_was_public_then(
    graph, examples, shown, written_on, named_on, is_public
):
    graph.insert(
        submission(time=day(10)), *version("v", prose(1), on=written_on), note("R", "Hm.", on=15)
    )
    graph.insert(Author("~Ada", "Ada Quill"), SubmissionAuthor("S", "~Ada", time=day(named_on)))
    others = {"Hers": ("ICLR 2024", 2), "Rival": ("ICLR 2025", 3), "Late": ("ICLR 2025", 11)}
    for title, (venue, on) in others.items():
        times = {"time": day(on), "modified": day(on), "decided": day(on)}
        graph.insert(Submission(title, venue, title, decision="Accept (Oral)", **times))
    graph.insert(SubmissionAuthor("Hers", "~Ada", time=day(2)))
    (example,) = examples(Fate)
    assert set(titles(example, "paper")) == {"First title", "Rival", *["Hers"] * is_public}
    assert set(titles(example, "venue")) == {"ICLR 2025"}
    assert ("Quill" in shown(example)) == is_public
    assert "Oral" not in shown(example)


@pytest.fixture
def citing(cite):
    cite(1, "moon", "wind")
    cite(2, "moon")
    cite(3, "moon", "wind", "silt", split="test")
    cite(4, "wind", "silt")
    cite(5, "wind")


@pytest.mark.usefixtures("store_url", "citing")
def test_the_pool_holds_what_other_papers_had_cited(examples):
    example = next(
        e for e in of(examples(CitedWork), 3) if e.query_text == f"On the wind see {MASK}."
    )
    pool = example.pool
    counts = {text.split()[0]: count for text, count in zip(pool.texts, pool.counts, strict=True)}
    assert counts == {"Lunar": 2, "Wind": 1, "Slow": 0}
    assert pool.text(*example.label).startswith("Wind surges")
    assert not any("surges" in node.text for node in example.nodes)
    assert not of(examples(CitedWork), 1)[0].pool.counts.any()


@pytest.mark.usefixtures("citing")
def test_a_work_that_no_one_had_cited_is_not_scored(library):
    class Everything(Model):
        name, kinds = "everything", ("retrieval",)

        def predict(self, examples):
            return (list(example.pool.ids) * 2 for example in examples)

    with Experiment(library, CitedWork) as experiment:
        popular, everything = experiment.run("popularity"), experiment.run(Everything)
    scores = {name: score.value for name, score in popular.metrics.items()}
    assert scores == pytest.approx(
        {"mrr": 0.75, "accuracy": 0.5, "ndcg@10": 1.6309 / 2, "answerable": 2 / 3}
        | {"recall@10": 1, "recall@100": 1},
        abs=1e-4,
    )
    assert "Only 2 of the 3 examples can be scored" in " ".join(popular.caveats)
    assert everything.metrics["recall@100"].value == 1


def test_the_models_of_retrieval_learn_and_are_kept(corpus, monkeypatch):
    def embed(_, texts):
        return np.array([[topic in text for topic in TOPICS] for text in texts], dtype=float)

    monkeypatch.setattr(Experiment, "_embed", embed)
    with Experiment(corpus, CitedWork, folds=2) as experiment:
        runs = {name: experiment.run(name) for name in ("chance", "tfidf", "embedding", "best")}
        mrr = {name: run.metrics["mrr"].value for name, run in runs.items()}
        assert min(mrr["tfidf"], mrr["embedding"], mrr["best"]) > mrr["chance"] + 0.2
        again = [ids for _, ids in experiment.predict(runs["best"])]
    lines = (corpus.path / "tasks/runs" / runs["best"].id / "predictions.jsonl").read_text()
    assert (
        again == [json.loads(line)["prediction"] for line in lines.splitlines()][: len(again)] != []
    )


@pytest.mark.parametrize("model", ["chance", "popularity", "tfidf", "best"])
def test_papers_of_unknown_time_have_no_candidates(graph, library, model):
    for id in "STUVW":
        graph.insert(submission(id, title=id, time=None), Version(id, submission_id=id))
        graph.insert(
            Paragraph(f"{id}/p", id, 0, "See [1]."), Citation(f"{id}/c", id, 0, doi="10.1/x")
        )
        graph.insert(ParagraphCitation(f"{id}/p", f"{id}/c"))
    with Experiment(library, CitedWork) as experiment:
        run = experiment.run(model)
    assert (run.metrics["mrr"].value, run.metrics["answerable"].value) == (None, 0)
    assert "Only 0 of the" in " ".join(run.caveats)


def test_authors_can_be_retrieved_and_stay_out_of_the_example(graph, library):
    class Writer(Task):
        name, kind, target, among = "writer", "retrieval", Submission, Author
        types = (Author, Paper)

        def question(self, target, paper):
            return Question([paper.version], paper.all(Author))

    graph.insert(Author("~Ada", "Ada Quill"))
    for id in "STUVW":
        graph.insert(
            submission(id, title=id), *version(id, of=id), SubmissionAuthor(id, "~Ada", time=day(1))
        )
    with Experiment(library, Writer) as experiment:
        assert experiment.run("popularity").metrics["mrr"].value == 1
        assert {node.type for e in experiment.examples() for node in e.nodes} == {"paper"}


@pytest.mark.usefixtures("citing")
@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_an_export_has_the_pool_without_the_scored_papers(library, tmp_path, format):
    pandas = pytest.importorskip("pandas")
    with Experiment(library, CitedWork) as experiment:
        experiment.export(tmp_path, format)
    path = tmp_path / f"test.{format}"
    rows = pandas.read_parquet(path) if format == "parquet" else pandas.read_json(path, lines=True)
    nodes, links = (
        list(map(json.loads, (tmp_path / "pool" / name).read_text().splitlines()))
        for name in ("nodes.jsonl", "links.jsonl")
    )
    assert {id for label in rows.label for id in label} == {node["id"] for node in nodes}
    assert {str(time)[:10] for time in rows.time} == {"2024-10-03"}
    assert {len(link["time"]) for link in links} == {len("2024-10-03T00:00:00.000000+00:00")}
    assert {link["paper"][-1] for link in links} == set("1245")
    assert all(node["id"].startswith("2410.00003") for node in rows.nodes[0])


@pytest.mark.usefixtures("citing")
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"among": Paragraph}, "must be Work, Author or Venue"),
        ({"among": Author}, "needs a `question` method"),
        ({"question": lambda _, edge, paper: Question([paper.version], "moon")}, "list of Work"),
        ({"question": lambda _, edge, paper: Question([edge], [paper.work(edge)])}, "not a node"),
    ],
)
def test_a_retrieval_that_cannot_work_says_why(examples, changes, cause):
    with pytest.raises(InputError, match=cause):
        examples(type("Faulty", (CitedWork,), changes))
