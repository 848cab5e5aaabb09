import time

import pytest
from loopback import Loopback

from papertide.core.http.client import Http


@pytest.fixture
def server():
    with Loopback() as server:
        yield server


@pytest.fixture
def http(server):
    with Http(server.settings()) as http:
        yield http


@pytest.fixture
def waits(monkeypatch):
    """The waits that were asked for, in seconds. None is really made."""
    asked = []
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and asked.append(seconds))
    return asked


@pytest.fixture
def wire(real_data):
    return real_data / "streams" / "wire"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
