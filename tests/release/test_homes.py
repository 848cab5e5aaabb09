import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from release.homes import HOMES, opened, seen, unpack
from world import date, write_days

from papertide.store.database import FORMATS


@pytest.fixture(params=sorted(HOMES.iterdir()), ids=lambda path: path.name)
def kept(request):
    return request.param


def missing(old, new, place=""):
    """Where the new value lacks something of the old. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [m for key in old for m in missing(old[key], new.get(key), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [m for n, each in enumerate(old) for m in missing(each, new[n], f"{place}/{n}")]
    return [] if old == new else [f"{place}: {old!r} became {new!r}"]


def rows(home):
    with closing(sqlite3.connect(home / "papertide.db")) as store:
        tables = store.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        tables.remove(("arrivals",))  # A queue, to which a migration may add.
        return {t: store.execute(f'SELECT count(*) FROM "{t}"').fetchone()[0] for [t] in tables}


def check_whole_and_usable(kept, home, folder):
    expected = json.loads((kept / "seen.json").read_text(encoding="utf-8"))
    for item in expected.get("shelf", ()):
        # Formats up to 0008 showed the digest's date. All these picks were made on the last day.
        item["added"] = str(date(2))
    for counts in map(expected.get, ("graph", "what bo has")):
        # Formats up to 0009 kept the forum's two authors apart from those of its paper.
        if counts and kept.name <= "0009":
            counts["authors"] -= 2
    with opened(home) as library:
        assert missing(expected, seen(library, expected)) == []
        library.import_listings(write_days(folder / "days", [3]))
        reader = library.reader("Zoë")
        first = reader.digest(date(3)).entries[0].paper
        assert reader.feedback("1").selected == (first,)
        assert reader.report("2401.00001").basis == "latex"
        assert library.search("coastal tides")[0].paper.id == "2401.00001"


def test_this_format_has_its_home():
    assert (HOMES / FORMATS[-1]).is_dir(), "See tests/release/homes.py."


def test_a_released_home_opens_whole(kept, home, tmp_path):
    unpack(kept, home)
    before = rows(home)
    opened(home).close()
    assert missing(before, rows(home)) == []
    check_whole_and_usable(kept, home, tmp_path)


def test_its_backup_restores_into_either_store(kept, store_url, home, tmp_path, command):
    unpack(kept, tmp_path / "old")
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as backup:
        for name in ("papertide.db", "config.toml"):
            backup.write(tmp_path / "old" / name, name)
    command("restore", tmp_path / "backup.zip")
    check_whole_and_usable(kept, home, tmp_path)


def test_its_exported_profile_imports(kept, home, words_alone):
    expected = json.loads((kept / "seen.json").read_text(encoding="utf-8"))["profile"]
    with opened(home) as library:
        profile = library.import_profile(kept / "profile.json").profile().model_dump(mode="json")
    for part in ("muted", "must_read", "report", "directions"):
        assert missing(expected[part], profile[part]) == []
