import os
import shutil

import pytest
from filelock import FileLock

from tests.workflow.running import shared_folder, snakemake


@pytest.fixture(scope="session")
def conda_prefix(tmp_path_factory):
    """Flags that let all tests share their environments. SNAKEMAKE_CONDA_PREFIX keeps them."""
    if not shutil.which("conda"):
        pytest.fail("This test needs conda on PATH, such as Miniforge's.", pytrace=False)
    shared = shared_folder(tmp_path_factory)
    flags = "--conda-prefix", os.environ.get("SNAKEMAKE_CONDA_PREFIX") or shared / "my envs"
    # Two runs must not build one environment at once.
    with FileLock(shared / "conda.lock"):
        build = ("--sdm", "conda", "--conda-create-envs-only", *flags)
        snakemake(tmp_path_factory.mktemp("building"), "all", *build)
    return flags
