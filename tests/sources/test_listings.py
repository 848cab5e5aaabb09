import gzip
import json
import zipfile
from datetime import date

import pytest
from sources.replies import details, feed, feed_entry, joined, oai, preprint, record, rss

from papertide.core import files
from papertide.core.errors import InputError
from papertide.sources.listings import listing_files, read_listing


def row(number=1, **fields):
    paper = {"id": f"2603.{number:05}", "title": "Marées et côtes", "date": "2026-03-09"}
    return json.dumps(paper | fields, ensure_ascii=False) + "\n"


def read(path):
    return joined(read_listing(path))


def test_folders_are_expanded(saved, tmp_path):
    wanted = [saved("in/a/1.jsonl.gz", b"x"), saved("in/b.json", row())]
    for name in ("SOURCES.md", ".git/x.jsonl", "manifest.json"):
        saved(f"in/{name}", "{}")
    assert listing_files([tmp_path / "in", wanted[0]]) == wanted
    with pytest.raises(InputError, match="no file or folder"):
        listing_files([tmp_path / "nowhere"])
    with pytest.raises(InputError, match="holds no listings"):
        listing_files([saved("notes/a.md", "x").parent])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_as_people_save_them(saved, encoding, pack):
    text = (row(1) + "\n" + row(2)).replace("\n", "\r\n")
    got = read(saved("day", pack(text.encode(encoding))))
    assert ([paper.title for paper in got.new], got.problems) == (["Marées et côtes"] * 2, ())


@pytest.mark.parametrize(
    "content",
    [
        row(),
        f"[\n{row()}]",
        details(preprint(1)),
        feed("2026-03-09", feed_entry("2603.00001")),
        oai("2026-03-20", record("2603.00001", "2026-03-09", "6 Mar 2026 10:00")),
        rss("<title>Eels</title>"),
    ],
)
def test_each_format_is_recognised_by_content(saved, content):
    assert [paper.date for paper in read(saved("file", content)).new] == [date(2026, 3, 9)]


def test_a_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"a.json": row(), "b.xml": "<html>", "README": "Hello"}.items():
            archive.writestr(name, content)
    got = read(tmp_path / "all.zip")
    assert (len(got.new), len(got.problems)) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("layout", ["".join, lambda rows: f"[{','.join(rows)}]"])
def test_a_large_file_is_streamed_in_batches(saved, monkeypatch, layout, encoding):
    monkeypatch.setattr(files, "HEAD_LIMIT", 1000)
    path = saved("all.json", layout(map(row, range(2100))).encode(encoding))
    assert [len(batch.new) for batch in read_listing(path)] == [1000, 1000, 100]
    with pytest.raises(InputError, match="only JSON rows"):
        read(saved("big.xml", rss(*["<title>Eels</title>"] * 1000)))


def test_the_first_accent_may_come_late_in_a_large_file(saved, monkeypatch):
    monkeypatch.setattr(files, "HEAD_LIMIT", 1000)
    path = saved("all.jsonl", row(1, title="Tides") * 500 + row(2))
    assert read(path).new[-1].title == "Marées et côtes"


@pytest.mark.parametrize(("stray", "notices"), [(b"", 0), (b"\x92", 1)])
def test_a_guessed_code_page_is_named_once(saved, caplog, stray, notices):
    path = saved("in/day.json", row(1).encode() + row(2).encode().replace(b" et", stray + b" et"))
    [found] = listing_files([path.parent])
    assert len(read(found).new) == 2
    assert caplog.text.count("day.json is read as Windows-") == notices


def test_a_broken_list_keeps_the_rows_before_the_break(saved):
    got = read(saved("all.json", f"[{','.join(map(row, range(500)))}// mine\n]"))
    assert len(got.new) == 500
    assert "in line 501, near" in got.problems[0]


def test_a_snapshot_row(saved):
    versions = [{"created": "Fri, 6 Mar 2026 21:00:00 GMT"}, {"created": "later"}]
    line = row(date=None, versions=versions, authors=r"J. G\"ul (Oslo)", categories="cs.NA math.NA")
    [paper] = read(saved("all.json", line.replace('"2603.00001"', "2603.00010"))).new
    assert (paper.id, paper.date, paper.version) == ("2603.00010", date(2026, 3, 10), 2)
    assert (paper.authors, paper.institutions) == (("J. Gül",), ("Oslo",))
    assert paper.categories == ("math.NA",)


@pytest.mark.parametrize("written", ["2026-3-9", "9 March 2026", "20260309", "2026/03/09", None])
def test_date_spellings(saved, written):
    assert read(saved("2026-03-09.jsonl", row(date=written))).new[0].date == date(2026, 3, 9)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken\n", "not valid JSON"),
        ("[" * 100_000 + "\n", "nested too deeply"),
        ("7\n", "not a JSON object"),
        (row(title=" "), "no title"),
        (row(date=None), "no date"),
        (row(date="03/09/2026"), "more than one day"),
        (row(date="March 2026"), "more than one day"),
        (row(date="2026-02-30"), "not a date"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_go_in(saved, line, cause):
    got = read(saved("day.jsonl", row(1) + line + row(3)))
    [problem] = got.problems
    assert len(got.new) == 2
    assert "day.jsonl, line 2" in problem
    assert cause in problem


def test_endless_faults_are_cut_off(saved):
    problems = read(saved("day.jsonl", row() + "x\n" * 20_000)).problems
    assert len(problems) == 102
    assert "reading stopped" in problems[-2]


def test_a_gzip_cut_short_keeps_what_was_read(saved):
    packed = gzip.compress("".join(map(row, range(3000))).encode())
    got = read(saved("day.jsonl.gz", packed[: len(packed) // 2]))
    assert 500 < len(got.new) < 3000
    assert "cut short" in got.problems[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear diary", "not valid JSON"),
        ("<!doctype html><p>Hi", "web page"),
        ("<shopping/>", "not a readable RSS"),
        (b"PK\x03\x04", "damaged"),
        (b"\x1f\x8b\x08", "cut short"),
        (oai("2026-03-09", error="badArgument"), "badArgument"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + feed("2026-03-09"), "entities"),
    ],
)
def test_what_is_no_listing_says_why(saved, content, cause):
    with pytest.raises(InputError, match=rf"file\.xml .*{cause}"):
        read(saved("file.xml", content))


def test_a_real_day_keeps_its_text(real_data):
    path = real_data / "streams/days/2026-03-02.jsonl.gz"
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    assert [(paper.id, paper.abstract.split()) for paper in read(path).new] == [
        (each["id"], each["abstract"].split()) for each in rows
    ]


@pytest.mark.parametrize(
    ("folder", "count"), [("arxiv-api", 35), ("arxiv-oai", 17), ("arxiv-rss", 12), ("kaggle", 200)]
)
def test_recorded_replies(wire, folder, count):
    errors = ("2026_error-400.xml", "2015_badResumptionToken.xml")
    paths = [path for path in listing_files([wire / folder]) if path.name not in errors]
    got = joined(map(read, paths))
    assert (len(got.new), got.problems) == (count, ())
    assert all(paper.date and paper.authors and paper.categories for paper in got.new)
