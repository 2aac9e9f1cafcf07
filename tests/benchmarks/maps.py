"""Searchlights beside nilearn's, a whole brain, and the group test's false positives."""

import resource
import warnings

import nibabel as nib
import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from scipy.stats import binomtest

from taskgeom import map_geometry
from taskgeom.analysis.group_maps import group_map
from taskgeom.imaging.regions import load_picture, spheres
from taskgeom.pfc.bold.simulated import spatial_noise
from tests.benchmarks.timing import note, timed
from tests.plain.designs import make_labels
from tests.plain.searchlight import searchlight

RADIUS = 6  # mm, which holds 33 voxels of 3 mm


def ball(voxels, labels, rng):
    """Return smooth noise in a ball of so many voxels, and its mask."""
    side = int(1.25 * voxels ** (1 / 3)) + 2
    distances = np.linalg.norm(np.indices((side,) * 3) - side / 2 + 0.3, axis=0)
    inside = distances.ravel().argsort().argsort().reshape(distances.shape) < voxels
    mask = nib.Nifti1Image(inside.astype(np.uint8), np.diag([3, 3, 3, 1]))
    return spatial_noise(len(labels), inside, 3.0, rng), mask


def maps():
    """Per sphere, decoding two classes."""
    rng = np.random.default_rng(0)
    for runs, repeats, voxels in ((12, 1, 10_000), (5, 20, 2000)):
        labels = make_labels(rng, (2,), runs, repeats)
        patterns, mask = ball(voxels, labels, rng)
        map_geometry(patterns, labels, "a", "run", mask=mask, parcels=mask)
        ours, found = timed(map_geometry, patterns, labels, "a", "run", mask=mask, radius=RADIUS)
        centres = mask.get_fdata() * rng.random(mask.shape) > 1 - 300 / voxels
        theirs, scores = timed(searchlight, patterns, *labels.to_numpy().T, mask, RADIUS, centres)
        same = np.abs(found["decoding", "a"].get_fdata() - scores)[centres] < 1e-6
        note(f"searchlight_{len(labels)}: {same.mean():.1%} of {len(same)} spheres are the same")
        yield f"searchlight_{len(labels)}", ours / voxels, theirs / len(same)


def models():
    """Per sphere: crossnobis distances and one model. We whiten where cells have several trials."""
    import rsatoolbox
    from rsatoolbox.data.noise import prec_from_unbalanced
    from rsatoolbox.rdm import calc_rdm
    from rsatoolbox.util.searchlight import evaluate_models_searchlight

    def precision(data):
        return prec_from_unbalanced(data, "a") if whitened else None

    rng = np.random.default_rng(0)
    warnings.simplefilter("ignore")
    for levels, runs, repeats, whitened in (
        (10, 8, 1, 0),
        (40, 6, 1, 0),
        (6, 5, 7, 1),
        (6, 5, 7, 0),
    ):
        labels = make_labels(rng, (levels,), runs, repeats)
        (patterns, mask), model = (
            ball(4000, labels, rng),
            squareform(rng.random(levels * (levels - 1) // 2)),
        )
        options = {
            "mask": mask,
            "radius": RADIUS,
            "measures": "rsa",
            "models": {"m": pd.DataFrame(model)},
        }
        map_geometry(patterns, labels, "a", "run", **options)
        ours, found = timed(map_geometry, patterns, labels, "a", "run", **options)
        around = spheres(load_picture(mask, "mask"), RADIUS, np.ones(4000, dtype=bool))
        described = {name: labels[name].to_numpy(float) for name in labels}

        # As its get_searchlight_RDMs does, which cannot be told the runs.
        def theirs(patterns=patterns, around=around, described=described, model=model):
            data = [
                rsatoolbox.data.Dataset(patterns[:, around(centre)], obs_descriptors=described)
                for centre in range(0, 4000, 20)
            ]
            each = (calc_rdm(one, "crossnobis", "a", precision(one), "run") for one in data)
            rdms = rsatoolbox.rdm.RDMs(np.vstack([rdm.get_vectors() for rdm in each]))
            fixed = rsatoolbox.model.ModelFixed("m", model)
            fits = evaluate_models_searchlight(rdms, fixed, rsatoolbox.inference.eval_fixed, "corr")
            return [fit.evaluations.item() for fit in fits]

        baseline, expected = timed(theirs)
        values = found["rsa", "m"].get_fdata()[mask.get_fdata() > 0][::20]
        job = f"models_{levels}_cells_{len(labels)}_rows" + ("_both_whiten" if whitened else "")
        note(f"{job}: the two maps correlate at {np.corrcoef(values, expected)[0, 1]:.2f}")
        yield job, ours / 4000, baseline / len(expected)


def brain():
    """Not a ratio: decoding and CCGP in a 3 × 2 design of 200 trials, with one round."""
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (3, 2), runs=5, repeats=7).sample(200, random_state=0).sort_index()
    for voxels, jobs in ((100, 2), (2500, 1), (2500, 2), (50_000, 2)):
        patterns, mask = ball(voxels, labels, rng)
        options = {"radius": RADIUS, "measures": ["decoding", "ccgp"], "rounds": 1, "n_jobs": jobs}
        took, _ = timed(map_geometry, patterns, labels, ["a", "b"], "run", mask=mask, **options)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        note(
            f"brain: {voxels:,} spheres on {jobs} cores take {took / 1000:.0f} s; peak {peak:.1f} "
            "GB"
        )
    yield from ()


def family(groups=200, people=10):
    """Not a time: how many groups without a code have a voxel at a corrected p ≤ 0.05."""
    rng, fired = np.random.default_rng(0), {}
    labels = make_labels(rng, (2, 2), runs=4, repeats=2)
    for seed in range(groups):
        # Each person is a ball of their own, far from the others.
        balls = [ball(60, labels, rng) for _ in range(people)]
        apart = np.concatenate(
            [np.pad(ball.get_fdata(), [(0, 2), (0, 0), (0, 0)]) for _, ball in balls]
        )
        mask = nib.Nifti1Image(apart, balls[0][1].affine)
        patterns = np.hstack([voxels for voxels, _ in balls])
        found = map_geometry(
            patterns,
            labels,
            ["a", "b"],
            "run",
            mask=mask,
            radius=RADIUS,
            measures=["decoding", "ccgp"],
        )
        for key in (("decoding", "a"), ("ccgp", "a")):
            parts = np.split(found[key].get_fdata(), people)
            images = {n: nib.Nifti1Image(part, mask.affine) for n, part in enumerate(parts)}
            p = group_map(images, [0.5] * people, 199, seed).p.get_fdata()
            fired[key] = fired.get(key, 0) + int(np.nanmin(p) <= 0.05 + 1e-7)
    for key, count in fired.items():
        low, high = binomtest(int(count), groups).proportion_ci()
        note(f"family: {key[0]} fires in {count / groups:.1%} of groups [{low:.1%}, {high:.1%}]")
    yield from ()
