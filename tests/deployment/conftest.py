import os
import shutil

import pytest


@pytest.fixture(scope="session")
def conda_prefix(tmp_path_factory):
    """Flags that let all tests share their environments. SNAKEMAKE_CONDA_PREFIX keeps them."""
    if not shutil.which("conda"):
        pytest.fail("This test needs conda on PATH, such as Miniforge's.", pytrace=False)
    folder = os.environ.get("SNAKEMAKE_CONDA_PREFIX") or tmp_path_factory.mktemp("my envs")
    return "--conda-prefix", folder
