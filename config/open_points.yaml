# Study 1 under the other readings of its paper, one at a time:
#   ./run sweeps --configfile config/open_points.yaml

cpro:
  sweeps:
    # Other analyses of the main networks.
    held_out_only: {contexts_analysed: held_out}
    uncentred: {centre_ratio: false, centre_angles: false}
    squared: {square_ratio: true}
    without_rule: {stimulus_at_rule: left_out}
    feature_targets: {decoding_targets: features}
    euclidean: {classifier: euclidean}

    # Other networks, in short runs. The first has the defaults, to compare the others with.
    short: &short {seeds: 3, epochs: 200}
    short_recurrent: {<<: *short, input_weights: recurrent}
    short_gaussian: {<<: *short, input_weights: gaussian}
    short_shuffled: {<<: *short, stimulus_order: shuffled}
    short_split:
      <<: *short
      held_out:
        - [AND, VERTICAL, RIND]
        - [NAND, HIGH-PITCH, RMID]
        - [OR, CONSTANT, LIND]
        - [NOR, RED, LMID]
