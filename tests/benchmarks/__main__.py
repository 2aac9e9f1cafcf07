"""Each fast path beside its plain version: one thread, one run, compilation aside."""

import argparse
import copy

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from taskgeom.cpro.network import SIZES
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import histories, training_batches
from taskgeom.experiment.networks import task_of
from taskgeom.experiment.trials import make_trials
from taskgeom.networks.autograd import Autograd
from taskgeom.networks.cells import CELLS
from taskgeom.networks.ensemble import Ensemble
from taskgeom.networks.rnn import RNN
from taskgeom.networks.trainer import Trainer
from taskgeom.pfc.behaviour.agents import MODELS, draw_parameters, simulate_agents
from taskgeom.pfc.behaviour.simulated import make_schedule, simulate_participant
from taskgeom.pfc.fits.likelihood import (
    HIGHEST,
    LOWEST,
    STARTING_RATES,
    Parameters,
    fit,
    pretrained,
)
from taskgeom.pfc.fits.likelihood import MODELS as FITTED
from taskgeom.regimes.network import initialise
from taskgeom.resources import ROOT
from tests.benchmarks.dag import dag
from tests.benchmarks.maps import brain, family, maps, models
from tests.benchmarks.neurons import neurons, spikes, times
from tests.benchmarks.one_fit import one_fit
from tests.benchmarks.own_data import geometry, nulls, patterns, regression
from tests.benchmarks.sizes import sizes
from tests.benchmarks.timing import note, timed
from tests.plain import agents as plain_agents
from tests.plain.network import EveryTime, PlainCells, PlainTrainer, training_set
from tests.plain.svm import make_fold, our_decisions, svc_decisions


def step_times(ours, plain, epochs):
    """Epochs alternate, so both meet the same load."""
    batches = training_batches("fixed", np.random.default_rng(0))
    times = [[timed(each.epoch, batches)[0] for each in (ours, plain)] for _ in range(epochs + 1)]
    return np.mean(times[1:], axis=0) / len(batches)


def rnn():
    """Per training step of one network: the paper's first, then one change at a time."""
    rng = np.random.default_rng(0)
    for name, recipe, epochs in [
        ("rnn", Recipe(), 30),
        ("rnn_64", Recipe(units=64), 10),
        ("rnn_256", Recipe(units=256), 5),
        ("rnn_adam", Recipe(optimiser="adam", learning_rate=0.001), 10),
        ("rnn_brief", Recipe(context="first"), 10),
    ]:
        network = initialise(recipe.training, SIZES, 0.01, rng)
        setup = (*training_set(context=recipe.context), recipe.optimiser, recipe.learning_rate)
        plain = PlainTrainer(copy.deepcopy(network), *setup)
        yield name, *step_times(Trainer(network, *setup), plain, epochs)

    device, size = ("cuda", 50) if torch.cuda.is_available() else ("cpu", 5)
    networks = [initialise(Recipe(128).training, SIZES, 0.01, rng) for _ in range(size + 1)]
    setup = (*training_set(), "sgd", 0.01, device)
    ensemble = Ensemble(networks[1:], *setup, histories())
    ours, plain = step_times(ensemble, PlainTrainer(networks[0], *setup), 3)
    yield f"rnn_ensemble_{device}", ours / size, plain


def noisy():
    """Per training step on examples/decisions.py, whose trials share only their cue."""
    trials = make_trials(f"{ROOT}/examples/decisions.py:decisions", 0)
    task = task_of(trials, 128, "shuffled", 0)
    inputs, targets = task.taught
    for name, answers, wrap in (
        ("any", targets, EveryTime),
        ("last", targets[:, -1], copy.deepcopy),
    ):
        network, setup = RNN(inputs.shape[2], 128, 2, 0.01), (inputs, answers, "sgd", 0.01)
        learners = PlainTrainer(wrap(network), *setup), Trainer(network, *setup)
        times = [[timed(each.epoch, task.batches(n))[0] for each in learners] for n in range(60)]
        plain, ours = np.median(times, axis=0) / len(task.batches(0))
        yield f"noisy_loss_at_{name}_time", ours, plain


def cells():
    """Per training step with Adam, beside a loop over the same PyTorch cell."""
    for name in CELLS:
        network = initialise(Recipe(network=name).training, SIZES, 1.0, np.random.default_rng(0))
        setup = (*training_set(), "adam", 0.001)
        plain = PlainTrainer(PlainCells(network), *setup)
        yield name, *step_times(Autograd([network], *setup, "cpu", histories()), plain, 4)


def svm():
    """Per fit and its predictions, in one fold of 31 dichotomies x 100 rounds on 160 trials."""
    for voxels in (700, 120, 45):
        train, signs, test = make_fold(voxels, rounds=100)
        our_decisions(train, signs[:2], test)
        ours, decisions = timed(our_decisions, train, signs, test)
        baseline, expected = timed(svc_decisions, train, signs, test)
        same = (decisions > 0) == (expected > 0)
        note(f"svm_{voxels}: {same.mean():.3%} of {same.size:,} predictions are the same")
        yield f"svm_{voxels}", ours / len(signs), baseline / len(signs)


def agents():
    """Per agent, played and scored: 40,000 of ours, and 400 of the plain loop's."""
    rng = np.random.default_rng(0)
    parameters = draw_parameters(1000, rng)
    runs = [(model, make_schedule(rng)) for model in MODELS for _ in range(20)]
    ours = sum(timed(simulate_agents, *run, parameters, rng)[0] for run in runs)
    baseline = sum(timed(plain_agents.simulate, *run, parameters[:10], rng)[0] for run in runs)
    note(f"agents: 40,000 took {ours / 1000:.1f} s")
    yield "agents", ours / 40_000, baseline / 400


def fits():
    """Per person: three models, from the same starts, on all sessions and without each in turn."""
    trials = simulate_participant(np.random.default_rng(0))
    rows, bounds, start = [*trials.itertuples()], [*zip(LOWEST, HIGHEST, strict=True)], pretrained()
    ours, found = timed(fit, trials)
    baseline, best = 0, []
    for free, weight in FITTED.values():
        starts = [Parameters(0.1, rate, weight) for rate in STARTING_RATES]
        starts += [optimum for optimum, _ in best] if free > 2 else []
        runs = [
            timed(plain_agents.maximise, rows, initial, bounds[:free], start) for initial in starts
        ]
        baseline += sum(time for time, _ in runs)
        best.append(max((result for _, result in runs), key=lambda result: result[1]))
    gaps = found["log_likelihood"] - [likelihood for _, likelihood in best]
    note(f"fits: our log likelihoods less the plain loop's are {gaps.round(4).tolist()}")
    # The plain loop's fit to all sessions stands for the other five, which cost the same.
    yield "fits", ours, baseline * (1 + trials["session"].nunique())


JOBS = {job.__name__: job for job in (rnn, cells, svm, agents, fits, geometry, patterns, dag)}
JOBS |= {job.__name__: job for job in (neurons, times, maps, brain, family, one_fit, nulls, sizes)}
JOBS |= {job.__name__: job for job in (models, regression, spikes, noisy)}
parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
parser.add_argument("job", nargs="?", choices=JOBS, help="without one, the first five")
chosen = parser.parse_args().job

torch.set_num_threads(1)
print("job", "ours_ms", "baseline_ms", "ratio", sep="\t", flush=True)
with threadpool_limits(1):
    for name in [chosen] if chosen else list(JOBS)[:5]:
        for job, ours, baseline in JOBS[name]():
            print(f"{job}\t{ours:.4g}\t{baseline:.4g}\t{baseline / ours:.1f}", flush=True)
