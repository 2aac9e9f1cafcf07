"""The tutorials of docs/own-data.md, run as they are printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from taskgeom.resources import ROOT
from tests.plain.designs import by_name


def blocks(title, language):
    section = (ROOT / "docs/own-data.md").read_text().split(f"## {title}\n")[1].split("\n## ")[0]
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", section))


def test_haxby_from_bids_to_a_figure(real_data, tmp_path):
    data = tmp_path / "PyMVPA/mvpa2/data"
    for run in range(1, 13):
        (folder := data / f"haxby2001/sub001/BOLD/task001_run{run:03d}").mkdir(parents=True)
        for name in ("bold_1slice.nii.gz", "bold_events.tsv"):
            (folder / name).symlink_to(real_data / f"haxby/run-{run:02d}_{name}")
    (data / "mask.nii.gz").symlink_to(real_data / "haxby/mask_1slice.nii.gz")
    activated = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = blocks("Tutorial: Haxby's BOLD", "sh")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=activated, check=True)

    decoding = pd.read_csv(tmp_path / "slice/geometry.tsv", sep="\t").iloc[0]
    assert decoding["chance"] == 0.25
    assert decoding["value"] > 0.5
    assert decoding["p"] < 0.01
    assert (tmp_path / "slice/geometry.png").read_bytes().startswith(b"\x89PNG")


def test_a_pytorch_model_learns_an_interaction():
    tables = []
    exec(
        blocks("Tutorial: a PyTorch model", "python"), {"print": lambda _, t, sep: tables.append(t)}
    )
    before, after = map(by_name, tables)
    assert before["parallelism", "colour"] > 0.85
    assert before["interaction", "all"] < 0.05
    assert after["interaction", "all"] > 0.3
