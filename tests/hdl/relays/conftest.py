import pytest

from igroteka.hdl.load import load


@pytest.fixture
def circuit(tmp_path):
    """Makes a machine from the text of its file."""

    def make(text):
        (tmp_path / "x.relay").write_bytes(text.encode())
        return load(str(tmp_path / "x.relay"))

    return make
