import datetime as dt
import json
import os
import signal
from concurrent.futures import Future
from contextlib import nullcontext

import pytest
from graph.samples import MOON, OPENING, save_source, source
from parsing.conftest import tar as tar

from papertide import Library, Paper, Progress, ServiceError
from papertide.graph import (
    Author,
    Change,
    Citation,
    FigureCitation,
    Revision,
    TableCitation,
    Version,
    versions,
)
from papertide.graph.ingest import pipeline


def test_a_second_run_adds_nothing_and_no_paper_becomes_a_candidate(library, tmp_path):
    save_source(tmp_path / "in/2403.00001v1.gz")
    save_source(tmp_path / "in/old/math0303001.gz", title="Eddies")
    (tmp_path / "in/draft").mkdir()
    (tmp_path / "in/draft/main.tex").write_text(source(title="A draft on currents"))
    graph = library.graph
    assert graph.ingest(tmp_path / "in").added == 3
    before = graph.stats()
    again = graph.ingest(tmp_path / "in")
    assert (again.added, again.known, graph.stats()) == (0, 3, before)
    assert graph.node("math/0303001").date == dt.date(2003, 3, 31)
    assert library.days() == []


def test_a_failure_is_recorded_and_retried_while_the_rest_go_in(any_graph, tmp_path):
    broken = tmp_path / "2403.00002.gz"
    broken.write_text("<html>Not found</html>")
    tally = any_graph.ingest(broken, save_source(tmp_path / "2403.00003.gz"), "no such thing")
    assert (tally.added, tally.failed) == (1, 2)
    [job] = any_graph.unfinished()
    assert "web page" in job.detail
    save_source(broken, title="Mended")
    assert any_graph.ingest(job.source).added == 1
    assert any_graph.unfinished() == []


def test_a_failed_file_that_was_deleted_is_given_up_at_the_retry(any_graph, tmp_path):
    broken = tmp_path / "broken.pdf"
    broken.write_text("")
    any_graph.ingest(broken)
    broken.unlink()
    assert any_graph.ingest(*(job.source for job in any_graph.unfinished())).failed == 1
    assert any_graph.unfinished() == []


def test_a_path_may_start_at_the_home_folder(graph, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    save_source(tmp_path / "draft.gz")
    assert graph.ingest("~/draft.gz").added == 1


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_paper_has_the_title_of_its_latest_version_at_any_date(any_graph, tmp_path, order):
    for number in order:
        any_graph.ingest(save_source(tmp_path / f"2403.00001v{number}.gz", title=f"Ebb {number}"))
    assert any_graph.node("2403.00001").title == "Ebb 2"
    assert any_graph.as_of(dt.date(2024, 6, 1)).node("2403.00001").title == "Ebb 1"


def test_a_file_does_not_reword_a_readers_own_record(graph, tmp_path):
    graph.insert(Paper("2403.00001", "As I filed it", source="library"))
    graph.ingest(*(save_source(tmp_path / f"2403.00001v{number}.gz") for number in (1, 2)))
    assert graph.node("2403.00001").title == "As I filed it"


@pytest.mark.parametrize("name", ["draft.gz", "2403.00001v1.gz"])
def test_a_dated_file_dates_its_paper(graph, tmp_path, name):
    graph.ingest(save_source(tmp_path / name), time=dt.datetime(2024, 3, 5))
    assert graph.as_of(dt.date(2024, 3, 5)).stats()["papers"] == 1
    assert graph.as_of(dt.date(2024, 3, 4)).stats()["papers"] == 0


def test_a_second_run_can_date_a_version_and_its_revision_earlier(any_graph, tmp_path):
    second = save_source(tmp_path / "2403.00001v2.gz", opening=f"{OPENING} and tonight")
    any_graph.ingest(save_source(tmp_path / "2403.00001v1.gz"), second)
    for month in (5, 9):
        assert any_graph.ingest(second, time=dt.datetime(2024, month, 1, tzinfo=dt.UTC)).known == 1
    assert len(any_graph.as_of(dt.date(2024, 5, 1)).diff("2403.00001")) == 1
    assert any_graph.as_of(dt.date(2024, 4, 30)).diff("2403.00001") == []


def test_an_interrupted_paper_leaves_nothing_and_the_run_resumes(graph, tmp_path, monkeypatch):
    paths = [save_source(tmp_path / f"2403.0000{n}v1.gz", title=f"Tides {n}") for n in (1, 2)]
    write = versions.write_document

    def interrupted(connection, version, document):
        write(connection, version, document)
        if version.id == "2403.00002v1":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(versions, "write_document", interrupted)
        graph.ingest(*paths)
    assert (graph.stats()["papers"], graph.stats()["paragraphs"]) == (1, 3)
    tally = graph.ingest(*paths)
    assert (tally.added, tally.known) == (1, 1)


def test_a_version_that_arrives_late_takes_its_place_between_the_others(any_graph, tmp_path):
    for number in (3, 1, 2):
        opening = f"{OPENING} and on day {number}"
        any_graph.ingest(save_source(tmp_path / f"2403.00001v{number}.gz", opening=opening))
    steps = [(row.before_id[-2:], row.id[-2:]) for row in any_graph.find(Revision)]
    assert steps == [("v1", "v2"), ("v2", "v3")]
    [edit] = any_graph.diff("2403.00001v3")[0].edits
    assert (edit.kind, edit.section, edit.before[-2:], edit.after[-2:]) == (
        ("changed", "Introduction", "2.", "3.")
    )
    [change] = any_graph.find(Change, revision_id="2403.00001v3")
    assert (change.before_id, change.after_id) == ("2403.00001v2/p0", "2403.00001v3/p0")


def test_an_edited_draft_is_kept_beside_the_old_and_renumbering_is_no_change(graph, tmp_path):
    graph.ingest(save_source(tmp_path / "draft.gz"))
    entry = r"\bibitem{ebb} Eve Ash. \newblock Ebb. \newblock 2018."
    graph.ingest(
        save_source(tmp_path / "draft.gz", opening=rf"{OPENING} \cite{{ebb}}", first_entry=entry)
    )
    [paper] = graph.find(Paper)
    old, new = (graph.document(version).paragraphs[1].text for version in graph.versions(paper.id))
    assert old != new
    assert [edit.before for edit in graph.diff(paper.id)[0].edits] == [f"{OPENING}."]


def test_latex_replaces_the_pdf_of_its_version_and_not_the_reverse(graph, tmp_path, pdf):
    first, copy = tmp_path / "2403.00001v1.pdf", tmp_path / "2403.00001v1 (1).pdf"
    for path in (first, copy):
        path.write_bytes(pdf("pier"))
    graph.ingest(first)
    assert graph.document("2403.00001").format == "pdf"
    graph.ingest(save_source(tmp_path / "2403.00001v1.gz"), copy)
    assert [version.format for version in graph.find(Version)] == ["latex"]
    assert graph.stats()["paragraphs"] == 3


def test_citations_resolve_when_their_papers_arrive_by_any_route(store_url, tmp_path):
    with Library() as library:
        library.graph.ingest(save_source(tmp_path / "2403.00001v1.gz"))
        assert {row.paper_id for row in library.graph.find(Citation)} == {None}
        wind = "Wind Surges in Narrow Northern Estuaries"
        listed = [
            {"id": MOON.id, "title": MOON.title},
            {"id": "2101.00001", "title": wind, "authors": ["Someone Else"]},
            {"id": "2101.00002", "title": wind, "authors": ["Cy Fenn"]},
            {"id": "10.5555/SILT.1", "title": "Renamed in print"},
        ]
        (tmp_path / "2021-01-04.jsonl").write_text("\n".join(map(json.dumps, listed)))
        library.import_listings(tmp_path / "2021-01-04.jsonl")
    with Library() as library:
        assert [(row.paper_id, row.resolved_by) for row in library.graph.find(Citation)] == [
            (MOON.id, "arxiv-id"),
            ("2101.00002", "title"),
            ("10.5555/silt.1", "doi"),
        ]


def test_a_name_with_the_same_co_author_is_one_person_across_files(graph, tmp_path):
    names = ("2403.00001v1.gz", "2403.00001v2.gz", "2403.00002v1.gz")
    graph.ingest(*(save_source(tmp_path / name) for name in names))
    assert len(list(graph.find(Author, name="Ada Quill"))) == 1


@pytest.fixture
def cluster(tmp_path):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as started:
        yield started


def test_a_dask_cluster_finishes_though_a_worker_is_killed(cluster, tmp_path, tar):
    save_source(tmp_path / "in/2402.00001.gz")
    papers = {f"2403.{number:05}.gz": source(title=f"Tides {number}") for number in range(12)}
    (tmp_path / "in/all.tar").write_bytes(tar(papers, "w"))
    victim = cluster.workers[0].pid

    class Saboteur(Progress):
        def track(self, items, label, total=None):
            for place, item in enumerate(items):
                if place == 8 and label == "all.tar":
                    os.kill(victim, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
                yield item

    with Library(progress=Saboteur()) as library:
        tally = library.graph.ingest(tmp_path / "in", cluster=cluster.scheduler_address)
    assert (tally.added, tally.failed) == (13, 0)
    assert cluster.scheduler.n_tasks >= 13
    assert cluster.workers[0].pid != victim


def test_a_lost_scheduler_stops_the_run_and_fails_no_paper(graph, tmp_path, monkeypatch):
    cancelled = Future()  # As Dask leaves every task then.
    cancelled.cancel()
    cancelled.set_running_or_notify_cancel()
    monkeypatch.setattr(pipeline, "_cluster", lambda _: nullcontext((lambda *_: cancelled, 1)))
    tally = graph.ingest(save_source(tmp_path / "2403.00001.gz"), cluster="tcp://127.0.0.1:1")
    assert "scheduler was lost" in tally.stopped
    assert (tally.failed, graph.unfinished()) == (0, [])


def test_an_address_that_is_no_scheduler_is_explained(graph, tmp_path):
    with pytest.raises(ServiceError, match="No Dask scheduler"):
        graph.ingest(tmp_path, cluster="nonsense://127.0.0.1")


def test_a_reference_in_a_table_or_figure_has_its_edge(any_graph, tmp_path):
    floats = (
        r"\begin{table}\begin{tabular}{l}Ebb \cite{ebb,lost}\end{tabular}\end{table}"
        r"\begin{figure}\caption{After \cite{moon}.}\end{figure}"
    )
    entry = r"\bibitem{ebb} Eve Ash. \newblock Ebb. \newblock 2018."
    any_graph.ingest(save_source(tmp_path / "2403.00001v1.gz", opening=floats, first_entry=entry))
    ebb, moon, *_ = any_graph.find(Citation)
    assert list(any_graph.find(TableCitation)) == [TableCitation("2403.00001v1/t0", ebb.id)]
    assert list(any_graph.find(FigureCitation)) == [FigureCitation("2403.00001v1/f0", moon.id)]
    assert ebb.headings == ("Introduction",)


@pytest.mark.parametrize("name", ["2403.00001v2.gz", "draft.gz"])
def test_only_a_refresh_reads_a_stored_file_again(graph, tmp_path, name):
    path = save_source(tmp_path / name)
    graph.ingest(path)
    versions_before, read = list(graph.find(Version)), list(graph.find(Citation))
    graph.update(read[0], title="As an older parser read it")
    graph.ingest(path)
    assert next(graph.find(Citation)).title == "As an older parser read it"
    graph.ingest(path, refresh=True)
    assert [row.title for row in graph.find(Citation)] == [row.title for row in read]
    assert list(graph.find(Version)) == versions_before
