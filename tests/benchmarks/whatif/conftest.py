import pytest

import periop
from periop.benchmarks.training.run import train


@pytest.fixture(scope="session")
def release(out):
    return periop.load("dpwm_mimic", root=out)


@pytest.fixture(scope="session")
def external(out):
    return periop.load("dpwm_eicu", root=out)


@pytest.fixture(scope="session")
def trained(release, external, tmp_path_factory):
    """An output folder that holds a trained dpwm."""
    folder = tmp_path_factory.mktemp("whatif")
    train(release, "dpwm", "quick", "cpu", folder, external)
    return folder
