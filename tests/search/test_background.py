import time
from threading import Event

import pytest
from search.samples import DOCTORS, PAPERS, ids
from world import write_listing

from papertide import Library
from papertide.app import background
from papertide.core.config import EmbedderSettings
from papertide.frontends.web import background as in_the_web_app
from papertide.graph.search import vectors


@pytest.fixture
def daily(model, command, tmp_path, monkeypatch):
    """Runs it for a reader whose digest embeds nothing, and says how many papers are embedded."""
    command("import", write_listing(tmp_path / "papers.jsonl", PAPERS))
    command("init", "--about", "coastal tides")
    command("digest")
    monkeypatch.delenv("PAPERTIDE_EMBEDDER_ENABLED")

    def run():
        command("daily")
        return command("index", "--json").json["embedded"]

    return run


def test_each_daily_run_embeds_some_more_from_the_newest_on(daily, monkeypatch):
    monkeypatch.setattr(background, "AFTER_A_RUN", 2)
    monkeypatch.setattr(vectors, "FEW", 0)
    assert daily() == 2
    with Library() as library:
        assert ids(library.search("chatbot for medical doctors")) == [DOCTORS.id]
    assert [daily(), daily()] == [4, 5]


def test_a_setting_turns_it_off(daily, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_BACKGROUND", "false")
    assert daily() == 0


def test_a_daily_run_succeeds_although_the_index_cannot_be_written(daily, command, home):
    (home / "cache/search.db").mkdir(parents=True)
    assert "not prepared for search" in command("daily").err


@pytest.mark.parametrize(
    ("settings", "is_wanted"),
    [({"preset": "ollama"}, True), ({"preset": "openai"}, False), ({"enabled": False}, False)],
)
def test_no_service_is_paid_unasked(settings, is_wanted):
    assert background.is_wanted(EmbedderSettings(**settings)) == is_wanted


def test_the_web_app_embeds_once_other_work_is_done(with_model, monkeypatch):
    monkeypatch.setattr(in_the_web_app, "_REST", 0.01)
    monkeypatch.setattr(in_the_web_app, "_AT_A_TIME", 2)
    asked, idle = Event(), Event()
    with in_the_web_app.embedding_meanwhile(with_model, lambda: asked.set() or not idle.is_set()):
        asked.wait()
        assert with_model.search("bridges", quick=True) == []
        idle.set()
        for _ in range(1_200):
            if with_model.index().embedded == len(PAPERS):
                break
            time.sleep(0.05)
    assert with_model.index().embedded == len(PAPERS)
