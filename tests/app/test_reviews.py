"""Reviews in digests and reports."""

import datetime as dt

import pytest
from world import date

from papertide.app.delivery.formats import paragraphs, plain_text
from papertide.app.delivery.messages import of_digest
from papertide.graph import Review, Submission
from papertide.reports.concerns import main_concern
from papertide.reports.render import outline

EARLIER, LATER = (dt.datetime.combine(date(day), dt.time(), dt.UTC) for day in (0, 2))
CONCERN = "The decoder is not compared with any recent baseline, so its gains remain unclear."
BRIEF = (
    "Reviews at ICLR 2026: 0, 8 on a scale of 0–10 (Mar 2026). "
    f"Matched to this paper by its abstract. Reviewer a, who gave 0: “{CONCERN}”"
)


def review(name, score, time=EARLIER, **fields):
    more = {"writer": f"Reviewer_{name}", "content": fields, "time": time, "modified": time}
    return Review(name, "F", "review", score=score, **more)


@pytest.fixture
def paper(reader):
    return reader.digest(date(1)).entries[0].paper


def submit(graph, paper):
    graph.insert(
        Submission(
            "F",
            "ICLR.cc/2026/Conference",
            "An earlier title",
            decision="Reject",
            paper_id=paper.id,
            linked_by="abstract",
            time=EARLIER,
            modified=EARLIER,
            decided=LATER,
        ),
        review("a", 0, weaknesses=f"1. {CONCERN}"),
        review("b", 8),
        review("c", 4, LATER, weaknesses="The proofs are missing, and the claims are not clear."),
    )


def test_a_digest_tells_the_reviews_of_its_date_everywhere(library, reader, paper, command):
    submit(library.graph, paper)
    digest = reader.digest(date(1), refresh=True)
    assert [entry.paper for entry in digest.entries if entry.reviewing] == [paper]
    assert BRIEF in plain_text(paragraphs(of_digest(digest)))
    assert BRIEF in " ".join(command("digest", "--date", date(1)).out.split())
    listed = command("digest", "--date", date(1), "--json").json["papers"]
    [told] = [one["reviewing"] for one in listed if one["reviewing"]]
    assert (told["scores"], told["scale"], told["decision"]) == (["0", "8"], "0–10", "")


def test_a_stored_report_shows_the_reviews_that_came_after_it(library, reader, paper):
    assert reader.report(paper.id).reviewing == ()
    submit(library.graph, paper)
    [section] = (one for one in outline(reader.stored_report(paper.id)) if one.name == "reviewing")
    assert section.heading == "Reviews at ICLR 2026"
    assert section.items[0].text == (
        "Scores: 0, 4, 8 on a scale of 0–10 (Mar 2026). Decision: Reject. "
        "Matched to this paper by its abstract: it was submitted as “An earlier title”."
    )
    assert len(section.items) == 3
    library.graph.update(library.graph.node("F"), title=paper.title)
    assert "submitted as" not in str(list(outline(reader.stored_report(paper.id))))


@pytest.mark.parametrize(
    ("weaknesses", "quote"),
    [
        ("The paper is well written, and its strong results are convincing.", ""),
        ("I see no major weaknesses in this paper, but would like more details.", ""),
        ("Only one agent is tested. However, this may not hold in a real deployment.", None),
        ("The novelty is limited. Both of its parts are taken from earlier decoders.", None),
        (f"- {CONCERN}\n- The notation of the second section is not always clear.", CONCERN),
    ],
)
def test_a_concern_is_a_criticism_that_can_be_read_alone(weaknesses, quote):
    found = main_concern(review("a", 4, weaknesses=weaknesses))
    assert found == (weaknesses if quote is None else quote)
