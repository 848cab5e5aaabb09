"""Tasks as a newcomer writes them: the plain ones work, and a mistake is named."""

import pytest
from tasks.samples import latex, table

from papertide import Paper
from papertide.core.errors import InputError
from papertide.graph import (
    Author,
    Citation,
    Paragraph,
    ParagraphCitation,
    Review,
    Section,
    Submission,
    Table,
    Work,
)
from papertide.tasks import Experiment, Model, Question, Task, Venue
from papertide.tasks.registry import Registry, blaming


def task(kind, target, question=None, **fields):
    if question:
        fields["question"] = lambda _, row, paper: question(row, paper)
    return type("Own", (Task,), {"name": "own", "kind": kind, "target": target} | fields)


def made(library, own):
    with Experiment(library, own, limit=8) as experiment:
        return list(experiment.examples())


@pytest.mark.parametrize("nothing", [None, [], [None]])
def test_a_ranking_leaves_out_the_targets_without_an_answer(corpus, nothing):
    def question(row, paper):
        label = nothing if row.position else [paper.get(Section, row.section_id)]
        return Question([row], label if row.section_id else None, paper.all(Section))

    examples = made(corpus, task("ranking", Paragraph, question))
    assert {example.id.rpartition("/")[2] for example in examples} == {"p0"}


def test_the_right_paragraph_is_not_first_because_the_question_lists_it_first(corpus):
    def question(row, paper):
        listed = sorted(paper.all(Paragraph), key=lambda one: one.position not in row.paragraphs)
        return Question([row], listed[:1], listed)

    assert len({example.label for example in made(corpus, task("ranking", Citation, question))}) > 1


def test_labels_of_0_and_1_get_a_hint(corpus):
    own = task("classification", Paragraph, lambda row, _: Question([row], row.position % 2))
    with Experiment(corpus, own, limit=8) as experiment:
        assert any("True and False" in text for text in experiment.run("majority").caveats)


def test_a_submissions_field_is_a_label(corpus):
    with Experiment(corpus, task("classification", Submission, label="outcome")) as experiment:
        run = experiment.run("majority")
    assert run.classes == ["accepted", "rejected"]
    assert any('time = "submitted"' in caveat for caveat in run.caveats)
    titles = made(corpus, task("generation", Submission, label="title"))
    assert titles and not any(example.label in example.text() for example in titles)


def test_no_venue_shows_where_it_is_the_label(corpus):
    own = task("classification", Submission, label="venue", types=(Author, Venue, Paper))
    assert {node.type for example in made(corpus, own) for node in example.nodes} == {"paper"}


@pytest.mark.parametrize(("field", "secret"), [("authors", "Ann Lee"), ("year", "2020")])
def test_a_references_field_is_not_in_its_text_or_its_work(corpus, field, secret):
    examples = made(corpus, task("generation", Citation, label=field, types=(Work,)))
    assert {example.label for example in examples} == {secret}
    assert not any(secret in example.text() for example in examples)


def test_a_notes_edges_do_not_tell_its_kind(corpus):
    examples = made(corpus, task("classification", Review, label="kind", hops=1))
    assert len({example.label for example in examples}) > 1
    assert len({example.edges for example in examples}) == 1


def test_neither_order_nor_ids_nor_edges_tell_how_a_pair_relates(corpus):
    def question(row, paper):
        other = paper.all(Paragraph)[row.position - 1]
        return Question([row, other], row.position < other.position)

    class ByOrder(Model):
        name, kinds = "cheat", ("classification",)

        def predict(self, examples):
            for example in examples:
                yield float(example.query[0] < example.query[1])

    class ByIds(ByOrder):
        def predict(self, examples):
            return (float(example.ids[1] < example.ids[-1]) for example in examples)

    with Experiment(corpus, task("classification", Paragraph, question), venue="arXiv") as pairs:
        assert [pairs.run(model).metrics["auc"].value for model in (ByOrder, ByIds)] == [0.5, 0.5]


def test_a_yes_leaves_the_query_as_many_edges_as_a_no(corpus):
    def question(row, paper):
        first = paper.all(Citation)[0]
        return Question(
            [row, first], ParagraphCitation(row.id, first.id) in paper.all(ParagraphCitation)
        )

    with Experiment(corpus, task("classification", Paragraph, question), venue="arXiv") as links:
        examples = list(links.examples())
    assert {example.label for example in examples} == {True, False}
    cites = ((example.query[0], "cites", example.edges) for example in examples)
    assert not any(edge[:2] == (query, name) for query, name, edges in cites for edge in edges)


def test_a_table_that_is_asked_about_loses_its_citation_markers(ingest, examples):
    entries = [
        (key, rf"Ann Lee. \newblock On a {key}. \newblock 2020.") for key in ("reef", "dune")
    ]
    ingest(latex(table("t", "Scores.", r"Ours \cite{dune} & 1") + " See it.", entries=entries))

    def question(row, paper):
        return Question([row], paper.all(Citation)[1:], paper.all(Citation))

    (example,) = examples(task("ranking", Table, question))
    assert "Ours [REF]" in example.query_text


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (task("ranking", Paragraph, lambda *_: None), "must return a Question, not None"),
        (task("ranking", Paragraph, lambda row, _: Question(row, [row])), "query .* a list"),
        (task("ranking", Paragraph, lambda row, _: Question([row], row)), "/p.* a list of some"),
        (task("generation", Paragraph, lambda row, _: Question([row], None)), "`targets`"),
        (task("generation", Paragraph, label="text", types=Section), "types .* a list"),
    ],
)
def test_a_mistake_is_named(corpus, own, message):
    with pytest.raises(InputError, match=message):
        made(corpus, own)


def test_an_exception_in_a_file_is_reported_by_its_line(corpus, tmp_path):
    (file := tmp_path / "own.py").write_text("""from papertide.graph import Section
from papertide.tasks import Model, Task
class Own(Task):
    name, kind, target = "own", "ranking", Section
    def question(self, target, paper):
        return paper.get(Section, "none").title
class Idle(Model):
    name, kinds = "idle", ("ranking",)
""")
    registry = Registry([file])
    with pytest.raises(InputError, match=r"own\.py, line 6: AttributeError"), blaming([file]):
        made(corpus, registry.task("own"))
    with pytest.raises(InputError, match="needs a `predict` method"):
        registry.model("idle", registry.task("own"))
