import os
import subprocess
import sys

from taskgeom.resources import ROOT

PROGRAM = """
import hashlib
import numpy as np
from taskgeom.cpro import network, task, trainer
from tests.plain.svm import make_fold, our_decisions

net = network.initialise(128, 0.01, np.random.default_rng(0))
learner = trainer.Trainer(net, *task.training_set(), "adam", 0.001)
learner.epoch(task.training_batches(15_360))
for result in (learner.weights.recurrent, our_decisions(*make_fold(45, rounds=3))):
    print(hashlib.sha256(result.tobytes()).hexdigest())
"""


def test_the_job_that_compiles_gets_the_same_bits_as_later_ones(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", PROGRAM]
    compiling = subprocess.check_output(command, cwd=ROOT, env=environment)
    assert list(tmp_path.rglob("*backpropagate*"))
    assert subprocess.check_output(command, cwd=ROOT, env=environment) == compiling
