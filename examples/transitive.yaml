results: results/transitive
experiment:
  task: examples/transitive.py:transitive
  factors: [first, second, choice]
  checkpoints: [0, 30, 100]
