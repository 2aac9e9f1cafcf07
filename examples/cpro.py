"""Study 1's own task. With ``order: fixed``, its networks are those of the main run."""

from taskgeom.cpro.task import TIMEPOINTS, encode, make_trials


def cpro(rng):
    trials = make_trials()
    return {
        "inputs": encode(trials),
        "targets": trials["response"],
        "labels": trials,
        "held_out": trials["split"] == "test",
        "times": TIMEPOINTS,
    }
