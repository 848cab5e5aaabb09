import os
from pathlib import Path

import pytest
from hypothesis import settings
from stores import store_url as store_url

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def real_data():
    """Other people's data, kept beside the checkout and never copied into it."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data is not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home, offline unless a test points the sources at its own server."""
    for name in [name for name in os.environ if name.startswith("PAPERTIDE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PAPERTIDE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PAPERTIDE_OFFLINE", "1")
    return tmp_path / "home"
