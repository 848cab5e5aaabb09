"""What a store of format 0009 holds is mended when it is opened."""

import datetime as dt

import sqlalchemy as sa
from graph.samples import TIDES

from papertide import Library
from papertide.graph import Citation, Submission, TableCitation, Version

INGESTED = dt.datetime(2026, 3, 10, 12, 0, 1, 500)
ROWS = {
    "papers": [
        {"id": "2303.00001", "title": TIDES, "date": dt.date(2023, 3, 31), "source": "library"}
    ],
    "submissions": [{"id": "F1", "title": TIDES}],
    "versions": [
        {"id": "v3", "paper_id": "2303.00001", "number": 3, "format": "latex", "time": INGESTED}
    ],
    "citations": [
        {"id": f"c{place}", "version_id": "v3", "position": place, "key": key, "text": text}
        for place, (key, text) in enumerate([("style", "."), ("ebb", "Ebb."), ("CVPR", ".")])
    ],
    "tables": [{"id": "t0", "version_id": "v3", "cites": '["ebb","lost"]'}],
}
LISTS = "byline affiliations warnings authors headings paragraphs cells images keywords"


def empty(column):
    if isinstance(column.type, sa.JSON):
        return []
    return "[]" if column.name in LISTS.split() else column.type.python_type()


def test_edges_times_and_links_are_mended_and_no_row_goes(older_store):
    with older_store("0009") as connection:
        for name, rows in ROWS.items():
            table = sa.Table(name, sa.MetaData(), autoload_with=connection)
            blank = {column.name: empty(column) for column in table.c if not column.nullable}
            connection.execute(table.insert(), [blank | row for row in rows])
    with Library() as library:
        graph = library.graph
        assert [row.key for row in graph.find(Citation)] == ["style", "ebb", "CVPR"]
        assert list(graph.find(TableCitation)) == [TableCitation("t0", "c1")]
        [version] = graph.find(Version)
        assert (version.time.date(), version.estimated) == (dt.date(2023, 3, 31), True)
        assert graph.get(Submission, "F1").paper_id == "2303.00001"
