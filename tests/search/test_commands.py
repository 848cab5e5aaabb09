from search.samples import BARNACLES, MOONS, PAPERS, SURGES, TIDES, text
from world import write_listing

from papertide import Paper


def test_an_empty_home_has_nothing(command):
    assert command("search", "tides").out.strip() == "Nothing was found."
    assert command("search", "tides", "--json").json == []
    assert "papertide init" in command("search", "tides", "--library", status=1).err


def test_search(library, command):
    library.graph.add(TIDES, text("We use ten ports.", BARNACLES))
    [hit] = command("search", "barnacles", "--paragraphs", "--json").json
    assert (hit["id"], hit["paragraph"], hit["section"]) == (TIDES.id, 1, "Calibration")
    assert (hit["snippet"], hit["marks"]) == (BARNACLES, [[0, 9]])
    assert "Calibration, paragraph 1: Barnacles grow" in command("search", "barnacles").out
    filters = "--since", "2026-03-04", "--category", "astro-ph", "--author", "Cy Fenn"
    assert [hit["id"] for hit in command("search", "tides", *filters, "--json").json] == [MOONS.id]
    assert command("index", "--json").json == {"papers": 5, "embedded": 0}


def test_a_papers_text_stays_text(library, command):
    library.graph.insert(Paper("2604.00001", "[red]Walrus[/red] \x1b[2J", "[/nothing] walrus"))
    out = command("search", "walrus").out
    assert "[red]Walrus[/red]" in out
    assert "\x1b" not in out


def test_similar_takes_a_number_from_the_digest(command, tmp_path):
    command("import", write_listing(tmp_path / "papers.jsonl", PAPERS))
    command("init", "--about", "coastal tides")
    command("digest", "--date", TIDES.date)
    first = command("similar", "1", "--json").json[0]
    assert (first["id"], first["relations"][-1]["kind"]) == (SURGES.id, "same-subject")
    assert "Also by Bo Reed." in command("similar", TIDES.id).out
