"""No model is given the label, nor anything that gives it away."""

import datetime as dt
from collections import Counter

import pytest
from tasks.samples import (
    day,
    figure,
    latex,
    note,
    prose,
    revised,
    save_lines,
    submission,
    table,
    version,
)

from papertide import Paper
from papertide.graph import (
    Citation,
    Paragraph,
    ParagraphCitation,
    Review,
    Revision,
    Submission,
    SubmissionAuthor,
    Version,
)
from papertide.tasks import MASK, Question, Task
from papertide.tasks.blinding import blind

ENTRIES = [
    ("moon", r"Ann Lee. \newblock Lunar forces. \newblock 2020."),
    ("wind", r"Cy Fenn. \newblock Wind surges. \newblock 2021."),
    ("silt", r"Di Marsh. \newblock Slow silt. \newblock 2019."),
    ("idle", r"Ed Gull. \newblock Never cited. \newblock 2018."),
]


def answer(example):
    return example.candidate_texts[example.label[0]]


@pytest.mark.parametrize("cite", [r"\cite", r"\citet", r"\citep"])
def test_no_marker_names_a_reference(ingest, examples, cite):
    body = rf"Tides {cite}{{moon}} and surges {cite}{{wind}} add up. \par Mud {cite}{{silt,moon}}."
    ingest(latex(body, entries=ENTRIES))
    made = examples("citation-prediction")
    assert sorted((e.query_text, answer(e).split(". ")[1]) for e in made) == [
        ("Mud [MASK].", "Lunar forces"),
        ("Mud [MASK].", "Slow silt"),
        ("Tides [MASK] and surges [REF] add up.", "Lunar forces"),
        ("Tides [REF] and surges [MASK] add up.", "Wind surges"),
    ]
    context = {n.text for e in made for n in e.nodes if n.type == "paragraph" and n.hop}
    assert context == {"Mud [REF].", "Tides [REF] and surges [REF] add up."}


@pytest.mark.parametrize(
    "text",
    [r"Tides \citep[p.~3]{moon} rise.", "Tides (Lee et al., 2020) rise.", "Tides [1, 3] rise."],
)
def test_markers_that_were_never_parsed_go_too(graph, examples, text):
    graph.insert(submission(), *version("v", text, "Winds blow."))
    for at, key in enumerate(("moon", "wind")):
        graph.insert(Citation(key, "v", at, key, key.title()), ParagraphCitation(f"v/p{at}", key))
    (example,) = (e for e in examples("citation-prediction") if e.id == "v/p0 moon")
    assert MASK in example.query_text
    assert not any(sign in example.query_text for sign in ("moon", "Lee", "2020", "1", "3"))


def test_neither_the_edge_nor_its_absence_shows_the_citation(ingest, examples):
    keys = [key for key, _ in ENTRIES[:3]]
    ingest(latex("\n\n".join(rf"On this \cite{{{key}}}." for key in keys), entries=ENTRIES))
    made = examples("citation-prediction")
    assert len(made) == 3
    for example in made:
        ends = [(edge.source, edge.target) for edge in example.edges]
        assert not any(a in example.query and b in example.candidates for a, b in ends)
        degrees = Counter(end for pair in ends for end in pair)
        assert len({degrees[place] for place in example.candidates}) == 1


def test_the_order_of_references_does_not_follow_the_paragraphs(ingest, examples):
    entries = [(f"k{n}", f"Work {n}.") for n in range(12)]
    ingest(latex("\n\n".join(rf"Part {n} \cite{{k{n}}}." for n in range(12)), entries=entries))
    made = examples("citation-prediction")
    assert sum(e.query_text.startswith(f"Part {e.label[0]} ") for e in made) <= 4
    assert len({tuple(e.candidate_texts) for e in made}) == 12


def test_the_candidates_are_the_cited_references_but_for_others_that_are_right(ingest, examples):
    ingest(latex(r"Both \cite{moon,wind}. \par Mud \cite{silt}.", entries=ENTRIES))
    ingest(latex(r"Only \cite{other}.", title="Other", entries=[("other", "Foreign.")]), "other")
    found = {e.query_text: sorted(e.candidate_texts) for e in examples("citation-prediction")}
    assert len(found["Both [MASK]."]) == 2
    assert [text.split()[0] for text in found["Mud [MASK]."]] == ["Ann", "Cy", "Di"]


def test_a_masked_paragraph_has_no_copy_in_its_section_or_elsewhere(ingest, examples, shown):
    secret = f"{prose('secret')} The kraken sleeps."
    parts = [prose(1), secret, f"As we said: {secret}", prose(2)]
    ingest(latex(r"\section{Method}" + "\n\n".join(parts), abstract=secret))
    (example,) = (e for e in examples("paragraph-generation", hops=5) if e.label == secret)
    assert "kraken" not in shown(example)
    assert all(text in shown(example) for text in ("Method", prose(1), prose(2), MASK))


@pytest.mark.parametrize("task", ["abstract-writing", "idea-generation"])
def test_an_abstract_is_nowhere_in_its_example(ingest, examples, shown, task):
    abstract = "We find that the kraken sleeps beneath every harbour in winter."
    parts = [abstract, *map(prose, range(3)), r"See \cite{moon,wind,silt}."]
    ingest(latex(r"\section{Start}" + "\n\n".join(parts), abstract=abstract, entries=ENTRIES))
    (example,) = examples(task)
    assert example.label == abstract
    assert "kraken" not in shown(example)
    is_idea = task == "idea-generation"
    assert ("Lunar forces" in shown(example)) == is_idea
    assert ("On tides" in shown(example)) == (prose(0) in shown(example)) == (not is_idea)


def test_an_experiment_is_planned_from_what_comes_before_it(ingest, examples, shown):
    body = [
        r"\section{Method} We fit harmonics, as Figure~\ref{early} and Table~\ref{main} show.",
        figure("early", "The gauge."),
        r"\section{Experiments} Ours wins by far.",
        table("small", "Sizes."),
        r"\subsection{Ports} It wins here too.",
        table("main", "Scores.", r"ours & 91 \\ theirs & 17"),
        figure("late", "How it wins."),
        r"\section{Conclusion} It wins.",
    ]
    ingest(latex("\n\n".join(body), abstract="Ours wins."))
    (example,) = examples("experiment-planning")
    assert example.label == "Scores.\nours | 91\ntheirs | 17"
    assert all(text in shown(example) for text in ("We fit harmonics", "The gauge."))
    assert not any(text in shown(example) for text in ("wins", "Scores", "Sizes"))


@pytest.mark.parametrize("task", ["revision-retrieval", "revision-generation"])
def test_a_revision_shows_neither_the_later_version_nor_the_rebuttal(
    graph, examples, shown, tmp_path, task
):
    record = revised(3) | {"title_after": "Measured again", "responses": ["We measured again."]}
    graph.import_files(save_lines(tmp_path / "v.jsonl", record))
    (example,) = examples(task, hops=5)
    assert "easured" not in shown(example)
    assert "Explain that" in shown(example)
    assert example.label == ((3,) if task == "revision-retrieval" else record["after"][3])


def test_a_revision_shows_no_review_that_came_after_it(graph, examples, shown, tmp_path):
    graph.import_files(save_lines(tmp_path / "v.jsonl", revised(3) | {"id": "S"}))
    graph.update(graph.get(Revision, "S/v2"), time=day(10))
    graph.insert(note("early", "Add ports.", on=5), note("late", "Good new ports.", on=12))
    (example,) = examples("revision-retrieval")
    assert "Add ports." in shown(example)
    assert "Good new ports." not in shown(example)


@pytest.fixture
def decided(graph):
    graph.insert(
        submission(decision="Accept (Oral)", presentation="oral"),
        *version("v1", prose("first")),
        *version("v2", "Final method.", on=20, title="Final title", abstract="Final abstract."),
        note("R", "A splendid paper.", raw_score="8: strong", score=8),
        note("R2", "A dreary paper."),
        note("A", "Much obliged.", "rebuttal", 7, parent_id="R"),
        note("M", "All concur.", "meta-review", 14),
        note("D", "Accept (Oral)", "decision", 15),
    )


@pytest.mark.usefixtures("decided")
@pytest.mark.parametrize(
    ("task", "notes"),
    [
        ("acceptance-prediction", []),
        ("review-generation", []),
        ("rebuttal-generation", ["splendid"]),
    ],
)
def test_a_submission_is_seen_as_its_reviewers_saw_it(examples, shown, task, notes):
    later = ["Final", "Accept", "Oral", "strong", "splendid", "dreary", "obliged", "concur"]
    made = examples(task, hops=5)
    assert made
    for seen in map(shown, made):
        assert all(text in seen for text in ("First title", "First abstract", prose("first")))
        assert [word for word in later if word in seen] == notes


@pytest.mark.usefixtures("decided")
def test_a_users_task_on_submissions_gets_no_reviews_by_asking(examples, shown):
    class Oral(Task):
        name, kind, target, time = "oral", "classification", Submission, "submitted"
        types = (Paragraph, Review)

        def question(self, target, paper):
            return Question([target], target.presentation == "oral")

    (example,) = examples(Oral)
    assert example.label is True
    assert {node.type for node in example.nodes} == {"paper", "paragraph"}
    assert "Final" not in shown(example)


def test_an_early_version_without_an_abstract_does_not_borrow_the_final_one(graph, examples, shown):
    graph.insert(submission(modified=day(20)), *version("v1", prose(1), title="", abstract=""))
    graph.insert(note("R", "Fine."))
    (example,) = examples("acceptance-prediction")
    assert "Final" not in shown(example)


@pytest.mark.parametrize(
    "telling",
    [
        "Our code is available at https://example.org/tides.",
        "See github.com/quill/tides for more.",
        "We will release the code upon acceptance.",
        "This is the camera-ready version.",
        "Accepted at ICLR 2025 as a poster.",
        "Published as a conference paper at ICLR 2025",
        "Under review as a conference paper at ICLR 2025",
        "Anonymous authors",
        "We thank the reviewers for their advice.",
        "We thank Dr. Jane Roe of MIT for her advice.",
        "We thank Assoc. Prof. Roe, Mrs. Doe and Ms. Poe for the gauges.",
        "We thank J. R. Roe, J.-P. Doe and É. Poe of the Dept. Of Physics.",
        "We thank Roe et al. (2020) and our hosts, e.g. Jane Poe and John Doe Jr. (MIT).",
        "This work was supported by grant No. DMS-12 to Prof. Dr. med. Roe.",
        "We thank Rev. Roe, Lt. Col. Doe, Yu. Poe and Dipl. Phys. Moe.",
        "We thank Dr.~A.~B. Roe and “C. Doe” of Gauges Co. Ltd. Dover.",
        "We thank our hosts (who else?) Jane Roe and John Doe.",
        "This work was funded by the Natl. Acad. Sci. Harbour Fund, Proj. Nr. 55 to Roe.",
        "Write to ada@example.org about it.",
        "Ada Quill built the gauges.",
    ],
)
def test_what_tells_of_a_papers_fate_is_removed(graph, examples, telling):
    text = f"Tides rise. {telling}"
    graph.insert(submission(), *version("v", text, abstract=text))
    graph.insert(SubmissionAuthor("S", "~Ada_Quill1", 0, "Ada Quill"))
    (example,) = examples("acceptance-prediction")
    assert [node.text for node in example.nodes] == ["First title\nTides rise.", "Tides rise."]


def test_the_sentence_after_one_that_clearly_ends_is_kept():
    text = "Tides rise. We thank Rev. Roe for the gauges. They also fall."
    assert blind(text, []) == "Tides rise. They also fall."


def test_the_byline_and_the_back_matter_are_removed(graph, examples):
    parts = [
        ("", "Cy Fenn, Harbour University"),
        ("Method", "We fit."),
        ("Acknowledgements", "The Sea Fund paid."),
        ("References", "Fenn, C. Our earlier work."),
    ]
    graph.insert(submission(), *version("v"))
    graph.insert(*(Paragraph(f"p{n}", "v", n, t, heading=h) for n, (h, t) in enumerate(parts)))
    (example,) = examples("acceptance-prediction")
    assert [node.text for node in example.nodes if node.type == "paragraph"] == ["We fit."]


@pytest.mark.parametrize(
    "text",
    [
        "Too few ports were measured.\n\nUpdate after rebuttal: the ten new ports convince me.",
        "EDIT: the ten new ports convince me.\n\nToo few ports were measured.",
    ],
)
def test_a_review_loses_what_was_added_after_the_response(graph, examples, text):
    graph.insert(submission(), *version("v", prose(1)), note("R", text))
    graph.insert(note("A", "We added ten ports.", "rebuttal", 7, parent_id="R"))
    assert examples("rebuttal-generation")[0].query_text == "Too few ports were measured."


@pytest.fixture
def preprint(ingest, graph):
    """Puts a version on arXiv, and links it to a submission that was reviewed on the 5th."""

    def preprint(number, on):
        body = rf"\section{{Method}} {prose(number)} Draft {number} is in Figure~\ref{{f}}."
        source = latex(body + figure("f", f"Gauge {number}.") + table("t", f"Fit {number}."))
        ingest(source, f"2403.00001v{number}", time=day(on))
        graph.insert(submission(paper_id="2403.00001"), *version("own", "Only a PDF.", number=1))
        graph.insert(note("R", "Why?"), note("A", "Because.", "rebuttal", 7, parent_id="R"))

    return preprint


@pytest.mark.parametrize("task", ["acceptance-prediction", "rebuttal-generation"])
def test_the_arxiv_paper_is_read_as_it_stood_before_the_first_review(
    preprint, examples, shown, task
):
    for number, on in ((1, 2), (2, 4), (3, 6)):
        preprint(number, on)
    seen = shown(*examples(task))
    assert all(text in seen for text in ("Draft 2", "Gauge 2."))
    assert not any(
        text in seen for text in ("Draft 1", "Draft 3", "Gauge 3", "Only a PDF", "Quill")
    )
    assert "Fit 2." in seen or task == "rebuttal-generation"


def test_a_preprint_from_after_the_reviews_is_not_read(preprint, examples, shown):
    preprint(1, 6)
    seen = shown(*examples("acceptance-prediction"))
    assert "Only a PDF" in seen
    assert "Draft" not in seen


@pytest.mark.parametrize(("year", "is_known"), [(2020, True), (2025, False)])
def test_a_cited_work_enters_by_its_abstract_if_it_had_appeared(
    graph, ingest, examples, year, is_known
):
    moon = Paper("2001.00010", "Lunar forces", "The moon pulls.", date=dt.date(year, 1, 3))
    graph.insert(moon)
    entries = [("moon", "Ann Lee. Lunar forces. arXiv:2001.00010."), ENTRIES[1]]
    ingest(latex(r"Tides \cite{moon}. \par Surges \cite{wind}.", entries=entries))
    assert [c.paper_id for c in graph.find(Citation, key="moon")] == [moon.id]
    texts = sorted(examples("citation-prediction")[0].candidate_texts, key=lambda t: "Wind" in t)
    assert texts[0] == ("Lunar forces\nThe moon pulls." if is_known else entries[0][1])
    assert texts[1] == "Cy Fenn. Wind surges. 2021."


def test_a_field_that_is_the_label_is_masked_in_a_users_task(ingest, examples, shown):
    class Titling(Task):
        name, kind, target, label = "titling", "generation", Version, "title"

    ingest(latex(prose(1), title="The kraken wakes"))
    (example,) = examples(Titling)
    assert (example.label, example.query_text) == ("The kraken wakes", "[MASK]\nWe predict tides.")
    assert "kraken" not in shown(example)
