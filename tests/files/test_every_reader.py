"""Each reader gives the clean file's result, however the file was saved."""

import io
import json
import zipfile
from tempfile import mkdtemp

import pytest
from sources.forum_replies import submission

from papertide import InputError, Library
from papertide.bench.simulation.metrics import Predictions
from papertide.core.config import load_settings
from papertide.graph import Category
from papertide.sources.libraries import read_library
from papertide.sources.listings import read_listing
from papertide.sources.openreview.saved import read_forums
from papertide.sources.pages import read_page

TEXT = "Marées et côtes près de l’été"
PAPERS = [{"id": f"2603.0000{n}", "title": TEXT, "date": "2026-03-09"} for n in (1, 2)]
FORUMS = [submission(name, title=TEXT) for name in ("F1", "F2")]
LISTS = [{"episode_id": f"{TEXT} {n}", "paper_ids": [1, 2]} for n in (1, 2)]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def listing(path):
    return list(read_listing(path))


def forums(path):
    return list(read_forums(path))


def table(path):
    with Library(mkdtemp(dir=path.parent)) as library:
        assert library.graph.import_files(path).problems == []
        return list(library.graph.find(Category))


READERS = {
    "day.jsonl": (listing, lines(PAPERS)),
    "forums.jsonl": (forums, lines(FORUMS)),
    "predictions.jsonl": (Predictions.read, lines(LISTS)),
    "mine.bib": (read_library, f"@article{{a,\n title = {{{TEXT}}},\n year = 2024\n}}\n"),
    "mine.ris": (read_library, f"TY  - JOUR\nTI  - {TEXT}\nER  - \n"),
    "mine.json": (read_library, json.dumps(PAPERS, indent=1, ensure_ascii=False)),
    "mine.csv": (read_library, f"Title,Item Type\n{TEXT},book\n"),
    "arxiv_categories.csv": (table, f"name,description\ncs.CL,{TEXT}\n"),
    "config.toml": (lambda path: load_settings(path.parent, {}), f'reader = "{TEXT}"\n'),
    "page.html": (lambda path: read_page(None, str(path)), f"<p>\nI work on {TEXT}.</p>\n"),
}
SAVINGS = [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: text.replace("\n", "\r").encode("cp1252"),
    lambda text: "\n" + text.replace("\n", "\n\n"),
]


@pytest.mark.parametrize("name", READERS)
def test_encodings_and_line_ends(saved, name):
    read, text = READERS[name]
    clean = read(saved(name, text))
    assert TEXT in repr(clean)
    assert [read(saved(name, save(text))) for save in SAVINGS] == [clean] * len(SAVINGS)


@pytest.mark.parametrize(
    ("read", "rows"), [(listing, PAPERS), (forums, FORUMS), (Predictions.read, LISTS)]
)
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
        lambda rows: b"".join(lines([row]).encode("utf-8-sig") for row in rows),
    ],
    ids=["a list", "as jq writes it", "files joined"],
)
def test_layouts_of_json(saved, read, rows, save):
    assert read(saved("other.json", save(rows))) == read(saved("clean.jsonl", lines(rows)))


@pytest.mark.parametrize("read", [listing, forums, Predictions.read, read_library])
def test_broken_json_is_shown(saved, read):
    with pytest.raises(InputError, match=r"in line 3, near .*// mine"):
        read(saved("a.json", '[\n{"episode_id": "e", "paper_ids": []},\n// mine\n{"id": 2}\n]'))


@pytest.mark.parametrize("name", ["mine.csv", "arxiv_categories.csv"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "Exported in March\n\n" + text.replace(",", ";") + ";\n",
        lambda text: text.replace(",", ", "),
        lambda text: text.replace(",", "\t").replace("Title", "TITLE").replace("name", "Name"),
        lambda text: f"{text}\ufeff{text.splitlines()[0]}\n",
    ],
    ids=["title and semicolons", "padded", "tabs and case", "files joined"],
)
def test_layouts_of_csv(saved, name, save):
    read, text = READERS[name]
    clean = read(saved(name, text))
    assert read(saved(name, save(text))) == clean


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("José García", "Søren Berg", "Zoë Smith", "João Silva")),
        ("cp1250", "Łukasz Dąbrowski"),
        ("cp1251", "Иван Петров"),
        ("utf-8", "Zoë Smith"),
        ("utf-16-le", "Zoë Smith"),
    ],
)
def test_a_short_file_with_one_accented_name(saved, encoding, name):
    export = saved("mine.csv", f"Title,Author\nOn tides,{name}\n".encode(encoding))
    assert read_library(export).papers[0].authors == (name,)


@pytest.mark.parametrize(("read", "cause"), [(read_library, "as CSV"), (listing, "spreadsheet")])
def test_a_workbook_is_named(saved, read, cause):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as workbook:
        workbook.writestr("[Content_Types].xml", "<Types/>")
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(InputError, match=cause):
        read(saved("mine.xlsx", packed.getvalue()))
