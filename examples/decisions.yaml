results: results/decisions
experiment:
  task: examples/decisions.py:decisions
  factors: [context, motion, colour, choice]
  checkpoints: [0, 100]
