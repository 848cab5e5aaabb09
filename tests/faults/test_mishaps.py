"""A sample of the trials that scripts/measure/faults.py runs at many points."""

import random
import signal

import pytest

pytest.importorskip("resource", reason="the mishaps are POSIX signals and limits")

from mishaps import process, trials
from mishaps.stage import Stage


@pytest.fixture(scope="module")
def sqlite(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage"), "sqlite") as stage:
        yield stage


@pytest.fixture(scope="module")
def postgresql(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage"), "postgresql") as stage:
        yield stage


@pytest.mark.parametrize(
    ("kind", "job", "mishap", "share", "status"),
    [
        ("sqlite", "import", process.tear_write, 0.5, "SIGXFSZ"),
        ("sqlite", "migration", process.kill, 0.5, "SIGKILL"),
        ("sqlite", "daily", process.fill_disk, 0.75, 1),
        ("sqlite", "feedback", process.fill_disk, 0.8, 0),
        ("postgresql", "migration", process.kill, 0.5, "SIGKILL"),
    ],
)
def test_a_mishap_costs_only_its_own_run(request, kind, job, mishap, share, status):
    ended = trials.strike(request.getfixturevalue(kind), job, mishap, share)
    assert ended.status == (-signal.Signals[status] if isinstance(status, str) else status)


def test_a_download_that_lost_its_end_is_not_kept(sqlite):
    ended = trials.cut_download(sqlite, "graph ingest", random.Random(0), announced=False)
    assert "cut short" in ended.err


def test_first_runs_at_once_migrate_once(sqlite):
    trials.migrate_at_once(sqlite, 3)


def test_a_damaged_model_file_is_downloaded_again(sqlite, model):
    ended = trials.damage_model(sqlite, trials.MODEL_FILES[1], trials.cut_short, random.Random(0))
    assert "again" in ended.err
