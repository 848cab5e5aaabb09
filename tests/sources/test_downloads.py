import os

import pytest

from papertide.core.config import SETTINGS_FILE, describe, load_settings, save_setting
from papertide.core.errors import InputError
from papertide.sources.downloads import DownloadCache


def test_what_was_used_longest_ago_makes_room(tmp_path):
    cache = DownloadCache(tmp_path, 3500)
    for key in "abc":
        cache.put(key, key.encode() * 1000)
    for path in tmp_path.iterdir():
        os.utime(path, (path.read_bytes()[-1],) * 2)
    cache.get("a")
    cache.put("d", b"d" * 1000)
    cache.put("e", b"e" * 4000)
    assert [key for key in "abcde" if cache.get(key)] == ["a", "c", "d"]


def test_a_damaged_file_is_downloaded_again(tmp_path):
    cache = DownloadCache(tmp_path, 1000)
    cache.put("../tides", b"first")
    [path] = tmp_path.iterdir()
    assert "tides" not in path.name
    path.write_bytes(path.read_bytes()[:-1])
    assert cache.fetch("../tides", lambda: b"second") == cache.get("../tides") == b"second"


def test_a_cache_that_cannot_be_written_loses_no_download(saved):
    assert DownloadCache(saved("a-file", ""), 1000).fetch("a", lambda: b"tides") == b"tides"


@pytest.mark.parametrize(("megabytes", "kept"), [("0", None), ("1", b"tides")])
def test_the_budget_is_a_setting(home, megabytes, kept):
    settings = load_settings(home, {"PAPERTIDE_SOURCES_CACHE_MEGABYTES": megabytes})
    DownloadCache.in_home(home, settings).put("a", b"tides")
    assert DownloadCache.in_home(home, settings).get("a") == kept


def test_a_secret_setting_is_saved_privately_and_never_shown(home):
    save_setting(home, "sources.openreview_password", "hunter2")
    settings = load_settings(home, {"PAPERTIDE_SOURCES_SEMANTIC_SCHOLAR_KEY": "hunter22"})
    assert settings.sources.openreview_password.get_secret_value() == "hunter2"
    assert settings.sources.semantic_scholar_key.get_secret_value() == "hunter22"
    assert "hunter" not in repr(list(describe(settings))) + settings.model_dump_json()
    assert os.name == "nt" or (home / SETTINGS_FILE).stat().st_mode & 0o077 == 0
    (home / SETTINGS_FILE).write_text("[sources]\nopenreview_password = 271828")
    with pytest.raises(InputError, match="openreview_password") as failure:
        load_settings(home, {})
    assert "271828" not in str(failure.value)
