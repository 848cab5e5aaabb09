import datetime as dt
import json

import pytest
from loopback import Reply
from model_server import CHAT, completion
from publishers import Publishers
from receivers import PASSWORD

from papertide.app.maintenance import schedule
from papertide.app.maintenance.doctor import examine
from papertide.core.config import save_setting
from papertide.core.progress import SILENT

AREAS = {"settings", "store", "embedder", "language model", "sources", "channels", "schedule"}


@pytest.fixture
def faults(home, machine):
    def faults(mornings):
        findings = list(examine(home, lambda: mornings.now, SILENT))
        assert {each.area for each in findings} == AREAS
        assert all(each.remedy for each in findings if each.state != "ok")
        assert PASSWORD not in repr(findings)
        return [(each.area, each.text) for each in findings if each.state == "fault"]

    return faults


def test_each_fault_is_found_and_nothing_is_sent(faults, mornings, online, mail, machine, home):
    mornings.add(mail.address)
    schedule.install(schedule.plan(home, mornings.now, "7:17"), "cron")
    mornings.run()
    assert faults(mornings) == []
    mornings.now += dt.timedelta(days=3)
    assert faults(mornings) == [
        ("schedule", "The last run for ada, on 2026-03-02, is too long ago.")
    ]

    mail.refusal = "552 Mailbox full"
    mornings.run(1)
    mail.refusal = ""
    online.on("/oai", Reply(status=403))
    machine.state("crontab").unlink()
    found = faults(mornings)
    assert [area for area, _ in found] == ["sources", "channels", "schedule"]
    for (_, text), cause in zip(found, ["403", "Mailbox full", "not active"], strict=True):
        assert cause in text
    assert len(mail.messages) == 1


def test_models_that_do_not_answer_are_faults(faults, mornings, online, home, monkeypatch):
    monkeypatch.delenv("PAPERTIDE_EMBEDDER_ENABLED")
    for section in ("llm", "embedder"):
        for key, value in {"model": "tiny", "url": f"{online.url}/v1", "key": PASSWORD}.items():
            save_setting(home, f"{section}.{key}", value)
    online.on("/v1/*", Reply(status=401))
    assert [area for area, _ in faults(mornings)] == ["embedder", "language model"]


def test_status_and_the_doctor_share_what_use_has_shown(
    faults, open_mornings, online, mail, home, monkeypatch
):
    def status(**options):
        findings = mornings.delivery.health("ada", **options)
        return [(each.area, each.text) for each in findings if each.state == "fault"]

    monkeypatch.delenv("PAPERTIDE_EMBEDDER_ENABLED")
    for section in ("llm", "embedder"):
        for key, value in {"model": "tiny", "url": f"{online.url}/v1"}.items():
            save_setting(home, f"{section}.{key}", value)
    online.on("/*", Reply(status=401))
    mornings = open_mornings()
    mornings.add(mail.address)
    mail.refusal = "552 Mailbox full"
    mornings.reader.digest()
    mornings.delivery.test("ada")
    assert [area for area, _ in status()] == ["embedder", "language model", "sources", "channels"]
    assert status() == faults(mornings)

    mail.refusal = ""
    mornings.delivery.test("ada")
    Publishers(online).now = mornings.now + dt.timedelta(days=1)
    online.on(CHAT, completion("ready"))
    mornings.reader.digest()
    assert [area for area, _ in status()] == ["embedder", "language model"]
    assert [area for area, _ in status(check=True)] == ["embedder"]


def test_the_doctor_needs_no_working_settings_or_store(words_alone, command, home, monkeypatch):
    def fault():
        findings = json.loads(command("doctor", "--json", status=1).out)
        [found] = [each for each in findings if each["state"] == "fault"]
        return found

    monkeypatch.setenv("PAPERTIDE_DIGEST_SISE", "3")
    said = command("doctor").out
    assert "did you mean PAPERTIDE_DIGEST_SIZE?" in said
    assert said.endswith("No fault found.\n")
    (home / "papertide.db").write_bytes(b"Not a store" * 100)
    assert "papertide restore --replace" in fault()["remedy"]
    (home / "config.toml").write_text("[digest]\nsize = 'many'")
    assert "digest.size" in fault()["text"]


def test_disk_use_is_told_by_part(mornings, home):
    (home / "cache/downloads").mkdir(parents=True)
    (home / "cache/downloads/paper").write_bytes(b"x" * 1_000)
    sizes = mornings.library.upkeep.disk()
    assert sizes["cache/downloads"] == 1_000
    assert sizes["store"] >= (home / "papertide.db").stat().st_size
