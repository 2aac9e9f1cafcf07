# Other networks on C-PRO: ./run sweeps --configfile config/architectures.yaml
# docs/findings/architectures.md has the results, and says why these learn by Adam.

cpro:
  sweeps:
    gru: &gated
      network: gru
      scales: [0.01, 0.17, 3.0]
      seeds: 3
      optimiser: adam
      learning_rate: 0.003
      epochs: 120
    lstm: {<<: *gated, network: lstm}
    rnn: {<<: *gated, network: rnn}
