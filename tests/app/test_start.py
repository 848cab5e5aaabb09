import json

import pytest
from world import WORDS_ALONE, date, on

from papertide import InputError, Library, NotFoundError
from papertide.core.records.profile import Direction
from papertide.recommend.profile.categories import suggest_categories
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.profile.naming import describe_directions


def ids(subject, count):
    return [paper.id for paper in on(subject, 0)[:count]]


def test_papers_on_two_subjects_make_two_named_directions(library):
    profile = library.start(papers=ids("bursts", 4) + ids("glaciers", 2)).profile()
    assert [each.name for each in profile.directions] == ["fast radio bursts", "glacier melt"]
    assert profile.directions[0].weight > profile.directions[1].weight
    assert profile.directions[0].origins == ("4 papers from the ids you gave",)
    assert {"astro-ph.HE", "physics.geo-ph"} <= set(profile.categories)


@pytest.mark.parametrize(
    ("picks", "chosen", "added"), [(3, False, ("q-bio.BM",)), (2, False, ()), (3, True, ())]
)
def test_suggested_categories_follow_the_picks(picks, chosen, added):
    papers = {paper.id: paper for paper in on("proteins", 0)[:picks]}
    profile = cold_start([StartSource("picks", papers=list(papers.values()))], WORDS_ALONE)
    profile = profile.replace(categories=("cs.LG",), categories_chosen=chosen)
    assert describe_directions(profile, papers, [], WORDS_ALONE).categories == ("cs.LG", *added)


def test_repeated_evidence_raises_a_weight_and_shows_its_origins(library, tmp_path):
    (page := tmp_path / "me.html").write_text(
        "<h1>Me</h1><p>My research interests are glacier melt.</p>"
    )
    (export := tmp_path / "my.bib").write_text("@book{a, title={Glacier melt and ice}, year=1999}")
    reader = library.start("surface codes and glacier melt", pages=[page], libraries=[export])
    first, second = reader.profile().directions
    assert (first.name, second.name) == ("glacier melt", "surface codes")
    assert first.origins == ("your description", "your page", "1 paper from my.bib")
    assert first.weight > second.weight


def test_a_starting_paper_is_never_recommended(library):
    assert not set(ids("bursts", 2)) & set(
        library.start(papers=ids("bursts", 2)).digest(date(0)).ids()
    )


def test_one_bad_item_is_named_and_the_rest_is_used(library, command, tmp_path):
    (tmp_path / "a.pdf").write_text("not a PDF")
    result = command(
        "init", "--paper", ids("bursts", 1)[0], "--paper", "2601.99999", "--pdf", tmp_path / "a.pdf"
    )
    assert "2601.99999" in result.err
    assert "a.pdf" in result.err
    assert len(list(library.reader().profile().picks())) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"about": "not interested in vision"}, "no research interest"),
        ({"about": "x " * 20_000}, "at most"),
        ({"papers": ["banana"]}, "not an arXiv id"),
        ({"about": "tides", "libraries": ["absent.bib"]}, "no such file"),
        ({"about": "tides", "categories": ["cs.XYZ"]}, "no category"),
        ({"about": "tides", "feeds": ["file:///feed.xml"]}, "http or https"),
        ({"about": "tides", "name": "../up"}, "name"),
    ],
)
def test_a_failed_start_names_its_cause_and_makes_no_reader(library, arguments, cause):
    with pytest.raises(InputError, match=cause):
        library.start(**arguments)
    assert library.readers() == []


def test_starting_again_adds_unless_told_to_replace(library, reader):
    reader.digest()
    reader.feedback("1 2")
    added = library.start("surface codes and glacier melt").profile()
    assert [each.name for each in added.directions][::2] == ["surface codes", "glacier melt"]
    assert len(list(added.picks())) == 2
    assert len(library.start("auction design", replace=True).profile().directions) == 1
    reader.undo()
    assert reader.profile() == added


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("direction", "glacier melt"),
        ("topic", "tides"),
        ("author", "Ada Quill"),
        ("institution", "Example Lab"),
        ("must-read", "TideSet"),
        ("method", "tensor networks"),
        ("application", "farming"),
        ("paper-type", "survey"),
        ("muted", "vision"),
        ("category", "math.PR"),
        ("feed", "https://example.org/feed"),
    ],
)
def test_every_part_can_be_edited(reader, command, part, value):
    command("profile", "add", part, f"  {value} ")
    shown = value.removeprefix("https://")
    assert shown in command("profile").out
    command("profile", "remove", part, value.upper())
    assert shown not in command("profile").out
    with pytest.raises(NotFoundError):
        reader.remove(part, value)


def test_the_right_feed_is_removed_and_its_key_is_not_shown(reader):
    reader.add("feed", "https://example.org/a")
    assert "secret" not in reader.add("feed", "https://example.org/b?key=secret")[0]
    reader.remove("feed", "example.org/b")
    assert reader.profile().feeds == ("https://example.org/a",)


def test_weights_and_names_can_be_edited(reader):
    reader.add("direction", "Surface code", weight=0.2)
    reader.rename("radio", "transients")
    assert [(d.name, d.weight) for d in reader.profile().directions] == [
        ("transients", 0.7),
        ("surface codes", 0.2),
    ]
    assert reader.profile().directions[0].statement == "fast radio bursts"
    with pytest.raises(InputError, match="already"):
        reader.rename("transients", "surface codes")
    with pytest.raises(InputError, match="between 0 and 1"):
        reader.add("direction", "tides", weight=7)


def test_a_profile_moves_to_another_home(reader, tmp_path):
    reader.digest(date(0))
    reader.feedback("1 2, not 3, always show Ada Quill, less vision")
    (file := tmp_path / "profile.json").write_text(reader.export_profile(), encoding="utf-16")
    with Library(tmp_path / "other") as other:
        moved = other.import_profile(file)
        assert moved.profile() == reader.profile()
        other.import_listings(tmp_path / "days")
        assert moved.digest(date(1)).ids() == reader.digest(date(1)).ids()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ({"profile": {"categories": ["cs.XYZ"]}}, "no category"),
        ({"profile": {"topics": {f"t{n}": 1 for n in range(5_001)}}}, "at most 5,000"),
        (
            {"profile": {"directions": [{"key": "a", "name": "a", "weight": 3}]}},
            "directions.0.weight",
        ),
        ({"profile": {"skipped": [{"paper": "absent"}]}}, "does not hold"),
    ],
)
def test_a_bad_profile_file_changes_nothing(library, reader, tmp_path, content, cause):
    before = reader.profile()
    (file := tmp_path / "bad.json").write_text(
        content if isinstance(content, str) else json.dumps(content)
    )
    with pytest.raises(InputError, match=cause):
        library.import_profile(file)
    assert reader.profile() == before


@pytest.mark.parametrize(
    ("about", "category"),
    [
        ("exoplanet atmospheres", "astro-ph.EP"),
        ("pollinator decline", "biorxiv:ecology"),
        ("knot invariants", "math.GT"),
        ("robot grasping", "cs.LG"),
    ],
)
def test_categories_are_suggested_in_any_field(model, about, category):
    assert category in suggest_categories([Direction(key="a", name=about, statement=about)], model)


def test_the_whole_description_decides_the_categories(model):
    def suggested(*names, fields=()):
        directions = [Direction(key=name, name=name, statement=name) for name in names]
        return set(suggest_categories(directions, model, fields))

    assert suggested("instrumental variables", "panel data") == {"econ.EM", "stat.ME"}
    assert "astro-ph.CO" in suggested("inflation", fields=["cosmology"])
    assert "astro-ph.CO" not in suggested("inflation", "monetary policy", fields=["economics"])


def test_related_items_after_a_preposition_stay_together(model):
    about = "models for drug discovery and drug design; models for video games and ocean tides"
    assert len(cold_start([StartSource("", about)], model).directions) == 3


def test_every_real_library_and_a_real_pdf_start_a_profile(library, real_data):
    exports = sorted((real_data / "streams/libraries").glob("*/*"))
    for number, export in enumerate(exports):
        assert library.start(name=str(number), libraries=[export]).profile().directions
    pdf = sorted((real_data / "fulltext/pdf").glob("*.pdf"))[-2]
    [direction] = library.start(name="pdf", pdfs=[pdf]).profile().directions
    assert direction.origins == (f"1 paper from {pdf.name}",)
