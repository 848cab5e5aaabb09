import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports.papers import ABSTRACT, BODY, LIMIT, RESULT, SUMMARY, THEOREM

from papertide import Paper
from papertide.core.records.document import Document, Mention, Paragraph, Reference, Section
from papertide.core.records.graph import Review, Submission
from papertide.core.records.profile import Direction, Pick, Profile
from papertide.core.records.report import OWN_REMARKS
from papertide.nlp.embedding import Embeddings
from papertide.parsing import parse_file
from papertide.reports.build import PaperBackground, ReportContext, write_report
from papertide.reports.cited_works import cited_works
from papertide.reports.concerns import reviewing
from papertide.reports.paper_structure import passage, spans
from papertide.reports.render.markdown import to_markdown
from papertide.reports.sections import EXTRACTED


def texts(report, field):
    return [claim.text for claim in report.claims.get(field, ())]


def check_evidence(report, document):
    own = [c for f, claims in report.claims.items() if f not in OWN_REMARKS for c in claims]
    assert all(claim.text == claim.evidence[0].quote for claim in own)
    assert not [(a, b) for a in own for b in own if a is not b and a.text in b.text]
    assert all(each.quote in passage(document, each.paragraph) for each in report.evidence())


def test_each_field_has_the_sentences_that_do_its_job(reader, save):
    report = reader.report(path := save())
    assert texts(report, "one_sentence_summary") == [SUMMARY]
    assert "remain poor" in " ".join(texts(report, "research_background"))
    assert "carry harmonic constants" in texts(report, "main_contributions")[0]
    assert {each.evidence[0].section for each in report.claims["core_method"]} == {"2 Method"}
    assert texts(report, "key_results")[0] == RESULT
    assert texts(report, "limitations") == [LIMIT]
    assert report.claims["key_results"][0].evidence[0].section == "3 Experiments"
    assert "harbour masters" not in report.model_dump_json()
    assert "3 Experiments" in texts(report, "reading_focus")[0]
    assert (report.figure.name, report.table.cells[1]) == ("Figure 2", ("North", "9.4"))
    assert [work.link for work in report.leans_on] == ["https://arxiv.org/abs/2001.00010"]
    assert any("https://github.com/example/tides" in each for each in report.next_actions)
    check_evidence(report, parse_file(path))


def test_what_a_paper_does_not_say_is_absent(command, save):
    assert command("read", path := save(body=BODY), "--json").json["limitations"] is None
    assert "Limitations\n  None was recognised" in command("read", path).out


def written(abstract, **sections):
    parts = tuple(map(Section, sections))
    paragraphs = tuple(Paragraph(text, place) for place, text in enumerate(sections.values()))
    document = Document("latex", "", abstract, sections=parts, paragraphs=paragraphs)
    return write_report(
        Paper("p", "Spin waves in thin films"), document, ReportContext(), Embeddings()
    )


SCENE = "Spin waves carry information through magnetic films without moving any charge."
GAP = "However, how they decay at low temperature remains poorly understood."
AIM = "we measure the damping of spin waves in thin garnet films below one kelvin."
FOUND = "We find that the damping falls by 62% once the substrate is removed."


def test_the_summary_stands_alone_and_the_headline_is_a_result():
    report = written(f"{SCENE} {GAP} To close this gap, {AIM} {FOUND}", Introduction=SCENE)
    assert texts(report, "one_sentence_summary") == [AIM.capitalize()]
    assert texts(report, "key_results") == [FOUND]
    assert "To close this gap" not in to_markdown(report)


def test_a_summary_that_refers_back_brings_what_it_refers_to():
    refers = "Here we measure this decay in thin garnet films below one kelvin."
    report = written(f"{GAP} {refers}", Introduction=SCENE)
    assert texts(report, "one_sentence_summary") == [f"How{GAP[12:]} {refers}"]
    assert GAP not in texts(report, "research_background")


def test_a_result_is_said_once_and_a_signpost_never():
    again = "We have found that removing the substrate makes the damping fall by 62%."
    report = written(
        f"Here {AIM} {FOUND}",
        Introduction=f"{SCENE} In Section 2 we propose a new model of the damping in garnet films.",
        Conclusion=again,
    )
    said = [claim.text for claims in report.claims.values() for claim in claims]
    assert sum("62%" in text for text in said) == 1
    assert not any("Section 2" in text for text in said)


def test_a_structured_abstract_is_quoted_without_its_headings():
    report = written(f"Background: {GAP} Aims: {AIM.capitalize()} Results: {FOUND}", Notes=SCENE)
    assert texts(report, "key_results") == [FOUND]


def test_under_their_heading_limitations_may_have_any_words():
    first = "The participants came from a single clinic, and only young women were recruited."
    report = written(FOUND, Introduction=SCENE, Limitations=f"There are some limitations. {first}")
    assert texts(report, "limitations") == [first]


def test_a_report_on_an_abstract_is_short():
    paper = Paper("p", "Spin waves", f"{SCENE} {GAP} Here {AIM} {FOUND}")
    report = write_report(paper, None, ReportContext(), Embeddings())
    assert set(report.claims) == {"one_sentence_summary", "key_results"}
    assert "recognised" not in to_markdown(report) and "full text" in report.next_actions[0]
    whole = write_report(paper, None, ReportContext(), Embeddings(), sections=EXTRACTED)
    assert texts(whole, "research_background") == [GAP]


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ({"title": "Waves in shallow seas", "text": "A. Lee. Waves in shallow seas."}, "Waves in"),
        ({"text": "Lee, A. 2020, ApJ, 12, 34"}, "Lee, A. 2020, ApJ, 12"),
        ({"title": "van Dam", "text": "A. Lee, B. van Dam. On tides. 2020."}, "A. Lee, B. van"),
        ({"title": "Reed, B., Fenn, C.", "text": "Lee, A., Reed, B., Fenn, C. 2020"}, "Lee, A."),
        ({"title": "MNRAS, submitted", "text": "Lee, A. 2020, MNRAS, submitted"}, None),
        ({"text": "Lee, A. 2020, ApJ"}, None),
        ({"title": "See the online appendix for details", "authors": (), "year": None}, None),
    ],
)
def test_only_works_that_can_be_found_are_named(entry, name):
    reference = Reference("a", **{"authors": ("A. Lee",), "year": 2020} | entry)
    works = cited_works(Document("latex", references=(reference,)), {})
    assert [work.title[: len(name)] for work in works] == ([name] if name else [])


@pytest.mark.parametrize("kind", ["read", "selected"])
def test_what_it_adds_to_the_nearest_paper_that_was_read(kind):
    known = Paper("k", "Predicting coastal tides", "A model predicts coastal tides from gauges.")
    contrast = "However, the model of [1] fails in estuaries, which have no gauge."
    cited = Mention("citation", "k", 23, 24, 0)
    document = Document(
        "latex",
        abstract=f"{ABSTRACT} We use graph neural networks.",
        sections=(Section("Related work"),),
        paragraphs=(Paragraph(contrast, 0, (cited,)),),
        references=(Reference("k"),),
    )
    context = ReportContext(Profile(uncredited=(Pick(paper="k", kind=kind),)), {"k": known})
    paper, background = Paper("p", "Coastal tides"), PaperBackground(cited={0: known})
    report = write_report(paper, document, context, Embeddings(), background=background)
    points = report.claims.get("relevance_points", ())
    assert len(points) == (kind == "read")
    for point in points:
        assert f"“{known.title}”, which it cites" in point.text
        assert "graph neural networks" in point.text and point.evidence[0].quote == contrast


def test_a_theorem_is_a_result_with_its_premises(library, save):
    report = library.report(save(body=THEOREM, title="The width of knots", abstract=""))
    [result] = texts(report, "key_results")
    assert result.startswith("Theorem 1. Let $K$") and result.endswith(r"$2\sqrt{n}$.")
    assert texts(report, "core_method")[0].endswith("i.e. A. Lee's curve.")
    assert report.abstract == ""


@pytest.mark.parametrize(
    ("wish", "grows"), [("more on method", True), ("longer", True), ("shorter", False)]
)
def test_wishes_change_reports_and_no_interest(reader, save, wish, grows):
    reader.feedback("longer" if wish == "shorter" else "shorter")
    before, profile = reader.report(path := save(), signal=False), reader.profile()
    reader.feedback(wish)
    after = reader.report(path, signal=False)
    assert len(texts(after, "core_method")) != len(texts(before, "core_method"))
    assert (len(texts(after, "core_method")) > len(texts(before, "core_method"))) == grows
    assert reader.profile().replace(report=profile.report) == profile


def test_less_evidence_leaves_the_remarks_bare(reader, save):
    aside = "Coastal tides also decide when oysters can be harvested from the mud flats."
    path = save(body=rf"{BODY}\section{{Related work}} {aside}")
    assert reader.report(path).claims["relevance_points"][0].evidence[0].quote == aside
    reader.feedback("less evidence")
    assert not reader.report(path).claims["relevance_points"][0].evidence


def test_more_evidence_adds_a_second_passage(reader, save):
    reader.feedback("shorter, more evidence")
    report = reader.report(path := save())
    assert len(report.claims["key_results"][0].evidence) == 2
    check_evidence(report, parse_file(path))


@pytest.mark.parametrize(
    ("interest", "said", "label"),
    [
        ("forecasting tides and sea level in harbours", "It fits", "read_closely"),
        ("compilers for functional programming languages", "far from your interests", "skip"),
    ],
)
def test_relevance_is_told_as_it_is(model, save, interest, said, label):
    document = parse_file(save())
    profile = Profile(directions=(Direction(key="d", name=interest, statement=interest),))
    report = write_report(Paper("p", document.title), document, ReportContext(profile), model)
    assert said in texts(report, "relevance_points")[0]
    assert report.recommendation == label


def test_having_read_a_paper_does_not_make_it_relevant(library, save):
    reader = library.start("compilers for functional languages")
    assert [reader.report(save()).recommendation for _ in range(2)] == ["skip", "skip"]


def test_a_reviewers_concern_is_no_praise_and_no_typo():
    text = (
        "The paper is not hard to follow, and it is well written.\n**Weaknesses:**\n"
        "- There are several typos in the second section of the paper.\n"
        "- The baselines are old, and the comparison is not convincing at all."
    )
    reviews = [Review("b", text="A fine paper.", score=8), Review("a", text=text, score=3)]
    found = reviewing(Submission("s", decision="Reject"), reviews)
    assert found.scores == ("3", "8")
    assert [each.quote[:21] for each in found.concerns] == ["The baselines are old"]


def test_a_quoted_sentence_has_no_bullet_and_a_theorem_is_one():
    text = "1. Tides rise. Winds blow, as Fig. 2 shows. • So $a=b.$"
    wanted = ["Tides rise.", "Winds blow, as Fig. 2 shows.", "So $a=b.$"]
    assert [text[start:end] for start, end in spans(text)] == wanted
    theorem = "Theorem 1. Let tides rise. Then they fall."
    assert list(spans(theorem)) == [(0, len(theorem))]


@given(st.text("aA. $\\(1)•?”", max_size=60))
def test_sentences_never_overlap(text):
    edges = [edge for span in spans(text) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_real_papers_are_quoted_word_for_word(library, real_data):
    sources = sorted((real_data / "fulltext/latex").glob("*.gz"))[::60]
    for path in [*sources, real_data / "fulltext/pdf/N18-3011.pdf"]:
        report = library.report(path)
        assert {"one_sentence_summary", "key_results"} <= report.claims.keys()
        check_evidence(report, parse_file(path))
