channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - jinja2=3.1.6
  - pyyaml=6.0.3
