"""A model that reads only what lies around the query learns nothing, on any task."""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import pytest

from papertide.graph import (
    Author,
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    ParagraphFigure,
    Review,
    Section,
    Version,
    Work,
)
from papertide.tasks import Experiment, Model, Question, Task
from papertide.tasks.hiding import Hidden
from papertide.tasks.registry import Registry

SHIPPED = Registry(sorted((Path(__file__).parents[2] / "examples").glob("*.py"))).tasks


class OwnSection(Task):
    name, kind, target, hops = "own-section", "ranking", Paragraph, 1

    def question(self, target, paper):
        answer = paper.get(Section, target.section_id)
        return Question([target], [answer], paper.all(Section), near=[answer], hide=[answer])


class NextParagraph(Task):
    name, kind, target = "next-paragraph", "ranking", Paragraph

    def targets(self, paper):
        return paper.all(Paragraph)[:-1]

    def question(self, target, paper):
        others = [row for row in paper.all(Paragraph) if row != target]
        return Question([target], [others[target.position]], others)


class CitingParagraph(Task):
    name, kind, target = "citing-paragraph", "ranking", Citation

    def question(self, target, paper):
        citing = [row for row in paper.all(Paragraph) if row.position in target.paragraphs]
        return Question([target], citing, paper.all(Paragraph))


class WorkOfThePaper(Task):
    name, kind, target, hops = "work-of-the-paper", "ranking", ParagraphCitation, 3
    types = (Paragraph, Citation, Work)

    def question(self, target, paper):
        paragraph = paper.get(Paragraph, target.paragraph_id)
        return Question([paragraph], [paper.work(target)], paper.all(Work))


class OpenRetrieval(Task):
    name, kind, target, hops = "open-retrieval", "retrieval", ParagraphCitation, 3
    types = (Version, Paragraph, Citation, Work, Author)


class ShowsFirstFigure(Task):
    name, kind, target = "shows-first-figure", "classification", Paragraph

    def targets(self, paper):
        return paper.all(Paragraph)[:2] if paper.all(Figure) else []

    def question(self, target, paper):
        figure = min(paper.all(Figure), key=lambda row: row.caption)
        edge = ParagraphFigure(target.id, figure.id)
        return Question([target, figure], edge in paper.all(ParagraphFigure))


class FiguresSection(Task):
    name, kind, target = "figures-section", "ranking", Figure

    def question(self, target, paper):
        return Question([target], [paper.get(Section, target.section_id)], paper.all(Section))


class SameSection(Task):
    name, kind, target = "same-section", "classification", Paragraph

    def question(self, target, paper):
        other = paper.all(Paragraph)[target.position - 1]
        return Question([target, other], other.section_id == target.section_id)


class Heading(Task):
    name, kind, target, label = "heading", "classification", Paragraph, "heading"
    hops = 1


OWN = (OwnSection, NextParagraph, CitingParagraph, WorkOfThePaper, OpenRetrieval)
OWN += (ShowsFirstFigure, FiguresSection, SameSection, Heading)


def paths(example, steps=2):
    """For each node, the ways that lead to it from the query, and the edges that it has."""
    around, found = defaultdict(list), defaultdict(set)
    for source, relation, target in example.edges:
        around[source].append((relation, target))
        around[target].append((f"reverse {relation}", source))
    ends = [((), start) for start in example.query]
    for _ in range(steps):
        ends = [((*way, step), far) for way, near in ends for step, far in around[near]]
        for way, end in ends:
            found[end].add(way)
    for node, edges in around.items():
        found[node].update(Counter(step for step, _ in edges).items())
    return found


class Cheat(Model):
    """It never reads the query's text, and goes by the one clue that was most often right."""

    name, kinds = "cheat", ("classification", "regression", "ranking", "retrieval")

    def clues(self, example):
        """Of each candidate, or else of the example."""
        ways = paths(example)
        if self.context.kind == "ranking":
            return [ways[index] for index in example.candidates]
        headings = {node.text for node in example.nodes if node.type == "section"}
        direct = {edge.relation for edge in example.edges if {*edge[::2]} <= {*example.query}}
        return [{*headings, frozenset(direct), ("in", "reverse in") in ways[example.query[-1]]}]

    def fit(self, train, validation):
        self.seen = defaultdict(list)
        for example in train if self.context.kind != "retrieval" else ():
            for place, clues in enumerate(self.clues(example)):
                for clue in clues:
                    is_ranking = self.context.kind == "ranking"
                    self.seen[clue].append(place in example.label if is_ranking else example.label)

    def predict(self, examples):
        for example in examples:
            if example.pool:
                ways = paths(example)
                near = sorted(ways, key=lambda index: ("cites", "means") not in ways[index])
                yield [example.ids[index] for index in near]
                continue
            seen = [[self.seen[c] for c in clues if self.seen[c]] for clues in self.clues(example)]
            if self.context.kind == "ranking":
                yield [max(map(fmean, labels), default=0) for labels in seen]
            elif self.context.classes:
                yield min(seen[0], key=lambda labels: len(set(labels)))[0]
            else:
                yield fmean(min(seen[0], key=lambda labels: len(set(labels))))


@pytest.fixture
def cheat(corpus):
    def cheat(task):
        venue = "" if task.time != "latest" else "arXiv"
        usual = type(task.__name__, (task,), {"metrics": ()})
        with Experiment(corpus, usual, venue=venue, folds=2) as experiment:
            run = experiment.run(Cheat)
        return run.metrics["r2" if task.kind == "regression" else "accuracy"].value

    return cheat


SCORED = [task for task in (*SHIPPED.values(), *OWN) if task.kind != "generation"]


@pytest.mark.parametrize("task", SCORED, ids=lambda task: task.name)
def test_the_edges_do_not_tell_the_label(corpus, cheat, task):
    for number, review in enumerate(
        list(corpus.graph.find(Review)) if task.target is Review else ()
    ):
        corpus.graph.update(review, normalised_score=number % 5 / 4)
    assert cheat(task) < 0.75


@pytest.mark.parametrize(
    "task", [SHIPPED["citation-prediction"], SHIPPED["section-kind"], *OWN], ids=lambda t: t.name
)
def test_they_would_if_nothing_were_hidden(cheat, monkeypatch, task):
    hide = Hidden.__init__

    def hide_nothing(self, *given):
        hide(self, *given)
        self.nodes = self.links = self.answer_nodes = set()

    monkeypatch.setattr(Hidden, "__init__", hide_nothing)
    monkeypatch.setattr("papertide.tasks.example_builder.copies", lambda *_: set())
    assert cheat(task) > 0.85


@pytest.mark.parametrize("name", [name for name in SHIPPED if SHIPPED[name].kind == "generation"])
def test_no_node_holds_the_text_to_write(corpus, name):
    with Experiment(corpus, SHIPPED[name], hops=5, limit=6) as experiment:
        made = list(experiment.examples())
    assert made
    assert not any(example.label in node.text for example in made for node in example.nodes)


def test_a_candidates_id_cannot_be_looked_up_in_the_examples_own(corpus):
    class ById(Model):
        name, kinds = "by-id", ("ranking",)

        def predict(self, examples):
            for example in examples:
                assert all(example.ids[index] for index in example.query)
                named = example.id.split()
                yield [float(example.ids[index] in named) for index in example.candidates]

    with Experiment(corpus, "citation-prediction", folds=2) as experiment:
        first = next(iter(experiment.examples()))
        assert first.ids[first.candidates[first.label[0]]] in first.id.split()
        assert experiment.run(ById).metrics["auc"].value == 0.5
