channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.4
  - pandas=3.0
  - scipy=1.17
  - numba=0.68
  - h5py=3
  - charset-normalizer=3
  - pyyaml=6
