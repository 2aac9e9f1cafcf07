"""Fit the model-based agent, the model-free one and their mixture to each person, as TSV."""

from argparse import Namespace

from taskgeom.cli.behaviour import describe, show

__all__ = ["describe", "run"]


def run(options: Namespace) -> None:
    """Print the fits of every participant with valid trials, and warn of the others."""
    from taskgeom.pfc.behaviour.cohort import valid_trials
    from taskgeom.pfc.fits.likelihood import fit_participants

    show(fit_participants(valid_trials(options.source)))
