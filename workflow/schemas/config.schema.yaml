$schema: https://json-schema.org/draft/2020-12/schema
# Each description completes the error message "KEY must be ...".
description: a set of keys and values
type: object
additionalProperties: false
properties:
  results: &folder
    description: a folder, without braces in its name
    type: string
    pattern: '^[^{}]+$'
  downloads: *folder
  seed: {description: a whole number from 0, type: integer, minimum: 0}
  behaviour: {description: "simulated, published, a folder of .mat records or a table of trials", type: string, minLength: 1}
  bold:
    description: simulated, published, a BIDS dataset or a folder of the authors' files, without braces in its name
    type: string
    pattern: '^[^{}]+$'
  device: {description: cpu or cuda, enum: [cpu, cuda]}
  gpu_partition: {description: the name of a Slurm partition, type: string, minLength: 1}
  cpro:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      <<: &sweep
        scales: &scales
          description: a list of 2 to 50 different numbers
          type: array
          minItems: 2
          maxItems: 50
          uniqueItems: true
          items: &positive {description: a number above 0, type: number, exclusiveMinimum: 0}
        seeds: &seeds {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
        network: &network
          description: "rnn, gru, lstm or FILE.py:Class, without braces"
          anyOf: [{enum: [rnn, gru, lstm]}, {type: string, pattern: '^[^{}\n]+\.py:\w+$(?!\n)'}]
        training_contexts: &contexts {description: a multiple of 4 from 4 to 60, type: integer, minimum: 4, maximum: 60, multipleOf: 4}
        units: &units {description: a whole number from 2 to 1024, type: integer, minimum: 2, maximum: 1024}
        optimiser: &optimiser {description: sgd or adam, enum: [sgd, adam]}
        learning_rate: *positive
        epochs: &count {description: a whole number from 1, type: integer, minimum: 1}
        checkpoints: &checkpoints
          description: a list of up to 50 different epochs
          type: array
          maxItems: 50
          uniqueItems: true
          items: {description: a whole number from 0, type: integer, minimum: 0}
        context: {description: throughout or first, enum: [throughout, first]}
        folds: {description: a whole number from 2 to 32, type: integer, minimum: 2, maximum: 32}
        input_weights: &input_weights {description: "linear, recurrent or gaussian", enum: [linear, recurrent, gaussian]}
        stimulus_order: {description: "fixed, shuffled, by_second or mixed", enum: [fixed, shuffled, by_second, mixed]}
        layer_norm: &layer_norm {description: learnt or plain, enum: [learnt, plain]}
        second_bias: &switch {description: true or false, type: boolean}
        first_state: &first_state {description: zero or random, enum: [zero, random]}
        held_out:
          description: a list of four contexts
          type: array
          minItems: 4
          maxItems: 4
          items:
            description: a logic, a sensory and a motor rule, such as [AND, RED, LIND]
            type: array
            minItems: 3
            maxItems: 3
            prefixItems:
              - {description: "AND, NAND, OR or NOR", enum: [AND, NAND, OR, NOR]}
              - {description: "RED, VERTICAL, HIGH-PITCH or CONSTANT", enum: [RED, VERTICAL, HIGH-PITCH, CONSTANT]}
              - {description: "LIND, LMID, RIND or RMID", enum: [LIND, LMID, RIND, RMID]}
        contexts_analysed: {description: all or held_out, enum: [all, held_out]}
        contexts_decoded: {description: "all, held_out or like_analysed", enum: [all, held_out, like_analysed]}
        centre_ratio: *switch
        centre_global: {description: "true, false or like_features", anyOf: [{enum: [like_features]}, {type: boolean}]}
        square_ratio: *switch
        centre_contingency: *switch
        stimulus_at_rule: {description: included or left_out, enum: [included, left_out]}
        decoding_targets: {description: conditions or features, enum: [conditions, features]}
        classifier: {description: correlation or euclidean, enum: [correlation, euclidean]}
        fold_order: {description: random or consecutive, enum: [random, consecutive]}
        centre_angles: *switch
        centre_rsa: *switch
      evaluate_every: *count
      ensemble: *switch
      one_job_per_seed: *switch
      sweeps:
        description: a set of named sweeps
        type: object
        propertyNames:
          description: named with up to 60 letters, digits, _ and -, and by another word than main
          pattern: '^(?!main$)[A-Za-z0-9][A-Za-z0-9_-]{0,59}$(?!\n)'
        additionalProperties:
          description: a section of settings
          type: object
          additionalProperties: false
          properties: *sweep
  twostage:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      max_same_choice: {description: a number from 0.5 to 1, type: number, minimum: 0.5, maximum: 1}
      min_optimality: {description: a number from 0 to 1, type: number, minimum: 0, maximum: 1}
      agents: {description: a whole number from 3 to 50000, type: integer, minimum: 3, maximum: 50000}
      simulated_participants: {description: a whole number from 3 to 999, type: integer, minimum: 3, maximum: 999}
  fmri:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      participants: &participants
        description: all or a whole number from 3
        anyOf: [{enum: [all]}, {type: integer, minimum: 3}]
      tr: {description: seconds from 0.5 to 10, type: number, minimum: 0.5, maximum: 10}
      lag: &lag {description: seconds from 0 to 20, type: number, minimum: 0, maximum: 20}
      rounds: &rounds {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
      shuffled_rounds: *rounds
      svm_c: {description: a number above 0 and up to 100, type: number, exclusiveMinimum: 0, maximum: 100}
      balance_cells: {description: "auto, true or false", anyOf: [{enum: [auto]}, {type: boolean}]}
      equalise_rank: {description: all_conditions or per_goal_type, enum: [all_conditions, per_goal_type]}
      omit_rois: {description: a list of ROIs, type: array, items: &name {description: a name, type: string}}
      rois: &rois
        description: a set of up to 100 named ROIs
        type: object
        maxProperties: 100
        propertyNames:
          description: named with a letter and then up to 19 letters, digits, _ and -
          pattern: '^[A-Za-z][A-Za-z0-9_-]{0,19}$(?!\n)'
        additionalProperties:
          description: a section that defines the ROI
          type: object
          additionalProperties: false
          properties:
            atlas: {description: AAL or AAL3, enum: [AAL, AAL3]}
            regions: {description: a list of the atlas's regions, type: array, minItems: 1, items: *name}
            mask: &image {description: "an image's path, without braces but for {subject}", type: string, pattern: '^([^{}]|\{subject\})+$'}
            left: *image
            right: *image
            labels: {description: a list of labels, type: array, minItems: 1, items: *name}
            threshold: *positive
            bilateral: *switch
            in_front_of: {description: millimetres, type: number}
            note: {description: a line of up to 200 characters, type: string, pattern: '^.{1,200}$'}
      simulation:
        description: a section of settings
        type: object
        additionalProperties: false
        properties:
          voxel_size: {description: millimetres from 2 to 8, type: number, minimum: 2, maximum: 8}
          effect: {description: a number from 0 to 20, type: number, minimum: 0, maximum: 20}
          geometry:
            description: a geometry for each ROI
            type: object
            additionalProperties:
              description: none, compressed, factorised or nonlinear
              enum: [none, compressed, factorised, nonlinear]
  calibration:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      effects: &effects
        description: a list of 1 to 20 different numbers
        type: array
        minItems: 1
        maxItems: 20
        uniqueItems: true
        items: {description: a number above 0 and up to 20, type: number, exclusiveMinimum: 0, maximum: 20}
      regime_effects: {<<: *effects, description: a list of 1 to 4 different numbers, maxItems: 4}
      pool: &pool {description: a whole number from 2 to 1000, type: integer, minimum: 2, maximum: 1000}
      regime_pool: *pool
      null_pool: *pool
      datasets: {description: a whole number from 1 to 10000, type: integer, minimum: 1, maximum: 10000}
      worlds:
        description: a list of different null worlds
        type: array
        minItems: 1
        uniqueItems: true
        items:
          enum: [white, unbalanced, unequal_noise, slow, drift, correlated, scales, places,
            slightly_unequal, late, faintly_late, xor_blocks, sorted, copies, sparse, missing_cell,
            additive]
      groups: {description: a whole number from 200 to 20000, type: integer, minimum: 200, maximum: 20000}
      rounds: *rounds
  controls:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      seeds: *seeds
      epochs: *count
      permutations: {description: a whole number from 19 to 10000, type: integer, minimum: 19, maximum: 10000}
      rounds: *rounds
  readings:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      runs: {description: a whole number from 1 to 12, type: integer, minimum: 1, maximum: 12}
      seeds: *seeds
      epochs: *count
  people:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      data: &data {description: "none, published or a folder", type: string, minLength: 1}
      training_contexts: {description: a list of different numbers of contexts, type: array, minItems: 1, uniqueItems: true, items: *contexts}
      seeds: *seeds
      epochs: *count
  replication:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      data: *data
  fits:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      participants: *participants
  policies:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      seeds: *seeds
      updates: *count
  experiment:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      task:
        description: "none or FILE.py:function, without braces"
        anyOf: [{enum: [none]}, {type: string, pattern: '^[^{}\n]+\.py:\w+$(?!\n)'}]
      factors:
        description: a list of up to 8 different labels
        type: array
        maxItems: 8
        uniqueItems: true
        items: {description: "a name of letters, digits, spaces, _ and -, other than global", type: string, pattern: '^(?!global$)\w[\w -]*$(?!\n)'}
      scales: *scales
      seeds: *seeds
      network: *network
      units: *units
      optimiser: *optimiser
      learning_rate: *positive
      epochs: *count
      batch_size: *count
      order: {description: shuffled or fixed, enum: [shuffled, fixed]}
      checkpoints: *checkpoints
      input_weights: *input_weights
      layer_norm: *layer_norm
      second_bias: *switch
      first_state: *first_state
      square_ratio: *switch
  bids:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      factors: &names {description: a list of names, type: array, items: *name}
      group: *name
      where: &values {description: a list of values for each column, type: object, additionalProperties: {<<: *names, minItems: 1}}
      test_where: *values
      continuous: *names
      derived: *names
      models: {<<: *names, minItems: 1}
      C: {description: a number above 0 and up to 1000000, type: number, exclusiveMinimum: 0, maximum: 1000000}
      patterns: &template {description: "a path, with no braces but those of {subject}", type: string, pattern: '^([^{}]|\{subject\})+$'}
      labels: *template
      rois: *rois
      scores: {description: "a table's path, without braces", type: string, pattern: '^[^{}]+$'}
      subjects: {<<: *names, minItems: 1}
      task: *name
      space: *name
      derivatives: *folder
      select: {description: a label for each entity, type: object, additionalProperties: *name}
      method: {description: "volume, average, lsa or lss", enum: [volume, average, lsa, lss]}
      lag: *lag
      start_time: {description: seconds from -3600 to 3600, type: number, minimum: -3600, maximum: 3600}
      confounds: *names
      baseline: *values
      rounds: *rounds
      permutations: {description: a whole number from 0 to 100000, type: integer, minimum: 0, maximum: 100000}
      blocks: *name
      standardise: *switch
      both_nulls: *switch
      surrogates: *switch
      audit: *names
      conditions: *name
      between: *name
      measures: &measures {<<: *names, minItems: 1} # analysis/measures.py lists them
      maps:
        description: a section with a mask, and a radius or parcels
        type: object
        additionalProperties: false
        required: [mask]
        properties:
          mask: *image
          threshold: *positive
          radius: {description: millimetres above 0 and up to 50, type: number, exclusiveMinimum: 0, maximum: 50}
          parcels: {description: "an image's path, without braces", type: string, pattern: '^[^{}]+$'}
          measures: *measures
          rounds: *rounds
          permutations: {description: a whole number from 19 to 100000, type: integer, minimum: 19, maximum: 100000}
          pieces: {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
