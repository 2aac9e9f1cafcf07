"""From an NWB file to decoding over time

Zheng et al. (Nature Neuroscience, 2022; CC BY 4.0) recorded from the amygdala and hippocampus of
people who recognised scenes. This file is from
[dandiset 000207](https://doi.org/10.48324/dandi.000207/0.220216.0323). Reading it needs
`pip install '.[nwb]'`.

These 35 neurons show no reliable code of either factor. The script is here for its steps: count
the spikes around each trial, measure, and draw. For your own file, change the name of the table of
events and of its columns. If you get one wrong, the error lists those that the file has.
"""

import pooch

from taskgeom import bin_spikes, measure_geometry, plot_geometry

name = "sub-4_ses-4_ecephys+image.nwb"
url = "https://github.com/pynapple-org/pynapple/raw/d855ec089e5c540eff9ec18ea1d39e10a6a28d5e"
checksum = "1f6d811347d83d9693ce824bded9d73f5c88d8542e78069211da52381153f046"
file = pooch.retrieve(f"{url}/docs/examples/nwb-files/{name}", checksum, name, ".")

counts, labels, times = bin_spikes(
    file, window=(-0.5, 1.5), width=0.5, step=0.25, events="recognition_table"
)
factors = ["stimuli_type", "boundary_type"]
table = measure_geometry(counts, labels, factors, times=times, measures="decoding", intervals=True)
figure = plot_geometry(table)
figure.axes[0].set_xlabel("Time from the trial's start (s)")
figure.savefig("nwb.png")
