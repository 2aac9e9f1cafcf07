import os
import subprocess
import sys

import pytest

from taskgeom.resources import ROOT

pytestmark = pytest.mark.slow

PROGRAM = """
import hashlib
import numpy as np
from taskgeom.cpro import network
from taskgeom.cpro import task
from taskgeom.networks import trainer
from tests.plain.svm import make_fold, our_decisions

net = network.starting_network(network.Recipe(), 0.01, 0, 0)
learner = trainer.Trainer(net, *network.task_of(network.Recipe(), 0).taught, "adam", 0.001)
learner.epoch(task.training_batches("fixed", np.random.default_rng(0)))
for result in (learner.weights.recurrent, our_decisions(*make_fold(45, rounds=3))):
    print(hashlib.sha256(result.tobytes()).hexdigest())
"""


def test_the_job_that_compiles_gets_the_same_bits_as_later_ones(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", PROGRAM]
    compiling = subprocess.check_output(command, cwd=ROOT, env=environment)
    assert list(tmp_path.rglob("*backpropagate*"))
    assert subprocess.check_output(command, cwd=ROOT, env=environment) == compiling


MODULE = """
import sys
import numpy as np
from taskgeom.compiled import kernel

@kernel
def total(values):
    return values[0] + values[1]

if __name__ == "__main__":
    print(total(np.array([2, 3], sys.argv[1])), sum(total.stats.cache_hits.values()))
"""
TYPES = {"int16": "5", "float32": "5.0", "float64": "5.0", "complex64": "(5+0j)"}


def at_once(module, types, **environment):
    """Return each process's result, and whether it came from the cache."""
    options = {"env": os.environ | environment, "stdout": subprocess.PIPE, "text": True}
    started = [subprocess.Popen([sys.executable, module, kind], **options) for kind in types]
    return [process.communicate()[0].split() for process in started]


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    (tmp_path / "sums.py").write_text(MODULE)
    return tmp_path / "sums.py"


def test_jobs_that_compile_at_once_each_find_their_own_kernel_later(module):
    assert at_once(module, TYPES) == [[result, "0"] for result in TYPES.values()]
    assert at_once(module, TYPES) == [[result, "1"] for result in TYPES.values()]
    for file in module.parent.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:200])
    assert at_once(module, ["int16"]) == [["5", "0"]]


def test_a_read_only_install_caches_in_the_home_folder_or_not_at_all(module, tmp_path):
    # A file where the folder would be, since permissions do not stop root.
    (tmp_path / "__pycache__").touch()
    for home, hits in ((tmp_path / "home", ["0", "1"]), (module, ["0", "0"])):
        for hit in hits:
            found = at_once(module, ["int16"], HOME=str(home), XDG_CACHE_HOME=str(home))
            assert found == [["5", hit]]
