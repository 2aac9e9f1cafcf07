channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.4
  - pandas=3.0
  - pytorch-gpu=2.13
