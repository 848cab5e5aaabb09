"""Backups, and the export and deletion of a reader: all that must reach every table."""

import datetime as dt
import json
import sqlite3
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest
import sqlalchemy as sa
from receivers import PASSWORD
from stores import SERVER_URL, postgres_database
from world import papers_of

from papertide import Library
from papertide.core.config import load_settings
from papertide.store.database import Database

MADE_UP = {
    **{str: "é", int: 1, float: 0.5, bool: True, bytes: b"\0\xff", dict: {"a": [None]}},
    **{dt.date: dt.date(2026, 3, 2), dt.datetime: dt.datetime(2026, 3, 2, 7, 17)},
}


def tables(connection):
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name != "editions")  # Each copy has its own.
    return found.sorted_tables


def contents(location):
    with closing(Database(location)) as database, database.reading() as connection:
        return {
            table.name: [dict(row) for row in connection.execute(sa.select(table)).mappings()]
            for table in tables(connection)
        }


def unordered(rows):
    return {name: sorted(repr(sorted(row.items())) for row in rows[name]) for name in rows}


@pytest.fixture
def lived_in(store_url, mornings, mail, fill):
    """A home in use. A table that this leaves empty gets a made-up row, so that none is."""
    mornings.add(mail.address)
    mornings.run()
    mornings.reader.feedback("1, not 3")
    mornings.run()
    fill(mornings.library.graph)

    def value(column):
        for key in column.foreign_keys:
            return connection.scalar(sa.select(key.column).order_by(key.column).limit(1))
        return MADE_UP[dict if isinstance(column.type, sa.JSON) else column.type.python_type]

    with closing(Database(store_url)) as database, database.writing() as connection:
        for table in tables(connection):
            if not connection.execute(sa.select(table)).first():
                connection.execute(sa.insert(table), {each.name: value(each) for each in table.c})
    return mornings


def test_a_backup_brings_every_table_to_either_kind_of_store(
    lived_in, store_url, command, monkeypatch, tmp_path
):
    command("config", "set", "digest.size", "7")
    before = contents(store_url)
    assert all(before.values())
    made = command("backup", tmp_path / "my.zip", "--json").json
    assert (made["readers"], made["papers"]) == (["ada"], len(before["papers"]))
    for number, place in enumerate([nullcontext(""), *[postgres_database()] * bool(SERVER_URL)]):
        with place as url:
            monkeypatch.setenv("PAPERTIDE_HOME", str(home := tmp_path / f"new {number}"))
            monkeypatch.setenv("PAPERTIDE_STORE_URL", url)
            assert command("restore", tmp_path / "my.zip", "--json").json == made
            assert unordered(contents(url or home / "papertide.db")) == unordered(before)
            assert load_settings(home).digest.size == 7
            with Library(clock=lambda: lived_in.now) as library:  # New rows get new ids.
                assert library.reader().feedback("2").selected
                library.start("auction design", name="bo")
                assert library.delivery.daily("ada")[0].sent == 0


def test_a_backup_beside_writers_is_of_one_moment(store_url, mornings, tmp_path):
    done, begun = threading.Event(), threading.Barrier(3)

    def write(name):
        """Two tables in each transaction, which must so agree."""
        with closing(Database(store_url)) as database:
            for number in range(10_000):
                with database.writing() as connection:
                    row = {"id": f"{name}{number}", "paper": papers_of(0)[0].id}
                    for statement in (
                        "INSERT INTO paper_aliases VALUES (:id, :paper)",
                        "INSERT INTO cursors VALUES (:id, '2026-03-02', '2026-03-02 00:00:00')",
                    ):
                        connection.execute(sa.text(statement), row)
                if not number:
                    begun.wait(60)
                if done.wait(0.002):
                    return

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, name) for name in ("#a", "#b")]
        try:
            begun.wait(60)
            made = mornings.library.upkeep.backup()
        finally:
            done.set()
    assert [each.result() for each in writers] == [None, None]
    with zipfile.ZipFile(made.path) as archive:
        archive.extract("papertide.db", tmp_path)
    rows = contents(tmp_path / "papertide.db")
    aliases = {row["alias"] for row in rows["paper_aliases"] if row["alias"].startswith("#")}
    assert {"#a0", "#b0"} <= aliases == {row["subscription"] for row in rows["cursors"]}


def test_nothing_is_overwritten_unasked(store_url, mornings, command, tmp_path):
    file = tmp_path / "my.zip"
    command("backup", file)
    assert "--force" in command("backup", file, status=1).err
    mornings.library.start("auction design", name="bo")
    assert "holds 2 readers" in command("restore", file, status=1).err
    assert mornings.library.readers() == ["ada", "bo"]
    previous = command("restore", file, "--replace", "--json").json["previous"]
    assert mornings.library.readers() == ["ada"]
    with zipfile.ZipFile(previous) as archive:
        archive.extract("papertide.db", tmp_path)
    assert [row["name"] for row in contents(tmp_path / "papertide.db")["readers"]] == ["ada", "bo"]


def test_bad_backups_change_nothing_and_a_good_one_mends_a_store(
    words_alone, command, home, tmp_path
):
    command("init", "--about", "surface codes")
    good, bad, store = tmp_path / "good.zip", tmp_path / "bad.zip", home / "papertide.db"
    command("backup", f"{tmp_path}/new/")
    next(tmp_path.glob("new/papertide-*.zip")).rename(good)
    healthy = store.read_bytes()
    with closing(sqlite3.connect(newer := tmp_path / "newer.db")) as connection, connection:
        connection.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")

    def refusal():
        return command("restore", bad, "--replace", status=1).err

    assert "bad.zip" in refusal()
    bad.write_bytes(good.read_bytes()[:-50])
    assert "no backup" in refusal()
    for name, data, cause in [
        ("../papertide.db", healthy, "no backup"),
        ("papertide.db", b"", "no backup"),
        ("papertide.db", healthy[: len(healthy) // 2], "malformed"),
        ("papertide.db", newer.read_bytes(), "newer release"),
    ]:
        with zipfile.ZipFile(bad, "w") as archive:
            archive.writestr(name, data)
        assert cause in refusal()
    assert store.read_bytes() == healthy

    store.write_bytes(b"Not a store" * 100)
    assert "cannot be used" in command("restore", good, status=1).err
    command("restore", good, "--replace")
    assert command("readers", "--json").json == ["default"]
    assert [each.read_bytes()[:3] for each in home.glob("backups/*/papertide.db")] == [b"Not"]


def test_a_reader_is_exported_and_deleted_alone(lived_in, store_url, command, tmp_path):
    lived_in.library.start("auction design", name="bo").digest()
    before = contents(store_url)
    own = {
        name: [row for row in rows if 1 in (row.get("reader_id"), row.get("recipient_id"))]
        for name, rows in before.items()
    }
    own["readers"] = [row for row in before["readers"] if row["id"] == 1]
    assert {"events", "channels", "deliveries", "marks", "web_secrets"} < set(filter(own.get, own))

    command("readers", "export", "Ada", tmp_path / "ada.json")
    text = (tmp_path / "ada.json").read_text(encoding="utf-8")
    counts = {name: len(rows) for name, rows in json.loads(text)["tables"].items()}
    assert counts == {name: len(own[name]) for name in own if own[name] and "secret" not in name}
    assert "1, not 3" in text
    assert PASSWORD not in text
    assert before["link_secrets"][0]["secret"] not in text

    assert "--yes" in command("readers", "delete", "ada", status=1).err
    command("readers", "delete", "ada", "--yes")
    others = {name: [row for row in before[name] if row not in own[name]] for name in before}
    assert unordered(contents(store_url)) == unordered(others)
