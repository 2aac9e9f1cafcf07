"""What a task's function may return."""

import numpy as np
import pytest

from taskgeom.errors import InputError
from taskgeom.experiment.trials import Trials, check_task
from taskgeom.resources import ROOT

TASK = """
import numpy as np

def task(rng):
    a = np.arange(12) % 3
    d = dict(inputs=rng.normal(size=(12, 2, 3)), targets=a, labels=dict(a=a), held_out=a == 2)
    {change}
    return d
"""


def checked(folder, change="pass", factors=("a",), name="task"):
    (folder / "task.py").write_text(TASK.format(change=change))
    return check_task(f"{folder}/task.py:{name}", factors, 0, draws=4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("d['times'] = [0, int(rng.integers(1, 999))]", "differ from one seed to another"),
        ("d = [1]", "must return a dict"),
        ("del d['labels']", "lacks labels"),
        ("d['time'] = [1, 2]", "has time. Its keys"),
        ("d['inputs'] = d['inputs'][:, 0]", r"shape \(trials, times, inputs\)"),
        ("d['inputs'][5, 1, 0] = np.nan", "NaN or infinity, first in trial 5"),
        ("d['inputs'][5, 1, 0] = 1e300", "NaN or infinity"),
        ("d['inputs'] = np.zeros((12, 501, 1))", "limits"),
        ("d['targets'] = a[1:]", r"shape \(12,\) or \(12, 2\)"),
        ("d['targets'] = a / 2", "must be classes"),
        ("d['targets'] = np.where(a, a, np.nan)", "not NaN"),
        ("d['targets'] = np.where(a, 1, -1)", "trial 0 asks for no answer"),
        ("d['targets'] = 0 * a", "only one class"),
        ("d['inputs'] = d['inputs'][:, :1]", "only at the first time"),
        ("d['targets'] = np.column_stack([a, 0 * a - 1])", "only at the first time"),
        ("d['held_out'] = a > 5", "no trial is held out"),
        ("d['held_out'] = a < 5", "every trial is held out"),
        ("d['held_out'] = [2, 5]", "True or False"),
        ("d['labels'] = dict(a=a[1:])", "11 rows"),
        ("d['labels'] = dict(A=a)", "not in its labels. The nearest is A"),
        ("d['labels'] = dict(a=rng.random(12))", "12 levels in 12 trials"),
        ("d['labels'] = dict(a=np.where(a, a, np.nan))", "missing in 4 trials"),
        ("d['times'] = ['x', 'x']", "2 different names"),
        ("d['times'] = ['x', '=1+1']", "must be a number, or words"),
        ("d['inputs'] += np.random.default_rng().random()", "other inputs when it is called again"),
        ("1 / 0", "ZeroDivisionError in line 7"),
    ],
)
def test_a_broken_contract_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        checked(tmp_path, change)


def test_a_misspelt_function_gets_the_nearest(tmp_path):
    with pytest.raises(InputError, match=r"no function tasks\. The nearest is task\."):
        checked(tmp_path, name="tasks")


def test_lists_and_tensors_give_the_same_trials_which_survive_their_file(tmp_path):
    clean = checked(tmp_path)
    change = "import torch; d.update(inputs=torch.tensor(d['inputs']), targets=[*map(float, a)])"
    checked(tmp_path, change).save(tmp_path / "trials.npz")
    for ours, theirs in zip(Trials.load(tmp_path / "trials.npz"), clean, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert clean.chance == 1  # all held-out trials have one answer


@pytest.mark.parametrize(("name", "share"), [("decisions", 1 / 3), ("transitive", 30 / 42)])
def test_the_examples_keep_the_contract(name, share):
    trials = check_task(f"{ROOT}/examples/{name}.py:{name}", ["choice"], 0)
    assert trials.held_out.mean() == pytest.approx(share)
    assert trials.chance == 0.5


def test_factors_whose_cells_are_sparse_in_some_seeds_alone_are_refused(tmp_path):
    change = "d['labels'] = dict(a=a, b=rng.permutation(12) % 2)"
    with pytest.raises(InputError, match="measured in other ways from seed to seed"):
        checked(tmp_path, change, factors=("a", "b"))
    checked(tmp_path, "d['labels'] = dict(a=a, b=np.arange(12) % 2)", factors=("a", "b"))
