channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pandas=3.0.6
  - pooch=1.9.0
  - requests=2.34.2
  - pyyaml=6.0.3
