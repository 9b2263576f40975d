import shutil
from pathlib import Path

import pytest

import periop


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A copy of the stored synthetic VitalDB release, with its four models."""
    return shutil.copytree(Path(__file__).parents[2] / "stored/format_1", tmp_path_factory.mktemp("trained") / "out")


@pytest.fixture(scope="session")
def exported(trained):
    def file_of(model):
        if not (file := trained.parent / f"{model}.periop").exists():
            periop.export_model("dpwm_vitaldb", model, file, trained)
        return file

    return file_of
