import io

from search.samples import BARNACLES, MOONS, PAPERS, SURGES, TIDES, text
from world import write_listing

from papertide import Paper
from papertide.bench.jsonl import write_rows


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


def test_the_next_page(library, command):
    first, second = (command("search", "tides", "-n", 2, "--page", page) for page in (1, 2))
    assert ("--page 2" in first.err, "icy moon" in second.out, second.err) == (True, True, "")
    assert "no more hits" in command("search", "tides", "--page", 2).out


def test_yes_to_the_offer_fetches_a_paper(library, command, monkeypatch):
    def fetch(opened, id):
        opened.graph.insert(Paper(id, "A walrus census"))

    monkeypatch.setenv("PAPERTIDE_OFFLINE", "0")
    monkeypatch.setattr("papertide.Library.report", fetch)
    monkeypatch.setattr("papertide.frontends.cli.common.is_interactive", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "A walrus census" in command("search", "2604.00001").out


def test_the_benchmark_scores_queries_and_papers_on_a_corpus(command, tmp_path):
    def file(name, *rows):
        write_rows(tmp_path / name, rows)
        return tmp_path / name

    rows = ({"id": each.id, "title": each.title, "sentences": [each.abstract]} for each in PAPERS)
    corpus = "--corpus", file("corpus.jsonl", *rows), "--json"
    typed = file(
        "typed.jsonl",
        {"claim": "Moons are icy.", "relevant": {MOONS.id: 1}},
        {"query": "storm", "relevant": [MOONS.id]},
    )
    scores = command("bench", "search", typed, *corpus).json["methods"]["papertide"]
    assert scores == {"nDCG@10": 0.5, "recall@10": 0.5}
    pools = file("pools.jsonl", {"paper": TIDES.id, "relevant": {SURGES.id: 3, MOONS.id: 2}})
    assert command("bench", "search", pools, *corpus).json["methods"]["papertide"]["MAP"] == 0.5
    assert "--corpus" in command("bench", "search", typed, status=1).err
