channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.4
  - pandas=3.0
  - scipy=1.17
  - numba=0.68
  - statsmodels=0.15
  - pingouin=0.7
  - pyyaml=6
  - charset-normalizer=3
