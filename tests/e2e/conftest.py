import os

import pytest
from driving import CLCHECK, LAYER, Clcheck, pinned_driver


def pytest_configure(config):
    config.addinivalue_line("markers", "cold: the driver compiles every kernel anew, as it does for users")


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    # Each of pytest-xdist's processes has a folder of its own within the session's.
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    return pinned_driver(tmp_path_factory.mktemp("vendors"), shared / "kernel-cache")


@pytest.fixture
def clcheck(request, tmp_path, driver):
    for built in (CLCHECK, LAYER):
        assert built.exists(), f"{built} is not built; run scripts/test"
    is_cold = request.node.get_closest_marker("cold") is not None
    command = Clcheck(tmp_path, {**driver, "CLCHECK_TEST_CACHE": None} if is_cold else driver)
    yield command
    for process in command.started:
        process.kill()
        process.wait()
