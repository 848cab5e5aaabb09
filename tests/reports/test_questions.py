"""`ask`: the passage that answers, an honest "they do not say", and a model that is checked."""

import datetime as dt
import json

import pytest
from graph.samples import save_forums
from model_server import ModelServer, refusal
from sources.forum_replies import reply, submission

from papertide import InputError, Library, Paper
from papertide.app import full_text
from papertide.core.config import EmbedderSettings
from papertide.nlp.reranker import Reranker
from papertide.reports.questions.answering import in_context
from papertide.reports.questions.features import Asked
from papertide.reports.questions.passages import PaperPassage
from papertide.reports.questions.relevance import best_part

TITLE = "Forecasting harbour tides with few gauges"
DATASET = "Our dataset holds 4,200 days of readings from 31 gauges along the Baltic coast."
SOURCE = rf"""\documentclass{{article}}\title{{{TITLE}}}
\begin{{document}}\maketitle
\begin{{abstract}}We forecast tides where gauges are few.\end{{abstract}}
\section{{Introduction}}
Harbours need to know how high the water will stand. Ships run aground when they guess.

Older forecasts need a gauge in each port, which small towns cannot afford.
\section{{Data}}
Readings are noisy in winter. {DATASET} A student removed those taken under ice.
\section{{Method}}
We fit twelve harmonics to each port, and share them between neighbours.

The optimiser is Adam, with a learning rate of 0.003. It runs for ninety epochs.
\begin{{figure}}\caption{{The pontoon at Visby, photographed during a storm surge.}}\end{{figure}}
\section{{Results}}
The forecasts hold up in calm weather.
\begin{{table}}\caption{{Error in centimetres.}}
\begin{{tabular}}{{ll}}Port & Error \\ Kiel & 7.5 \\ Gdynia & 9.1\end{{tabular}}\end{{table}}
\end{{document}}"""
MOSS = Paper(
    "2603.00002",
    "Moss on northern roofs",
    "We count mosses on slate. Copper strips halve the growth of moss within two winters.",
    date=dt.date(2026, 3, 2),
)

pytestmark = pytest.mark.usefixtures("words_alone")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "tides.tex"
    path.write_text(SOURCE)
    return path


@pytest.fixture
def library():
    with Library() as opened:
        opened.graph.insert(MOSS)
        yield opened


def test_the_answer_is_a_sentence_of_the_paragraph_that_parse_numbers(command, file):
    answer = command("ask", "How large is the dataset?", "--paper", file, "--json").json
    best = answer["evidence"][0]
    assert answer["answer"] == best["quote"] == DATASET
    assert DATASET in command("parse", file, "--json").json["paragraphs"][best["paragraph"]]["text"]
    assert "»Our dataset holds" in command("ask", "How large is the dataset?", "--paper", file).out


@pytest.mark.parametrize(
    ("question", "place", "quote"),
    [
        ("What is the error at Gdynia?", "Table 1", "Gdynia | 9.1"),
        ("Where was the pontoon photographed?", "Figure 1", "The pontoon at Visby"),
        ("What does fig. 1 show?", "Figure 1", "The pontoon at Visby"),
        ("What is in Table 1?", "Table 1", "Error in centimetres"),
    ],
)
def test_tables_and_captions_count(library, file, question, place, quote):
    best = library.ask(question, papers=[file]).evidence[0]
    assert (best.place, best.paragraph, best.quote[: len(quote)]) == (place, None, quote)


def test_a_question_on_the_whole_paper_is_answered_as_its_report_would(library, file):
    for question in ("What is this paper about?", "Please summarise it", "What's the main idea?"):
        assert library.ask(question, papers=[file]).answer.startswith("We forecast tides where")
    assert "Kiel" in library.ask("Explain Table 1", papers=[file]).evidence[0].around_quote()[2]
    assert library.ask("Are there any weaknesses?", papers=[file]).answer is None
    assert library.ask("What is the result at Kiel?", papers=[file]).answer == "Kiel | 7.5"


def test_the_finding_is_not_lost_to_a_summary_that_is_not_shown(library):
    finding = "We show that salt halves the growth of moss on slate."
    salt = Paper("2603.00003", "Salt against moss", f"Moss damages old roofs. {finding}")
    library.graph.insert(salt)
    assert library.ask("What did they find?", papers=[salt.id]).answer == finding
    assert library.compare([salt.id]).rows[0].cells[3].text == finding


def test_it_says_when_the_text_does_not(library, file):
    answer = library.ask("Which antibiotic cured the patients' pneumonia?", papers=[file])
    assert (answer.answer, answer.heading[:29]) == (None, "The texts do not seem to say.")


def test_the_store_is_searched_and_a_lone_abstract_is_named(library, file):
    library.report(file)
    answer = library.ask("What slows the growth of moss?")
    assert answer.answer.startswith("Copper strips")
    assert MOSS.id in answer.abstract_only
    assert "Only the abstract was read of 2603.00002" in answer.remarks[0]


def test_a_library_has_only_the_readers_papers(library, file):
    reader = library.start("tides")
    assert library.ask("What slows the growth of moss?", reader=reader).evidence == ()
    own = reader.report(file).paper.id
    answer = library.ask("What slows the growth of moss?", reader=reader)
    assert {excerpt.paper for excerpt in answer.evidence} == {own}
    assert [paper.id for paper in reader.reading_list()] == [own]


def test_a_question_on_reviewers_goes_to_the_reviews(library, file, tmp_path):
    question, point = "What weaknesses did reviewers see?", "No port outside the Baltic was tried."
    assert "No reviews are stored" in library.ask(question, papers=[file]).notes[0]
    fields = {"strengths": "The method is cheap and easy to follow.", "weaknesses": point}
    review = reply("R1", "Official_Review", "Reviewer_a", 5, **fields)
    forum = submission(
        "F1", review, title=TITLE, abstract="We forecast tides where gauges are few."
    )
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum))
    answer = library.ask(question, papers=["https://openreview.net/forum?id=F1"])
    assert (answer.answer, answer.evidence[0].place) == (point, "Review by Reviewer_a, Weaknesses")


def test_a_free_form_review_gives_its_concern_and_score_but_no_rebuttal(library, tmp_path):
    concern = "My main concern is that no port outside the Baltic was tried."
    text = f"The authors forecast tides with only a few gauges.\n{concern}"
    review = reply("R1", "Official_Review", "Reviewer_a", 5, review=text, rating="3: reject")
    forum = submission("F1", review, title=TITLE, abstract="We forecast tides.")
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum))
    for question, answer in (
        ("What did reviewers object to?", concern),
        ("Which scores did the reviewers give?", "3: reject"),
        ("How did the authors respond to the reviews?", None),
    ):
        assert library.ask(question, papers=["https://openreview.net/forum?id=F1"]).answer == answer


def test_a_file_is_parsed_again_only_when_it_changes(library, file, monkeypatch):
    parsed, parse = [], full_text.parse_file
    monkeypatch.setattr(full_text, "parse_file", lambda path: parsed.append(path) or parse(path))
    first = library.ask("What is the learning rate?", papers=[str(file)])
    assert library.ask("What is the learning rate?", papers=[file]) == first
    assert len(parsed) == 1
    file.write_text(SOURCE.replace("0.003", "0.0005"))
    assert "0.0005" in library.ask("What is the learning rate?", papers=[file]).answer


def test_one_bad_paper_does_not_sink_the_question(library, file, tmp_path):
    missing = tmp_path / "gone.pdf"
    answer = library.ask("How large is the dataset?", papers=[missing, file])
    assert answer.answer == DATASET
    assert "gone.pdf was left out" in answer.notes[0]
    with pytest.raises(InputError, match=r"gone\.pdf"):
        library.ask("How large is the dataset?", papers=[missing])


@pytest.mark.parametrize(("typed", "cause"), [(" ? ", "Type a question"), ("why " * 200, "500")])
def test_what_is_no_question_is_refused(command, typed, cause):
    assert cause in command("ask", typed, status=1).err


def test_only_a_question_that_cannot_stand_alone_takes_up_the_earlier():
    earlier = ["Who paid?", "Which dataset is used?", "Is it public?"]
    assert in_context("How large is it?", earlier).earlier == " ".join(earlier[1:])
    assert not in_context("Which optimiser do they use?", earlier).earlier


def asked_with_model(monkeypatch, file, said):
    with ModelServer() as server:
        server.says(said)
        server.use(monkeypatch)
        with Library() as library:
            earlier = ["Which dataset is used?"]
            return library.ask("How large is it?", papers=[file], earlier=earlier), server.asked


def test_a_models_sentence_stands_only_on_a_checked_quote(monkeypatch, file):
    true = "The dataset holds 4,200 days of readings."
    sentences = [
        {"text": "The dataset holds 9,000 days of readings.", "quote": DATASET},
        {"text": true, "quote": "holds 4,200 days of readings from 31"},
        {"text": "The readings are public for all.", "quote": "All readings are free to download."},
    ]
    answer, [request] = asked_with_model(monkeypatch, file, {"sentences": sentences})
    assert (answer.answer, answer.evidence[answer.written[0].evidence].quote) == (true, DATASET)
    assert ["9000" in answer.notes[0], "do not say" in answer.notes[1]] == [True, True]
    assert DATASET in request.material
    assert "Which dataset is used?" in request.material
    assert "dataset" not in request.instructions


def test_a_failing_model_leaves_the_passages(monkeypatch, file):
    answer, _ = asked_with_model(monkeypatch, file, refusal("No such key", 401))
    assert (answer.answer, answer.written) == (DATASET, ())
    assert "own words" in answer.notes[0]


def test_the_benchmark_scores_marked_paragraphs(command, tmp_path):
    paragraphs = ["Tides matter to harbours.", DATASET, "We fit twelve harmonics."]
    marked = {"type": "extractive", "text": DATASET, "evidence_paragraphs": [1]}
    questions = [
        {"question": "How many days does the dataset hold?", "answers": [marked]},
        {"question": "Which antibiotic cured pneumonia?", "answers": [{"type": "unanswerable"}]},
    ]
    path = tmp_path / "qasper.jsonl"
    sections = [{"heading": "Data", "paragraphs": paragraphs}]
    path.write_text(json.dumps({"id": "1", "sections": sections, "questions": questions}))
    scores = command("bench", "questions", path, "--json").json["methods"]
    assert scores["papertide"] == {
        "first": 1,
        "in_five": 1,
        "answer_f1": 1,
        "unanswerable_spotted": 1,
        "wrongly_refused": 0,
    }
    assert scores["bm25"]["answer_f1"] == 0.5


def test_the_reranker_prefers_the_passage_that_answers_and_is_spared_if_it_is_missing(
    model, tmp_path
):
    question = "How large is the dataset?"
    passages = ["Ships run aground when they guess.", DATASET]
    other, answering = Reranker(EmbedderSettings().reranker).scores(question, passages)
    assert answering > other + 3
    assert Reranker(str(tmp_path)).scores(question, passages) is None


def test_a_row_that_only_heads_a_group_is_no_answer():
    text = "Errors.\nPort | Error\nBaltic ports | \nKiel, Baltic | 7.5"
    table = PaperPassage(MOSS, "table", text, "Table 1")
    assert best_part(Asked("What is the error in Baltic ports?"), table) == "Kiel, Baltic | 7.5"
