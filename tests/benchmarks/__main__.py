"""Each fast path beside its plain version: one thread, one run, compilation aside."""

import argparse
import copy
import sys
from time import perf_counter

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from taskgeom.cpro.network import initialise
from taskgeom.cpro.task import make_trials, training_batches
from taskgeom.cpro.training import Trainer
from taskgeom.twostage.agents import MODELS, draw_parameters, simulate_agents
from taskgeom.twostage.simulation import make_schedule
from tests.plain import agents as plain_agents
from tests.plain.network import train_epoch
from tests.plain.svm import make_fold, our_decisions, svc_decisions


def timed(function, *arguments):
    start = perf_counter()
    result = function(*arguments)
    return 1000 * (perf_counter() - start), result


def rnn():
    """Per training step at the paper's size. Epochs alternate, so both meet the same load."""
    inputs, responses = training_batches(make_trials())
    network = initialise(128, 0.01, np.random.default_rng(0))
    plain = (copy.deepcopy(network), inputs, responses, 0.01)
    trainer = Trainer(network, inputs, responses, 0.01)
    epochs = [(timed(trainer.epoch)[0], timed(train_epoch, *plain)[0]) for _ in range(31)]
    yield "rnn", *np.mean(epochs[1:], axis=0) / len(inputs)


def svm():
    """Per fit and its predictions, in one fold of 31 dichotomies x 100 rounds on 160 trials."""
    for voxels in (700, 120, 45):
        train, signs, test = make_fold(voxels, rounds=100)
        our_decisions(train, signs[:2], test)
        ours, decisions = timed(our_decisions, train, signs, test)
        baseline, expected = timed(svc_decisions, train, signs, test)
        same = (decisions > 0) == (expected > 0)
        note = f"svm_{voxels}: {same.mean():.3%} of {same.size:,} predictions are the same"
        print(note, file=sys.stderr)
        yield f"svm_{voxels}", ours / len(signs), baseline / len(signs)


def agents():
    """Per agent, played and scored: 40,000 of ours, and 400 of the plain loop's."""
    rng = np.random.default_rng(0)
    parameters = draw_parameters(1000, rng)
    runs = [(model, make_schedule(rng)) for model in MODELS for _ in range(20)]
    ours = sum(timed(simulate_agents, *run, parameters, rng)[0] for run in runs)
    baseline = sum(timed(plain_agents.simulate, *run, parameters[:10], rng)[0] for run in runs)
    print(f"agents: 40,000 took {ours / 1000:.1f} s", file=sys.stderr)
    yield "agents", ours / 40_000, baseline / 400


JOBS = {job.__name__: job for job in (rnn, svm, agents)}
parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
parser.add_argument("job", nargs="?", choices=JOBS)
chosen = parser.parse_args().job

torch.set_num_threads(1)
print("job", "ours_ms", "baseline_ms", "ratio", sep="\t", flush=True)
with threadpool_limits(1):
    for name in [chosen] if chosen else JOBS:
        for job, ours, baseline in JOBS[name]():
            print(f"{job}\t{ours:.4g}\t{baseline:.4g}\t{baseline / ours:.1f}", flush=True)
