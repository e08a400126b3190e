import pytest
from driving import CLCHECK, LAYER, Clcheck, pinned_driver


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    return pinned_driver(tmp_path_factory.mktemp("vendors"))


@pytest.fixture
def clcheck(tmp_path, driver):
    for built in (CLCHECK, LAYER):
        assert built.exists(), f"{built} is not built; run scripts/test"
    command = Clcheck(tmp_path, driver)
    yield command
    for process in command.started:
        process.kill()
        process.wait()
