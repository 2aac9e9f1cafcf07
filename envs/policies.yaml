channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - scipy=1.17.1
  - numba=0.68.0
  - charset-normalizer=3.5.2
  - pyyaml=6.0.3
  - pytorch-cpu=2.13.0
