import re
import time
from threading import Event

from papertide import Library
from papertide.app import graph_counts
from papertide.app.graph_counts import GraphCounts


def test_a_large_store_is_shown_by_a_sample_and_then_exactly(library, reader, client, monkeypatch):
    whole = library.graph.trend("surface code")
    found, stored = (sum(getattr(p, name) for p in whole.periods) for name in ("papers", "total"))
    may_count, count = Event(), GraphCounts.trend
    monkeypatch.setattr(graph_counts, "SAMPLE", stored // 3)
    monkeypatch.setattr(GraphCounts, "trend", lambda *given: may_count.wait() and count(*given))

    first = client.page("/trend", subject="surface code").text
    assert f"of {stored // 3} sampled papers" in first
    assert "estimate" in first
    may_count.set()
    [job] = re.findall(r'data-job="(.+?)"', first)
    while client.read(f"jobs/{job}")["job"]["state"] == "running":
        time.sleep(0.02)
    last = client.page("/trend", subject="surface code").text
    assert f"{found} of {stored} stored papers" in last
    assert "estimate" not in last


def test_counting_links_no_papers(reader, client, monkeypatch):
    monkeypatch.delattr(Library, "graph")
    assert re.search(r"[1-9]\d+ papers, 0 paragraphs", client.page("/graph").text)
    assert "stored papers are in cs.CV" in client.page("/trend", subject="cs.CV").text
