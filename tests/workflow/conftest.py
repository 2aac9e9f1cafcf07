import shutil

import pytest

from tests.workflow.running import built_once, copy_project, snakemake


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One run of the whole DAG, which all workers share. Tests only read it."""
    return built_once(tmp_path_factory, "my results", lambda folder: snakemake(folder, "all"))


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def project(tmp_path):
    return copy_project(tmp_path / "project")
