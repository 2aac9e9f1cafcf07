channels:
  - conda-forge
dependencies:
  - python=3.12
  - requests=2
  - pyyaml=6
