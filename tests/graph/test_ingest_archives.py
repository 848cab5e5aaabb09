"""Tars of many papers, laid out as arXiv's bulk archives are."""

import gzip
import tarfile
from pathlib import Path

import pytest
from graph.samples import source
from parsing.conftest import tar as tar

from papertide import Library, Paper, Progress
from papertide.graph.ingest import archive, pipeline
from papertide.parsing.limits import Limits


def packed(title):
    return gzip.compress(source(title=title).encode(), mtime=0)


def numbered(count):
    return {f"2403/2403.{number:05}.gz": packed(f"Tides {number}") for number in range(count)}


def ids(graph):
    return sorted(paper.id for paper in graph.find(Paper))


def failures(graph):
    return {Path(job.source).name: job.detail for job in graph.unfinished()}


def retry(graph):
    return graph.ingest(*(job.source for job in graph.unfinished()))


@pytest.fixture
def save(tmp_path, tar):
    def save(files, name="in/arXiv_src_2403_001.tar", mode="w"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(tar(files, mode))
        return path

    return save


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that were handed to a parser."""
    names, parse = [], pipeline.parse_bytes

    def noting(data, name):
        names.append(Path(name).name)
        return parse(data, name)

    monkeypatch.setattr(pipeline, "parse_bytes", noting)
    return names


def test_each_kind_of_member_goes_in_or_is_listed_with_its_cause(any_graph, save, tar, pdf):
    path = save(
        {
            "README": "Sources of March.",
            "2403/2403.00001.gz": tar({"main.tex": source(title="Eddies")}),
            "2403/2403.00002.gz": gzip.compress(b"%auto-ignore"),
            "2403/2403.00003.gz": packed("Cut")[:-99],
            "2403/2403.00004.pdf": pdf("pier"),
            "2403/._2403.00004.pdf": "What macOS adds.",
            "9603/solv-int9603001.gz": packed("Solitons"),
            "9603/math9603002.gz": gzip.compress(b"%!PS-Adobe-2.0"),
        }
    )
    save(numbered(1), "in/more.tgz", "w:gz")
    result = any_graph.ingest(path.parent)
    assert (result.added, result.failed) == (4, 3)
    assert ids(any_graph) == ["2403.00000", "2403.00001", "2403.00004", "solv-int/9603001"]
    causes = failures(any_graph)
    assert "withdrawn" in causes["2403.00002.gz"]
    assert "cut short" in causes["2403.00003.gz"]
    assert "PostScript" in causes["math9603002.gz"]


@pytest.mark.parametrize(
    "files",
    [
        {"1706.03762.pdf": "", "1810.04805.pdf": "", "main.tex": source()},
        {"2403.00001.pdf": "", "2403.00001.tex": source()},
    ],
)
def test_a_papers_own_tar_stays_one_paper_whatever_its_name(graph, save, files):
    result = graph.ingest(save(files))
    assert (result.added, result.failed, graph.stats()["paragraphs"]) == (1, 0, 3)


def test_a_stopped_run_resumes_with_the_papers_that_were_not_stored(save, parsed):
    class Interrupting(Progress):
        def notice(self, message):
            raise KeyboardInterrupt

    path = save(numbered(5) | {"2403/2403.00002.gz": ""}, "any name")
    with Library(progress=Interrupting()) as library, pytest.raises(KeyboardInterrupt):
        library.graph.ingest(path, workers=1)
    parsed.clear()
    with Library() as library:
        result = library.graph.ingest(path, workers=1)
    assert (result.known, result.added, result.failed) == (2, 2, 1)
    assert parsed == ["2403.00002.gz", "2403.00003.gz", "2403.00004.gz"]


def test_a_retry_reads_only_what_failed_and_gives_up_what_is_gone(graph, save, parsed):
    bad = {f"2403/2403.0000{number}.gz": "" for number in (1, 2, 3)}
    graph.ingest(save(numbered(1) | bad))
    path = save(numbered(2) | {"2403/2403.00002.gz": ""})
    parsed.clear()
    assert retry(graph).added == 1
    assert sorted(parsed) == ["2403.00001.gz", "2403.00002.gz"]
    assert list(failures(graph)) == ["2403.00002.gz"]
    path.unlink()
    assert "There is no file" in retry(graph).problems[0]
    assert failures(graph) == {}


@pytest.mark.parametrize(
    ("damage", "kept"),
    [
        (lambda data, at: data[:at], 2),
        (lambda data, at: data[: at + 600], 2),
        (lambda data, at: data[:at] + bytes(50_000), 2),
        (lambda data, at: data[:at] + b"?" * 200 + data[at + 200 :], 3),
    ],
)
def test_a_damaged_archive_gives_what_it_has_and_the_rest_once_mended(graph, save, damage, kept):
    whole = (path := save(numbered(4))).read_bytes()
    path.write_bytes(damage(whole, whole.index(b"2403/2403.00002.gz")))
    assert graph.ingest(path).added == kept
    assert "cut short or damaged" in failures(graph)[path.name]
    path.write_bytes(whole)
    assert retry(graph).added == 4 - kept
    assert failures(graph) == {}


def test_limits_are_named_and_cost_only_what_is_past_them(graph, save, monkeypatch):
    monkeypatch.setattr(archive, "LIMITS", Limits(size=1 << 20))
    monkeypatch.setattr(archive, "_MOST_FILES", 2)
    path = save(numbered(3) | {"2403/2403.00000.gz": bytes(2 << 20)})
    assert graph.ingest(path).added == 1
    assert "limit of 1 MB" in failures(graph)["2403.00000.gz"]
    assert "limit of 2 files" in failures(graph)[path.name]


def test_a_header_cannot_claim_any_amount_of_memory(tmp_path):
    header = tarfile.TarInfo("2403.00001.gz")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 1 << 50
    (path := tmp_path / "long.tar").write_bytes(header.tobuf(tarfile.GNU_FORMAT))
    with archive.open_archive(path) as opened:
        assert opened is None


def test_large_papers_wait_for_a_parser_one_at_a_time(save, monkeypatch):
    monkeypatch.setattr(pipeline, "_QUEUED_BYTES", 100)
    stored = []

    class Counting(Progress):
        def track(self, items, label, total=None):
            for item in items:
                yield item
                if label.endswith(".tar"):
                    stored.append((len(ids(library.graph)), total))

    with Library(progress=Counting()) as library:
        library.graph.ingest(save(numbered(3)))
    assert stored == [(1, 3), (2, 3), (3, 3)]
