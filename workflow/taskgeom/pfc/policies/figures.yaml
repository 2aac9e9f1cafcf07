policies:
  module: figure
  tables: [policies, policies_networks, pfc_players]
  title: Networks that learn the two-stage task from reward
  text: >-
    a: four families of network, beside the people and agents of Figure 1f. b: the points that they
    lose to the optimal policy. c, d: the geometry of their hidden states. e, f: their choices in a
    combination of goal and uncertainty that they never met, and when they are misinformed of the
    uncertainty. g: whether an abstract goal code goes with better choices.
