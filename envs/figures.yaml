channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - scipy=1.17.1
  - matplotlib-base=3.11.2
