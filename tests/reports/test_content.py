import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports.papers import BODY, LIMIT, RESULT, SUMMARY, THEOREM

from papertide import Paper
from papertide.core.records.graph import Review, Submission
from papertide.core.records.profile import Direction, Profile
from papertide.core.records.report import OWN_REMARKS
from papertide.parsing import parse_file
from papertide.reports.build import ReportContext, write_report
from papertide.reports.history import reviewing
from papertide.reports.paper_structure import passage, spans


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
        assert len(report.claims) >= 4
        check_evidence(report, parse_file(path))
