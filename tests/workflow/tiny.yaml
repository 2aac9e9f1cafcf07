# The whole DAG at the smallest size that still gives every statistic.
results: results
cpro: {scales: [0.01, 3.0], seeds: 3, units: 16, epochs: 2, folds: 2}
twostage: {agents: 10, simulated_participants: 4}
fmri:
  participants: 3
  rounds: 1
  simulation: {voxel_size: 8, effect: 4}
