"""Does a finger's code carry over to the other hand?

Diedrichsen et al. (2013) scanned people who moved each finger of either hand. Their betas are in
the PCM toolbox (MIT), for 12 hemispheres. A hemisphere controls the opposite, or *contralateral*,
hand. We train on that hand, and test on both. The hands differ in their mean pattern, so we first
centre each within its run, as the authors do.

The code does carry over. The finger is decoded at 0.83 in the hand that the decoder learnt from,
and at 0.55 in the other, where chance is 0.2. With scikit-learn's `SVC` as the `classifier`, which
sets each two fingers against each other, the values are 0.88 and 0.48.

**The 12 hemispheres are probably those of 6 people,** and the file does not say whose is which.
They are then not independent, so the intervals are too narrow and the p-values too small. The
answer holds all the same: every hemisphere is above 0.4, and p would be under 0.001 even if each
person's two were copies. With your own data, average a person's hemispheres first.
"""

import numpy as np, pandas as pd, pooch, scipy.io
from taskgeom import compare, measure_geometry, plot_geometry

name = "data_recipe_correlation.mat"
url = "https://github.com/jdiedrichsen/pcm_toolbox/raw/4c72c0b83449697ff0b7a02f65ea60e6d855ef23"
checksum = "e7d2d3c0c7032456ac9db4890f22eded351e90d4ea42b5ff4839c2801958ac03"
file = pooch.retrieve(f"{url}/recipe_correlation/{name}", checksum, name, ".")
data, tables = scipy.io.loadmat(file, simplify_cells=True), {}

for number, (betas, cell, run) in enumerate(zip(data["Data"], data["condVec"], data["partVec"])):
    hand = np.where(cell <= 5, "contralateral", "ipsilateral")
    labels = {"finger": (cell - 1) % 5, "hand": hand, "run": run}
    betas = betas - pd.DataFrame(betas).groupby([hand, run]).transform("mean")
    options = {"where": {"hand": "contralateral"}, "standardise": False}
    for tested in ("contralateral", "ipsilateral"):
        options["test_where"] = {"hand": tested}
        tables[number, tested] = measure_geometry(betas, labels, "finger", "run", **options)
group = pd.concat(tables, names=["subject", "tested on"]).reset_index(["subject", "tested on"])
print(compare(group)[["tested on", "mean", "low", "high", "p"]].to_string(index=False))
plot_geometry(group, x="tested on").savefig("fingers.png")
