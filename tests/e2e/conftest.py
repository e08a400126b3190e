import os
from pathlib import Path

import pytest
from driving import CLCHECK, LAYER, Clcheck


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    """The variables that pin the device: PoCL where it is installed, unless the caller has chosen a driver."""
    pocl = Path("/etc/OpenCL/vendors/pocl.icd")
    if not pocl.exists() or "OCL_ICD_VENDORS" in os.environ or "OCL_ICD_FILENAMES" in os.environ:
        return {}
    vendors = tmp_path_factory.mktemp("vendors")
    (vendors / pocl.name).write_text(pocl.read_text())
    return {"OCL_ICD_VENDORS": f"{vendors}/"}


@pytest.fixture
def clcheck(tmp_path, driver):
    for built in (CLCHECK, LAYER):
        assert built.exists(), f"{built} is not built; run scripts/test"
    command = Clcheck(tmp_path, driver)
    yield command
    for process in command.started:
        process.kill()
        process.wait()
