channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - pytorch-gpu=2.13.0
  - cuda-version=12.9 # 13 has no code for a V100 or P100
