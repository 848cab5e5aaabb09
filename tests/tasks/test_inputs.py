"""What an example is made of."""

import pytest
from model_server import refusal
from tasks.samples import article, note, prose, revised, save_lines, submission, version

from papertide.core.progress import SILENT
from papertide.graph import Figure
from papertide.tasks import MASK, Example, Node
from papertide.tasks.text_helpers import TextHelpers


def texts(example, type):
    return [node.text for node in example.nodes if node.type == type]


def test_each_hop_reaches_one_paragraph_further(graph, examples):
    graph.insert(submission(), *version("v", *map(prose, range(9))))
    for hops in (0, 1, 3):
        made = examples("paragraph-generation", hops=hops, per_paper=9)
        (example,) = (example for example in made if example.id == "v/p4")
        wanted = [MASK if at == 4 else prose(at) for at in range(4 - hops, 5 + hops)]
        assert texts(example, "paragraph") == wanted
        assert sum(edge.relation == "next" for edge in example.edges) == 2 * hops


@pytest.mark.parametrize("option", ["figures", "tables"])
def test_figures_and_tables_can_be_left_out(ingest, examples, option):
    ingest(article(1))
    whole, less = (examples("abstract-writing", **{option: is_on})[0] for is_on in (True, False))
    assert len(texts(whole, option[:-1])) == 2
    assert less.nodes == tuple(node for node in whole.nodes if node.type != option[:-1])


@pytest.mark.parametrize("task", ["revision-retrieval", "revision-generation"])
def test_reviews_can_be_left_out(graph, examples, tmp_path, task):
    graph.import_files(save_lines(tmp_path / "v.jsonl", revised(1)))
    whole, less = (examples(task, reviews=is_on)[0] for is_on in (True, False))
    assert (len(texts(whole, "review")), texts(less, "review")) == (1, [])
    assert whole.label == less.label


def test_a_figure_enters_by_its_description(graph, ingest, examples):
    ingest(article(1))
    first = next(iter(graph.find(Figure, position=0)))
    graph.update(first, description="Two rising curves.")
    assert f"{first.caption}\nTwo rising curves." in texts(
        examples("abstract-writing")[0], "figure"
    )


def test_a_rebuttal_gets_the_three_paragraphs_nearest_its_review(graph, examples):
    near = [f"{prose(n)} The {word} is large." for n, word in enumerate(("kraken", "squid", "eel"))]
    graph.insert(submission(), *version("v", *map(prose, range(10, 25)), *near))
    graph.insert(
        note("R", "What of the kraken, the squid and the eel?"),
        note("A2", "Second part.", "rebuttal", 8, parent_id="R"),
        note("A1", "First part.", "rebuttal", 7, parent_id="R"),
    )
    (example,) = examples("rebuttal-generation")
    assert texts(example, "paragraph") == near
    assert example.label == "First part.\n\nSecond part."


def test_the_embedder_finds_paragraphs_that_share_no_word_with_the_review(model):
    paragraphs = ["Bread needs yeast.", "Taxes rose in May.", "Lunar gravity lifts ocean water."]
    assert TextHelpers(model, None, SILENT).nearest(
        "How does the moon cause tides?", paragraphs, 1
    ) == [2]


@pytest.fixture
def long_review(graph, tmp_path):
    record = revised(1)
    request = record["reviews"][0]
    record["reviews"] = [f"{'Plain words go on. ' * 50}{request}"]
    graph.import_files(save_lines(tmp_path / "v.jsonl", record))
    return request


def test_a_long_review_is_shortened_to_what_concerns_the_paragraph(long_review, examples):
    (summary,) = texts(examples("revision-generation")[0], "review")
    assert len(summary) <= 600
    assert summary.endswith(long_review)


@pytest.mark.parametrize("is_up", [True, False])
def test_a_language_model_shortens_it_if_it_answers(server, long_review, examples, is_up):
    server.says("It asks for an explanation." if is_up else refusal("No."))
    (summary,) = texts(examples("revision-generation")[0], "review")
    assert long_review in server.asked[0].material
    assert summary.endswith("It asks for an explanation." if is_up else long_review)


def test_a_text_keeps_to_its_limit_with_the_mask_and_the_nearest_context():
    query = Node("paragraph", f"{'before ' * 900}{MASK}{' after' * 900}")
    near, far = Node("section", "near " * 900, 1), Node("paragraph", "far " * 900, 2)
    candidates = [Node("citation", f"Work {n}") for n in range(2)]
    text = Example("e", "p", (far, near, query, *candidates), (), (2,), (3, 4)).text(600)
    assert len(text) < 700
    assert text.startswith("Section: near")
    assert "far" not in text
    assert "Candidate 1: Work 0\n\nCandidate 2: Work 1\n\nGiven paragraph:" in text
    assert f"before {MASK} after" in text


def test_a_short_text_keeps_the_reviews_before_the_abstract(graph, examples, tmp_path):
    record = revised(1) | {"abstract": prose(0, 200)}
    graph.import_files(save_lines(tmp_path / "v.jsonl", record))
    assert record["reviews"][0] in examples("revision-generation")[0].text(400)
