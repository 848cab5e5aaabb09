import json

import pytest
from world import date, on

from papertide import InputError, Library, Paper


@pytest.fixture
def shared(store_url, mornings, ada, bo, tmp_path):
    """Each has agreed to all, sent the other a paper and listed one. Ada has set the channel."""
    papers = [one.id for one in on("glaciers", 0)[:4]]
    for reader in (ada, bo):
        reader.lab.consent(reachable=True, picks=True)
    ada.lab.send(papers[0], "bo", "Ada sends")
    bo.lab.send(papers[1], "ada", "Bo sends")
    ada.lab.add(papers[2], "Ada lists")
    bo.lab.add(papers[3], "Bo lists")
    ada.lab.set_channel(f"notes:{tmp_path / 'lab'}")
    return papers


def exported(library, name):
    return json.loads(library.upkeep.export_reader(name))["tables"]


def test_export_and_deletion(shared, mornings, bo):
    library = mornings.library
    mornings.run()
    tables = exported(library, "ada")
    assert [row["note"] for row in tables["shares"]] == ["Ada sends", "Bo sends", "Ada lists"]
    assert (len(tables["consents"]), len(tables["share_states"])) == (2, 1)

    library.upkeep.delete_reader("ada")
    assert "Ada " not in library.upkeep.export_reader("bo").replace("Ada Quill", "")
    assert exported(library, "bo")["share_states"] == []
    seen = library.start("glacier melt", name="ada").lab.overview()
    assert (seen.consents, seen.received, seen.sent, seen.channel) == ((), (), (), None)
    assert [one.note for one in seen.club] == ["Bo lists"]


def test_a_restore_brings_back_all_but_a_withdrawn_consent(shared, mornings, ada, bo, command):
    before = ada.lab.overview()
    backup = mornings.library.upkeep.backup().path
    bo.lab.consent(picks=False)
    ada.lab.remove(shared[2])
    assert "What bo withdrew" in command("restore", backup, "--replace").err
    with Library(clock=lambda: mornings.now) as library:
        assert library.reader("ada").lab.overview() == before
        assert library.reader("bo").lab.overview().consents == ("reachable",)
        assert library.reader("bo").lab.send(shared[2], "ada")[0].startswith("Sent")


def test_shared_papers_are_not_pruned(shared, mornings, ada, bo, monkeypatch):
    mornings.begin(80)
    for reader in (ada, bo):
        reader.digest(date(80))
    monkeypatch.setenv("PAPERTIDE_KEEP_DAYS", "30")
    with Library(clock=lambda: mornings.now) as library:
        assert library.upkeep.prune()
        stored = [one.id for one in on("glaciers", 0) if library.graph.get(Paper, one.id)]
        assert stored == shared
        library.graph.insert(unlisted := Paper("2001.00099", "Tides"))
        library.reader("ada").lab.add(unlisted.id)
        with pytest.raises(InputError, match="was shared"):
            library.graph.delete(unlisted)
