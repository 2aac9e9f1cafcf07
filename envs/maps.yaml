channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - scipy=1.17.1
  - numba=0.68.0
  - nibabel=5.4.2
  - nilearn=0.13.1
  - pyyaml=6.0.3
  - charset-normalizer=3.5.2
  - pymatreader=1.3.2
  - threadpoolctl=3.7.0
  - joblib=1.6.0
  - tqdm=4.70.1
  - matplotlib-base=3.11.2
