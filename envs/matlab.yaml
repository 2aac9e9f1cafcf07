channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.4
  - pandas=3.0
  - scipy=1.17
  - h5py=3
  - pyyaml=6
