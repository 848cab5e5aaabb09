import datetime as dt
import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from papertide.app.maintenance import schedule
from papertide.app.typed_times import read_time, read_zone
from papertide.core.errors import InputError, PapertideError

pytestmark = pytest.mark.usefixtures("machine")

NOW = dt.datetime(2026, 3, 2, 12, tzinfo=dt.UTC)
PROGRAMS = {
    "systemd": "systemctl",
    "cron": "crontab",
    "launchd": "launchctl",
    "windows": "schtasks",
}
ODD = 'it\'s 100% $HOME & "co" é'


@pytest.fixture
def job(tmp_path):
    return schedule.plan(tmp_path / ODD, NOW, "6:45", "asia/kolkata")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_job_is_installed_shown_and_removed(machine, job, name):
    state = machine.state(PROGRAMS[name])
    schedule.install(job, name)
    done = schedule.install(job, name)
    assert done.words == f"daily at 06:45 (Asia/Kolkata) for every reader, by {name}"
    assert (schedule.installed(job.home), done.problem) == ([done], "")
    assert schedule.remove(job.home) == [done]
    assert schedule.installed(job.home) == []
    assert not state.exists() or state.read_bytes() == b""
    assert not any(each.is_file() for each in machine.user.rglob("*"))

    schedule.install(job, name)
    state.unlink()
    assert "not active" in schedule.installed(job.home)[0].problem


def test_systemd_gets_the_zone_and_catches_up(machine, job):
    schedule.install(job, "systemd")
    timer = machine.state("systemctl").read_text().splitlines()
    assert {"OnCalendar=*-*-* 06:45:00 Asia/Kolkata", "Persistent=true"} <= set(timer)
    [service] = machine.user.rglob("*.service")
    assert """it's 100%% $$HOME & \\"co\\" é" --at 06:45""" in service.read_text(encoding="utf-8")


def test_launchd_gets_the_command_every_hour_and_at_login(machine, job):
    schedule.install(job, "launchd")
    agent = plistlib.loads(machine.state("launchctl").read_bytes())
    assert agent["ProgramArguments"][-6:] == [
        *("--home", str(job.home), "--at", "06:45", "--zone", "Asia/Kolkata")
    ]
    due = dt.datetime(2026, 3, 2, 1, 15, tzinfo=dt.UTC).astimezone()
    assert (agent["StartCalendarInterval"], agent["RunAtLoad"]) == ({"Minute": due.minute}, True)


def test_windows_gets_a_task_that_starts_when_it_can(machine, job):
    schedule.install(job, "windows")
    task = ElementTree.fromstring(machine.state("schtasks").read_bytes())
    assert task.findtext(".//{*}StartBoundary") == "2026-03-02T06:45:00+05:30"
    assert task.findtext(".//{*}StartWhenAvailable") == "true"
    assert """it's 100% $HOME & \\"co\\" é" --at 06:45""" in task.findtext(".//{*}Arguments")


def test_the_line_in_the_crontab_delivers(machine, open_mornings, command, monkeypatch, tmp_path):
    monkeypatch.setenv("PAPERTIDE_HOME", str(tmp_path / ODD))
    open_mornings().add(f"feed:{tmp_path / 'feed.xml'}")
    theirs = b"MAILTO=''\n5 4 * * * echo caf\xe9\n"
    machine.state("crontab").write_bytes(theirs)
    installed = command("schedule", "install", "--scheduler", "cron", "--reader", "ADA")
    assert installed.out == "Runs daily at 07:17 (local time) for ada, by cron.\n"
    assert "will not see PAPERTIDE_OFFLINE" in installed.err

    line = machine.state("crontab").read_bytes().removeprefix(theirs).split(b" ", 5)[5]
    assert not re.search(rb"(?<!\\)%", line)
    monkeypatch.setenv("PAPERTIDE_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("PAPERTIDE_OFFLINE", "1")
    subprocess.run([b"/bin/sh", b"-c", line], check=True)
    assert "1 message sent" in (tmp_path / ODD / "daily.log").read_text()

    monkeypatch.setenv("PAPERTIDE_HOME", str(tmp_path / ODD))
    assert command("schedule", "--json").json[0]["reader"] == "ada"
    command("readers", "delete", "ada", "--yes")
    assert machine.state("crontab").read_bytes() == theirs


def test_a_job_keeps_the_proxy_and_shows_its_password_nowhere(
    machine, open_mornings, command, monkeypatch, home
):
    open_mornings()
    kept = {"https_proxy": "http://ada:hunter2@127.0.0.1:1", "HF_ENDPOINT": "http://127.0.0.1:1"}
    monkeypatch.setattr(os, "environ", dict(os.environ) | kept | {"SSL_CERT_DIR": "certs"})
    said = command("schedule", "install", "--scheduler", "cron").err
    assert "https_proxy" in said
    assert "hunter2" not in said + machine.state("crontab").read_text()
    [file] = home.glob("schedule/*.json")
    assert file.stat().st_mode & 0o077 == 0

    for name in (*kept, "SSL_CERT_DIR", "HTTPS_PROXY"):
        os.environ.pop(name, None)
    command("daily", "--home", home, "--at", "0:00")
    assert kept.items() <= os.environ.items()
    assert os.environ["SSL_CERT_DIR"] == str(Path("certs").absolute())


@pytest.mark.parametrize("folder", ["Documents", "Desktop", "Downloads"])
def test_launchd_is_warned_of_where_it_cannot_read(machine, job, folder):
    job = job.replace(environment={})
    python = machine.user / folder / "papertide/.venv/bin/python"
    python.parent.mkdir(parents=True)
    python.symlink_to(sys.executable)
    [note] = schedule.notes_on(job.replace(python=str(python)), "launchd")
    assert f"{folder}, which holds the Python." in note
    assert "holds the home" in schedule.notes_on(job.replace(home=python.parent), "launchd")[0]
    assert schedule.notes_on(job, "launchd") == []
    assert schedule.notes_on(job.replace(python=str(python)), "cron") == []


def test_a_crontab_that_cannot_be_read_is_not_overwritten(machine, job):
    machine.script("crontab", '[ "$1" = - ] && exec cat >"$state"; echo Not allowed >&2; exit 1')
    with pytest.raises(PapertideError, match="crontab failed: Not allowed"):
        schedule.install(job, "cron")
    assert not machine.state("crontab").exists()
    assert schedule.installed(job.home) == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is one scheduler")
def test_cron_takes_over_where_systemd_does_not_run(machine, job):
    assert schedule.install(job).scheduler == "systemd"
    machine.script("systemctl", "exit 1")
    assert schedule.install(job).scheduler == "cron"
    assert list(machine.user.rglob("*.timer")) == []


def test_a_copy_of_a_home_leaves_the_original_scheduled(job, tmp_path):
    schedule.install(job, "cron")
    copy = shutil.copytree(job.home, tmp_path / "copy")
    assert "not this one" in schedule.installed(copy)[0].problem
    schedule.remove(copy)
    assert schedule.installed(job.home)[0].problem == ""


def test_a_moved_home_removes_its_job_though_that_has_made_the_old_folder_again(
    machine, job, tmp_path
):
    schedule.install(job, "cron")
    moved = job.home.rename(tmp_path / "moved")
    job.home.mkdir()
    schedule.remove(moved)
    assert machine.state(PROGRAMS["cron"]).read_bytes() == b""


def test_a_dry_run_installs_nothing(command, machine):
    assert (
        "OnCalendar=*-*-* 19:00:00"
        in command("schedule", "install", "--at", "7pm", "--scheduler", "systemd", "--dry-run").out
    )
    assert "Nothing" in command("schedule").out
    assert not machine.user.exists()
    assert "one of systemd" in command("schedule", "install", "--scheduler", "at", status=1).err


@pytest.mark.parametrize(
    ("zone", "usual", "note"),
    [
        ("Europe/Berlin", "07:17", "06:00 (Europe/Berlin)."),
        ("America/Los_Angeles", "07:17", "21:00 (America/Los_Angeles) on the evening before."),
        (
            "Asia/Kolkata",
            "10:47",
            "10:30 (Asia/Kolkata). A run at 06:45 gets that of the day before.",
        ),
        ("Australia/Sydney", "16:17", "16:00 (Australia/Sydney). A run at 06:45 gets"),
    ],
)
def test_the_usual_time_is_after_arxivs_list_all_year(tmp_path, zone, usual, note):
    assert schedule.usual_time(NOW, zone) == usual
    assert note in schedule.note_on_arxiv(schedule.plan(tmp_path, NOW, "6:45", zone))


def test_only_readers_of_arxiv_wait_for_it(command, words_alone):
    install = (
        "schedule",
        "install",
        "--zone",
        "Asia/Shanghai",
        "--scheduler",
        "systemd",
        "--dry-run",
    )
    command("init", "--about", "cell biology", "--category", "biorxiv")
    assert "07:17" in command(*install).out
    command("profile", "add", "category", "q-bio.CB")
    said = command(*install)
    assert ("13:17" in said.out, "arXiv's list" in said.err) == (True, True)


def test_times_and_zones_as_people_type_them():
    for typed in ("18:05", " 6:05 PM", "6.05p.m.", "18h05", "1805", "18:05:00"):
        assert read_time(typed) == dt.time(18, 5)
    assert (read_time("12am"), read_time("12pm")) == (dt.time(0), dt.time(12))
    for typed in ("", "24:00", "7:60", "13pm", "soon"):
        with pytest.raises(InputError, match="no time of day"):
            read_time(typed)
    assert read_zone("america/new york").key == "America/New_York"
    with pytest.raises(InputError, match="no time zone"):
        read_zone("../etc")
