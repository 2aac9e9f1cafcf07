import re

import pandas as pd
import pytest
import yaml

from taskgeom.errors import InputError
from taskgeom.pipeline.config import check_config
from taskgeom.resources import ROOT


def check(overrides):
    return check_config(yaml.safe_load(overrides))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("behavior: x", "behavior is not a config key. The nearest is behaviour."),
        ("cpro: {Epoch: 5}", "cpro.Epoch is not a config key. The nearest is cpro.epochs."),
        ("rounds: 5", "The nearest is fmri.rounds."),
        ("cpro: {rounds: 5}", "cpro.rounds is not a config key. The nearest is fmri.rounds."),
        ("cpro: {seed: 5}", "The nearest is cpro.seeds."),
        ("cpro: {epochs: 0}", "cpro.epochs must be a whole number from 1, not 0."),
        ("cpro: {epochs: 1.5}", "cpro.epochs must be a whole number"),
        ("cpro: {epochs: yes}", "cpro.epochs must be a whole number"),
        ("cpro: {learning_rate: .nan}", "cpro.learning_rate must be a number above 0"),
        ("cpro: {learning_rate: '0,01'}", "cpro.learning_rate must be a number above 0"),
        ("cpro: {scales: [1, 1.0]}", "cpro.scales must be a list of 2 to 50 different"),
        ("device: gpu", "device must be cpu or cuda, not 'gpu'."),
        ("cpro: {square_ratio: 1}", "cpro.square_ratio must be true or false"),
        ("cpro: {sweeps: {mine: {optimizer: adam}}}", "The nearest is cpro.sweeps.mine.optimiser."),
        ("cpro: {sweeps: {mine: {optimiser: Adam}}}", "The nearest is adam."),
        ("cpro: {sweeps: {mine: {units: 5000}}}", "cpro.sweeps.mine.units must be a whole number"),
        ("cpro: {sweeps: {mine: }}", "cpro.sweeps.mine must be a section of settings"),
        ("cpro: {sweeps: {mine: 5}}", "cpro.sweeps.mine must be a section of settings"),
        ("cpro: {sweeps: [mine]}", "cpro.sweeps must be a set of named sweeps"),
        ("cpro: {sweeps: {main: {}}}", "by another word than main, not 'main'"),
        ("cpro: {sweeps: {../up: {}}}", "cpro.sweeps must be named with up to 60 letters"),
        ("cpro: {held_out: [[AND, RED, LIND]]}", "cpro.held_out must be a list of four contexts"),
        ("cpro: {held_out: [[AND, red, LIND]]}", "The nearest is RED."),
        (
            "cpro: {sweeps: {mine: {held_out: [&a [OR, RED, LIND], *a, *a, *a]}}}",
            "cpro.sweeps.mine.held_out has LIND and OR and RED more than once",
        ),
        ("cpro: {network: GRU}", "must be rnn, gru, lstm or FILE.py:Class"),
        ("cpro: {network: 'absent.py:Mine'}", "absent.py cannot be read"),
        ("cpro: {network: gru, second_bias: true}", "second_bias belong to the network rnn"),
        ("cpro: {training_contexts: 6}", "must be a multiple of 4 from 4 to 60, not 6"),
        ("cpro:", "cpro must be a section of settings, not None."),
        ("fmri: {participants: al}", "The nearest is all."),
        ("fmri: {simulation: {geometry: {V1: factorized}}}", "The nearest is factorised."),
        ("behaviour: simulted", "behaviour: simulted does not exist. The nearest valid word"),
        ("behaviour: /no/such/records", "behaviour: /no/such/records does not exist"),
        ("bold: /no/such/images", "bold: /no/such/images does not exist"),
        ("bold: publised", "The nearest valid word is published."),
        ("{bold: published, behaviour: simulated}", "needs the same participants' choices"),
        (f"bold: {ROOT}", "has no folder subj_masked_EPI"),
        ("fmri: {simulation: {geometry: {v1: none}}}", "v1 is not an ROI. The nearest is V1."),
        ("fmri: {omit_rois: [hpc]}", "fmri.omit_rois: hpc is not an ROI. The nearest is HPC."),
        ("fmri: {omit_rois: [vlPFC, dlPFC, OFC, ACC, preSMA, V1, HPC, vStr]}", "leaves no ROI"),
        ("fmri: {rois: {../up: {}}}", "fmri.rois must be named with a letter"),
        ("fmri: {rois: {a: {atlas: AAL}}}", "The ROI a needs atlas and regions"),
        ("fmri: {rois: {a: {maks: m.nii}}}", "The nearest is fmri.rois.a.mask."),
        ("fmri: {rois: {a: {mask: m.nii}}}", "The ROI a: m.nii is not a file"),
        ("fmri: {rois: {a: {mask: m.nii, left: l.nii}}}", "has mask, and left does not go"),
        ("fmri: {rois: {a: {mask: m.nii, labels: [1], threshold: 1}}}", "Keep one"),
        (
            "{behaviour: published, bold: published,"
            " fmri: {rois: {a: {atlas: AAL, regions: [b]}}}}",
            "The ROI a is not among the authors' files",
        ),
        (f"results: {ROOT}/README.md", "README.md is a file. Give a folder."),
        (f"behaviour: {ROOT}/config", "holds no scanning records"),
    ],
)
def test_a_fault_names_its_key_and_the_fix(overrides, message):
    with pytest.raises(InputError, match=re.escape(message)):
        check(overrides)


def test_all_faults_are_listed_at_once():
    with pytest.raises(InputError, match=r"(?s)cpro\.units must.*sed is not"):
        check("{sed: 1, cpro: {units: -1}}")


def test_numbers_that_arrive_as_text_are_numbers():
    config = check("{cpro: {epochs: '20', learning_rate: 1e-3, scales: ['1', 3, 0.5]}}")["cpro"]
    assert repr([config["epochs"], config["learning_rate"], config["scales"]]) == repr(
        [20, 0.001, [1.0, 3.0, 0.5]]
    )


def test_a_sweeps_values_are_parsed_too():
    sweeps = check("cpro: {sweeps: {64: {learning_rate: 1e-3, square_ratio: 'True'}}}")["cpro"]
    assert repr(sweeps["sweeps"]["64"]) == repr({"learning_rate": 0.001, "square_ratio": True})


def test_every_key_is_documented():
    manual = (ROOT / "docs/reference/config.md").read_text()
    keys = pd.json_normalize(check((ROOT / "config/quick.yaml").read_text()), max_level=2)
    names = {"fmri.rois", *(re.sub(r"(?<=sweeps)\..*", "", key) for key in keys)}
    assert [key for key in names if f"`{key}`" not in manual] == []


def test_balance_cells_takes_the_command_lines_words():
    def parsed(word):
        return check_config({"fmri": {"balance_cells": word}})["fmri"]["balance_cells"]

    assert [*map(parsed, ["false", "true", "auto"])] == [False, True, "auto"]
    with pytest.raises(InputError, match="must be auto, true or false"):
        parsed("aut")
