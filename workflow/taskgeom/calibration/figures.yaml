calibration:
  module: figure
  tables: [calibration, calibration_profiles]
  title: "Calibration of study 2, on simulated BOLD"
  text: >-
    The analyses on planted codes: the shattering profiles and how they are read, false positives
    with nothing planted, and power against the size of the effect.
