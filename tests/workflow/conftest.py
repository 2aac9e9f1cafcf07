import shutil

import pytest
from filelock import FileLock

from tests.workflow.running import copy_project, shared_folder, snakemake


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One run of the whole DAG, which all workers share. Tests only read it."""
    folder = shared_folder(tmp_path_factory) / "my results"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "results/report.html").exists():
            folder.mkdir(exist_ok=True)
            snakemake(folder, "all")
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def project(tmp_path):
    return copy_project(tmp_path / "project")
