import pytest
from hypothesis import settings

import druide  # noqa: F401  (turns onnxruntime's telemetry off before any test imports it)
from tests.needs import shared_data
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    return shared_data()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server with default settings, shared by every test. Delete what you add to it."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
