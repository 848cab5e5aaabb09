import base64
import io
import tarfile

import pytest
from graph.samples import OPENING, save_source, source
from model_server import refusal
from PIL import Image

from papertide import Library
from papertide.graph import Figure, Revision, Version
from papertide.graph.revision_categories import PassageEdit, by_rules, of_revision
from papertide.sources.downloads import DownloadCache

QUESTION = "Harbours need to know how high the water will stand, so it predicts tides."
METHOD = "It fits the harmonics to each port."
SEEN = "A line rises and falls twice a day."
TIDE = "The tide rises twice a day along this coast."
SILT = "Silt gathers slowly behind every harbour wall."
WIND = "Strong winds push surges into narrow estuaries."


def answers(asked):
    return {
        "research_question": QUESTION,
        "method": METHOD,
        "categories": ["Development"],
        "description": SEEN,
    }


def archive(kind="PNG"):
    Image.new("RGB", (3000, 1500), "blue").save(picture := io.BytesIO(), kind)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for name, data in (("main.tex", source().encode()), ("gauge.png", picture.getvalue())):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def rows(record):
    with Library() as library:
        return list(library.graph.find(record))


@pytest.fixture
def first(tmp_path):
    """Two versions. Only the first has the figure's file."""
    (path := tmp_path / "2403.00001v1.tar.gz").write_bytes(archive())
    longer = save_source(tmp_path / "2403.00001v2.gz", opening=f"{OPENING} at each quay and pier")
    with Library() as library:
        library.graph.ingest(path, longer, workers=1)
    return path


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (TIDE, TIDE.replace("this", "the"), ["Rewriting Light"]),
        (TIDE, "Along this coast the tide rises twice a day.", ["Rewriting Medium"]),
        (TIDE, "Twice daily, this coast sees the rising tide.", ["Rewriting Heavy"]),
        (TIDE, "The tide rises twice a day.", ["Concision"]),
        ("The tide rises twice a day.", TIDE, ["Development"]),
        (TIDE, f"{TIDE} {SILT}", ["Content Addition"]),
        ("", SILT, ["Content Addition"]),
        (f"{TIDE} {WIND}", f"{TIDE} {SILT}", ["Content Substitution"]),
        (f"{TIDE} It reaches 4 metres.", f"{TIDE} It reaches 5 metres.", ["Content Substitution"]),
        (f"{TIDE} {SILT}", "The tide rises twice a day.", ["Content Deletion", "Concision"]),
        ("0.1 0.2 x 3", "7 1 y 0.4", ["Unusable"]),
    ],
)
def test_the_rules_tell_the_nine_categories(before, after, expected):
    assert by_rules(PassageEdit(before, after)) == expected


def test_a_revision_is_named_for_its_largest_edits():
    hunks = [
        {"original_lines": TIDE, "modified_lines": TIDE.replace("this", "the")},
        {"modified_lines": SILT * 4},
        {"original_lines": WIND * 2},
        {"kind": "moved", "original_lines": WIND * 9, "modified_lines": WIND * 9},
    ]
    assert of_revision(hunks, by_rules) == ("Content Addition", "Content Deletion")
    assert of_revision([], by_rules) == ()


def test_without_a_model_only_revisions_are_categorised(command, first):
    result = command("graph", "enrich", "--json")
    assert (list(result.json), result.json["revisions"]["added"]) == (["revisions"], 1)
    assert "llm.vision_model is not set" in result.err
    assert [(r.categories, r.generated_by) for r in rows(Revision)] == [(("Development",), "rules")]
    assert command("graph", "enrich", "2403.00001", "--json").json["revisions"]["known"] == 1
    assert "llm.model" in command("graph", "enrich", "--only", "summaries", status=1).err
    assert "The parts are" in command("graph", "enrich", "--only", "tables", status=1).err
    assert "nothing called" in command("graph", "enrich", "2403.99999", status=1).err


def test_a_stopped_run_resumes_and_each_row_names_its_model(command, first, server, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_LLM_VISION_MODEL", "seeing")
    server.says(answers, answers, refusal("No credit.", 402))
    assert "resumes" in command("graph", "enrich", status=1).err
    assert [each.generated_by for each in rows(Version)] == ["scripted", ""]
    server.says(answers)
    result = command("graph", "enrich", "--json")
    assert [(each["added"], each["known"]) for each in result.json.values()] == [
        (0, 1),
        (1, 1),
        (1, 0),
    ]
    assert {(v.research_question, v.method_description) for v in rows(Version)} == {
        (QUESTION, METHOD)
    }
    assert rows(Revision)[0].generated_by == "scripted"
    assert [(f.description, f.generated_by) for f in rows(Figure)] == [(SEEN, "seeing"), ("", "")]
    assert "caption stands for 1 figure" in result.err
    sent = server.asked[-1].body["messages"][-1]["content"][1]["image_url"]["url"]
    assert Image.open(io.BytesIO(base64.b64decode(sent.partition(",")[2]))).size == (1024, 512)
    again = command("graph", "enrich", "--only", "summaries", "--refresh", "--limit", 1, "--json")
    assert again.json["summaries"]["added"] == 1


def test_what_is_unfounded_is_not_stored(command, first, server):
    invented = {"research_question": QUESTION + " It covers 97 ports.", "categories": ["Concision"]}
    server.says(invented | {"method": METHOD}, invented | {"method": METHOD}, invented)
    result = command("graph", "enrich")
    assert "which it cannot be" in result.err
    assert "a number that its source lacks, 97" in result.err
    assert [(v.research_question, v.method_description) for v in rows(Version)] == [
        ("", METHOD),
        ("", ""),
    ]
    assert [(r.categories, r.generated_by) for r in rows(Revision)] == [(("Development",), "rules")]


@pytest.mark.parametrize(("kind", "described"), [("PDF", 1), ("JPEG", 1), ("BMP", 0)])
def test_pictures_are_found_among_the_downloads(first, server, monkeypatch, kind, described):
    first.unlink()
    server.use(monkeypatch, model="", vision_model="seeing")
    server.says(answers)
    with Library() as library:
        DownloadCache.in_home(library.path, library.settings).put(
            "arxiv 2403.00001v1", archive(kind)
        )
        assert library.graph.enrich(only=["figures"])["figures"].added == described
