import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes a file whose path has what people's paths have."""

    def save(name, content):
        path = tmp_path / "Mes données [1] 100% #a" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
