import io
import json
import os

from receivers import PASSWORD


def test_channels_are_added_tested_mended_and_removed(mornings, command, mail, monkeypatch, home):
    assert "no channel" in command("deliver", "--test", status=1).err
    assert "no channel for ada" in command("daily").err
    command("deliver", "add", mail.address.replace(PASSWORD, "wrong"))
    assert "refused the user" in command("deliver", "--test", status=1).out
    failed = command("daily", "--json", status=3)
    assert "refused the user" in json.loads(failed.out)[0]["problems"][0]
    assert "refused the user" in failed.err

    monkeypatch.setattr("sys.stdin", io.StringIO(f"{mail.address}\n"))
    command("deliver", "add", "--name", "Mail")
    assert "mail already has" in command("deliver", "add", mail.address, status=1).err
    assert command("deliver", "--test", "--json").json[0]["state"] == "sent"
    assert command("daily").out == "ada: digest of 2026-03-02, 1 message sent, 0 reports written.\n"
    assert [subject.split()[1] for subject in mail.subjects] == ["test", "papers"]
    listed = command("deliver", "--json")
    assert listed.json["channels"] == [
        {"name": "mail", "kind": "mail", "destination": "ada@example.org"}
    ]
    assert PASSWORD not in listed.out + command("deliver").out
    assert os.name == "nt" or (home / "papertide.db").stat().st_mode & 0o077 == 0

    assert PASSWORD not in command("deliver", "remove", mail.address, status=1).err
    command("deliver", "remove", "mail")
    assert command("deliver", "--json").json == {"channels": [], "deliveries": []}


def test_daily_needs_a_reader_a_time_and_a_zone(command):
    assert "papertide init" in command("daily", status=1).err
    assert "no time of day" in command("daily", "--at", "25:00", status=1).err
    assert "Europe/Berlin?" in command("daily", "--zone", "berlin", status=1).err
