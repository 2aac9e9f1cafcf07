$schema: https://json-schema.org/draft/2020-12/schema
# A title says what a key means, for the manual. A description completes the error "KEY must be ...".
description: a set of keys and values
type: object
additionalProperties: false
properties:
  results: &folder
    title: The output folder.
    description: a folder, without braces in its name
    type: string
    pattern: '^[^{}]+$'
  downloads:
    title: The folder that keeps `published` data. All runs share it.
    <<: *folder
  seed:
    title: Every random draw derives from this and from what is being drawn.
    <<: {description: a whole number from 0, type: integer, minimum: 0}
  behaviour:
    title: Study 2's choices. `published` downloads the authors' records, which take 2.4 MB.
    <<: {description: "simulated, published, a folder of .mat records or a table of trials", type: string, minLength: 1}
  bold:
    title: >-
      Study 2's BOLD. `published` downloads the authors' files, which take up to 43 GB. A BIDS dataset is
      analysed as a study of your own.
    description: simulated, published, a BIDS dataset or a folder of the authors' files, without braces in its name
    type: string
    pattern: '^[^{}]+$'
  device:
    title: Where study 1's networks train.
    <<: {description: cpu or cuda, enum: [cpu, cuda]}
  gpu_partition:
    title: The partition for jobs on a GPU, if it is not that of the other jobs.
    <<: {description: the name of a Slurm partition, type: string, minLength: 1}
  cpro:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      <<: &sweep
        scales: &scales
          title: >-
            The initial scales of the recurrent weights. The smallest is called rich, and the largest lazy.
          description: a list of 2 to 50 different numbers
          type: array
          minItems: 2
          maxItems: 50
          uniqueItems: true
          items: &positive {description: a number above 0, type: number, exclusiveMinimum: 0}
        seeds:
          title: >-
            The number of networks per scale. Paired tests need two, and the regressions need five networks in
            all.
          <<: &seeds {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
        network: &network
          title: The kind of network. `rnn` is the paper's.
          description: "rnn, gru, lstm or FILE.py:Class, without braces"
          anyOf: [{enum: [rnn, gru, lstm]}, {type: string, pattern: '^[^{}\n]+\.py:\w+$(?!\n)'}]
        training_contexts:
          title: The number of contexts to train on. Fewer come round more often, so an epoch stays as long.
          <<: &contexts {description: a multiple of 4 from 4 to 60, type: integer, minimum: 4, maximum: 60, multipleOf: 4}
        units:
          title: The number of hidden units. Multiples of 16 train fastest.
          <<: &units {description: a whole number from 2 to 1024, type: integer, minimum: 2, maximum: 1024}
        optimiser:
          title: The optimiser, with PyTorch's defaults.
          <<: &optimiser {description: sgd or adam, enum: [sgd, adam]}
        learning_rate:
          title: The learning rate. For Adam, the paper has 0.001 and 0.0001.
          <<: *positive
        epochs:
          title: The length of training. An epoch is 120 steps, which is one pass over 60 contexts.
          <<: &count {description: a whole number from 1, type: integer, minimum: 1}
        checkpoints: &checkpoints
          title: Epochs at which the rich and lazy networks can be measured too.
          description: a list of up to 50 different epochs
          type: array
          maxItems: 50
          uniqueItems: true
          items: {description: a whole number from 0, type: integer, minimum: 0}
        context:
          title: Whether the rules are shown throughout the trial, or at its first timepoint alone.
          <<: {description: throughout or first, enum: [throughout, first]}
        folds:
          title: The number of folds for decoding.
          <<: {description: a whole number from 2 to 32, type: integer, minimum: 2, maximum: 32}
        input_weights:
          title: >-
            How the input weights are drawn. `linear` is uniform within ±1/√20, `recurrent` is uniform within
            ±1/√units, and `gaussian` is standard normal.
          <<: &input_weights {description: "linear, recurrent or gaussian", enum: [linear, recurrent, gaussian]}
        stimulus_order:
          title: >-
            What a batch holds. `fixed` has 8 first by 16 second stimuli, and `by_second` 16 by 8. `shuffled`
            draws the 8 first stimuli anew in each epoch, and `mixed` all 128 pairs. All networks get the same
            order.
          <<: {description: "fixed, shuffled, by_second or mixed", enum: [fixed, shuffled, by_second, mixed]}
        layer_norm:
          title: Whether layer norm learns a gain and a bias for each unit.
          <<: &layer_norm {description: learnt or plain, enum: [learnt, plain]}
        second_bias:
          title: >-
            Whether the recurrent layer has a bias too, as in PyTorch's `RNNCell`. The saved bias is then the
            sum of the two.
          <<: &switch {description: true or false, type: boolean}
        first_state:
          title: >-
            The hidden state before a trial. `random` is Gaussian with an SD of 0.1, and is drawn for each
            trial, in training and in the analyses.
          <<: &first_state {description: zero or random, enum: [zero, random]}
        held_out:
          title: >-
            The contexts that are never trained on, such as `[AND, RED, LIND]`. Each rule must occur once.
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
        contexts_analysed:
          title: The contexts for dimensionality, decoding and angles. Parallelism and RSA always take all 64.
          <<: {description: all or held_out, enum: [all, held_out]}
        contexts_decoded:
          title: The contexts for decoding alone.
          <<: {description: "all, held_out or like_analysed", enum: [all, held_out, like_analysed]}
        centre_ratio:
          title: Whether the states are centred for the participation ratio.
          <<: *switch
        centre_global:
          title: The same for the global ratio alone. `like_features` follows `centre_ratio`.
          <<: {description: "true, false or like_features", anyOf: [{enum: [like_features]}, {type: boolean}]}
        square_ratio:
          title: Whether the participation ratio takes squared singular values.
          <<: *switch
        centre_contingency:
          title: Whether the contingency's states are centred, which makes their ratio 1 throughout.
          <<: *switch
        stimulus_at_rule:
          title: >-
            Whether the curves and rank correlations include the stimulus dimensionality before any stimulus.
          <<: {description: included or left_out, enum: [included, left_out]}
        decoding_targets:
          title: >-
            What is decoded. `conditions` are the 256 stimuli and 64 contexts. `features` takes the mean over
            8 binary stimulus features, and over 3 domains of rules.
          <<: {description: conditions or features, enum: [conditions, features]}
        classifier:
          title: How a state is matched to the class means.
          <<: {description: correlation or euclidean, enum: [correlation, euclidean]}
        fold_order:
          title: >-
            How each class's trials go into the folds. `consecutive` is scikit-learn's `StratifiedKFold`
            without shuffling.
          <<: {description: random or consecutive, enum: [random, consecutive]}
        centre_angles:
          title: Whether the states are centred for the angles between subspaces.
          <<: *switch
        centre_rsa:
          title: Whether the conditions' mean is taken away before their cosines.
          <<: *switch
      evaluate_every:
        title: The epochs between points of the learning curve.
        <<: *count
      ensemble:
        title: Whether to train on the CPU with the code for GPUs. That checks this code, and is slower.
        <<: *switch
      one_job_per_seed:
        title: >-
          Whether a seed's networks share their jobs, which saves small networks the seconds that a job takes
          to start. The results are the same, but a change to one network redoes its whole job.
        <<: *switch
      sweeps:
        title: Further sets of networks. The defaults are the nine of the paper's appendix.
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
      max_same_choice:
        title: A participant is excluded if they make the same first choice more often than this.
        <<: {description: a number from 0.5 to 1, type: number, minimum: 0.5, maximum: 1}
      min_optimality:
        title: A participant is excluded if their optimality under specific goals is lower.
        <<: {description: a number from 0 to 1, type: number, minimum: 0, maximum: 1}
      agents:
        title: The number of agents of each kind. Each plays every participant's schedule.
        <<: {description: a whole number from 3 to 50000, type: integer, minimum: 3, maximum: 50000}
      simulated_participants:
        title: The number of participants, if they are simulated.
        <<: {description: a whole number from 3 to 999, type: integer, minimum: 3, maximum: 999}
  fmri:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      participants: &participants
        title: Analyse the BOLD of the first so many participants, less any who are excluded.
        description: all or a whole number from 3
        anyOf: [{enum: [all]}, {type: integer, minimum: 3}]
      tr:
        title: The time from one volume to the next.
        <<: {description: seconds from 0.5 to 10, type: number, minimum: 0.5, maximum: 10}
      lag:
        title: The time from an event to the volume that stands for it.
        <<: &lag {description: seconds from 0 to 20, type: number, minimum: 0, maximum: 20}
      rounds:
        title: The rounds of undersampling.
        <<: &rounds {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
      shuffled_rounds:
        title: The rounds of undersampling for the control with shuffled labels.
        <<: *rounds
      svm_c:
        title: The SVM's cost of an error.
        <<: {description: a number above 0 and up to 100, type: number, exclusiveMinimum: 0, maximum: 100}
      balance_cells:
        title: >-
          Whether the decoders balance the cells of goal by uncertainty. `auto` does so on every schedule that
          is neither the authors' nor simulated by the workflow.
        <<: {description: "auto, true or false", anyOf: [{enum: [auto]}, {type: boolean}]}
      equalise_rank:
        title: >-
          Which trial counts are made equal for effective rank. `per_goal_type` is the authors' way. The test
          that decides the verdict is the same under both.
        <<: {description: all_conditions or per_goal_type, enum: [all_conditions, per_goal_type]}
      omit_rois:
        title: ROIs to leave out. Claims about them are `not run`.
        <<: {description: a list of ROIs, type: array, items: &name {description: a name, type: string}}
      rois: &rois
        title: ROIs to add or to redefine.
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
            atlas:
              title: The atlas to take the ROI from.
              <<: {description: AAL or AAL3, enum: [AAL, AAL3]}
            regions:
              title: The atlas's regions, without `_L` or `_R`.
              <<: {description: a list of the atlas's regions, type: array, minItems: 1, items: *name}
            mask:
              title: >-
                In place of an atlas, a 3-D NIfTI image on any grid. Unless the ROI is bilateral, it is split
                at x = 0, and the midline is dropped.
              <<: &image {description: "an image's path, without braces but for {subject}", type: string, pattern: '^([^{}]|\{subject\})+$'}
            left:
              title: In place of a mask, an image of the left hemisphere's part.
              <<: *image
            right:
              title: An image of the right hemisphere's part. Either side may stand alone.
              <<: *image
            labels:
              title: For an image of labels, those that count, by number or by name.
              <<: {description: a list of labels, type: array, minItems: 1, items: *name}
            threshold:
              title: For a graded image, the least value that counts.
              <<: *positive
            bilateral:
              title: Whether both hemispheres are analysed as one.
              <<: *switch
            in_front_of:
              title: Keep only what lies in front of this y.
              <<: {description: millimetres, type: number}
            note:
              title: A footnote for the figures, which completes "NAME is …".
              <<: {description: a line of up to 200 characters, type: string, pattern: '^.{1,200}$'}
      simulation:
        description: a section of settings
        type: object
        additionalProperties: false
        properties:
          voxel_size:
            title: The size of the simulated voxels.
            <<: {description: millimetres from 2 to 8, type: number, minimum: 2, maximum: 8}
          effect:
            title: The length of a planted coding direction over a whole mask, in SDs of one voxel's noise.
            <<: {description: a number from 0 to 20, type: number, minimum: 0, maximum: 20}
          geometry:
            title: >-
              What is planted: `none`, `compressed`, `factorised` or `nonlinear`. An ROI without a geometry
              shows only what it overlaps.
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
        title: The effects of the power curve, in the unit of `fmri.simulation.effect`.
        description: a list of 1 to 20 different numbers
        type: array
        minItems: 1
        maxItems: 20
        uniqueItems: true
        items: {description: a number above 0 and up to 20, type: number, exclusiveMinimum: 0, maximum: 20}
      regime_effects:
        title: The effects at which all three geometries are planted.
        <<: {<<: *effects, description: a list of 1 to 4 different numbers, maxItems: 4}
      pool:
        title: >-
          The simulated participants per schedule, at each effect of the power curve. Each takes about a
          second.
        <<: &pool {description: a whole number from 2 to 1000, type: integer, minimum: 2, maximum: 1000}
      regime_pool:
        title: The same for each geometry, at each of its effects.
        <<: *pool
      null_pool:
        title: The same with nothing planted.
        <<: *pool
      datasets:
        title: The datasets per null world, with nothing planted. Fewer than 40 give no rate.
        <<: {description: a whole number from 1 to 10000, type: integer, minimum: 1, maximum: 10000}
      worlds:
        title: The null worlds to run.
        description: a list of different null worlds
        type: array
        minItems: 1
        uniqueItems: true
        items:
          enum: [white, unbalanced, unequal_noise, slow, drift, correlated, scales, places,
            slightly_unequal, late, faintly_late, xor_blocks, sorted, copies, sparse, missing_cell,
            additive]
      groups:
        title: The number of groups that are drawn from each pool.
        <<: {description: a whole number from 200 to 20000, type: integer, minimum: 200, maximum: 20000}
      rounds:
        title: The rounds of undersampling.
        <<: *rounds
  controls:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      seeds:
        title: The pairs of a rich and a lazy network for each other split, order and initialisation.
        <<: *seeds
      epochs:
        title: The epochs of those networks.
        <<: *count
      permutations:
        title: The labellings per participant and null.
        <<: {description: a whole number from 19 to 10000, type: integer, minimum: 19, maximum: 10000}
      rounds:
        title: The rounds of undersampling for the surrogates, and of matching for the audit.
        <<: *rounds
  readings:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      runs:
        title: How many of the 12 readings of the training to try.
        <<: {description: a whole number from 1 to 12, type: integer, minimum: 1, maximum: 12}
      seeds:
        title: The networks per scale in each reading.
        <<: *seeds
      epochs:
        title: The epochs of those networks.
        <<: *count
  people:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      data:
        title: The events of the people who did C-PRO. `published` downloads them.
        <<: &data {description: "none, published or a folder", type: string, minLength: 1}
      training_contexts:
        title: The points of the networks' practice curve.
        <<: {description: a list of different numbers of contexts, type: array, minItems: 1, uniqueItems: true, items: *contexts}
      seeds:
        title: The pairs of a rich and a lazy network at each point.
        <<: *seeds
      epochs:
        title: Over how many of the first epochs the learning of the logic rules is compared.
        <<: *count
  replication:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      data:
        title: >-
          The second cohort's records. `published` downloads them. The target `fits` then fits this cohort
          too.
        <<: *data
  fits:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      participants:
        title: Fit the first so many participants of each cohort.
        <<: *participants
  policies:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      seeds:
        title: The networks per family. A multiple of 8 leaves out each combination equally often.
        <<: *seeds
      updates:
        title: The gradient steps, each on 1,280 trials.
        <<: *count
  experiment:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      task:
        title: The function that returns the trials. Its path starts from where you run the workflow.
        description: "none or FILE.py:function, without braces"
        anyOf: [{enum: [none]}, {type: string, pattern: '^[^{}\n]+\.py:\w+$(?!\n)'}]
      factors:
        title: The task's labels to measure.
        description: a list of up to 8 different labels
        type: array
        maxItems: 8
        uniqueItems: true
        items: {description: "a name of letters, digits, spaces, _ and -, other than global", type: string, pattern: '^(?!global$)\w[\w -]*$(?!\n)'}
      scales:
        title: The initial scales of the recurrent weights. The smallest is called rich, and the largest lazy.
        <<: *scales
      seeds:
        title: The number of networks per scale.
        <<: *seeds
      network:
        title: As `cpro.network`.
        <<: *network
      units:
        title: As `cpro.units`.
        <<: *units
      optimiser:
        title: As `cpro.optimiser`.
        <<: *optimiser
      learning_rate:
        title: As `cpro.learning_rate`.
        <<: *positive
      epochs:
        title: >-
          The length of training. An epoch is one pass through the training trials, so a small task needs
          more.
        <<: *count
      batch_size:
        title: The trials per gradient step.
        <<: *count
      order:
        title: Whether the trials are shuffled in each epoch, or taken as they are listed.
        <<: {description: shuffled or fixed, enum: [shuffled, fixed]}
      checkpoints:
        title: Epochs at which the geometry is measured, beside the last.
        <<: *checkpoints
      input_weights:
        title: As `cpro.input_weights`, with the task's number of inputs.
        <<: *input_weights
      layer_norm:
        title: As `cpro.layer_norm`.
        <<: *layer_norm
      second_bias:
        title: As `cpro.second_bias`.
        <<: *switch
      first_state:
        title: As `cpro.first_state`.
        <<: *first_state
      square_ratio:
        title: As `cpro.square_ratio`.
        <<: *switch
  bids:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      factors:
        title: >-
          The columns of the events or labels that make the design. They are required, unless there is
          `bids.continuous`.
        <<: &names {description: a list of names, type: array, items: *name}
      group:
        title: >-
          What is left out in turn: `run`, `session`, or another column.
        <<: *name
      where:
        title: >-
          Keep only these trials, as in `{trial_type: [face, house]}`.
        <<: &values {description: a list of values for each column, type: object, additionalProperties: {<<: *names, minItems: 1}}
      test_where:
        title: Test on these trials, after training on those of `bids.where`.
        <<: *values
      continuous:
        title: Columns of numbers to predict.
        <<: *names
      derived:
        title: Columns that follow from the factors, such as their XOR.
        <<: *names
      models:
        title: >-
          Models of distances: `design`, a factor, `interaction`, or files.
        <<: {<<: *names, minItems: 1}
      C:
        title: The SVM's cost of an error. It is 1 if you leave it out.
        <<: {description: a number above 0 and up to 1000000, type: number, exclusiveMinimum: 0, maximum: 1000000}
      patterns:
        title: Each participant's estimates, if they exist already. `bold` is then not read.
        <<: &template {description: "a path, with no braces but those of {subject}", type: string, pattern: '^([^{}]|\{subject\})+$'}
      labels:
        title: The table with a row for each of those estimates.
        <<: *template
      rois:
        title: >-
          The ROIs, or study 2's if there are none. Both hemispheres count as one unless `bilateral` is
          `false`. In a path, `{subject}` stands for the participant's label.
        <<: *rois
      scores:
        title: >-
          A table with `participant_id` and up to 20 columns of numbers, to correlate with each measure. An
          entry that is not a number, such as `89+`, counts as missing.
        <<: {description: "a table's path, without braces", type: string, pattern: '^[^{}]+$'}
      subjects:
        title: The participants' labels, if not all who have the data. Quote them, or YAML reads `010` as 8.
        <<: {<<: *names, minItems: 1}
      task:
        title: The task, if there are several.
        <<: *name
      space:
        title: Read fMRIPrep's images in this space.
        <<: *name
      derivatives:
        title: fMRIPrep's folder, if it is not `derivatives/fmriprep`.
        <<: *folder
      select:
        title: >-
          Other BIDS entities, as in `{res: 2}`.
        <<: {description: a label for each entity, type: object, additionalProperties: *name}
      method:
        title: How an event becomes a pattern. It is `lsa` if you leave it out.
        <<: {description: "volume, average, lsa or lss", enum: [volume, average, lsa, lss]}
      lag:
        title: The time from an event to its response, for `volume` and `average`.
        <<: *lag
      start_time:
        title: When the first volume was taken, on the events' clock.
        <<: {description: seconds from -3600 to 3600, type: number, minimum: -3600, maximum: 3600}
      confounds:
        title: The columns of fMRIPrep's confounds to remove.
        <<: *names
      baseline:
        title: >-
          Events that are rest, as in `{trial_type: [rest]}`.
        <<: *values
      rounds:
        title: The rounds of undersampling.
        <<: *rounds
      permutations:
        title: The draws for each participant's p-values.
        <<: {description: a whole number from 0 to 100000, type: integer, minimum: 0, maximum: 100000}
      blocks:
        title: >-
          The blocks of trials that a null keeps whole: a column, `none` or `auto`.
        <<: *name
      standardise:
        title: Whether to z-score each voxel. That is done if you leave it out.
        <<: *switch
      both_nulls:
        title: Whether to add p-values from a null that ignores blocks.
        <<: *switch
      surrogates:
        title: Whether to compare shattering with that of simpler codes.
        <<: *switch
      audit:
        title: Columns to check as confounds.
        <<: *names
      conditions:
        title: >-
          A column of the events. The geometry is also measured within each of its values, and those are
          compared.
        <<: *name
      between:
        title: >-
          A column that puts the participants into groups to compare. It is in `bids.scores`, or else in the
          dataset's `participants.tsv`.
        <<: *name
      measures:
        title: The measures to take, if not all.
        <<: &measures {<<: *names, minItems: 1} # analysis/measures.py lists them
      maps:
        description: a section with a mask, and a radius or parcels
        type: object
        additionalProperties: false
        required: [mask]
        properties:
          mask:
            title: The image of the voxels to map. Maps require it.
            <<: *image
          threshold:
            title: For a graded mask, the least value that counts.
            <<: *positive
          radius:
            title: The radius of the spheres.
            <<: {description: millimetres above 0 and up to 50, type: number, exclusiveMinimum: 0, maximum: 50}
          parcels:
            title: In place of spheres, an image of labels.
            <<: {description: "an image's path, without braces", type: string, pattern: '^[^{}]+$'}
          measures:
            title: What to map. It is decoding, CCGP and parallelism if you leave it out.
            <<: *measures
          rounds:
            title: The rounds of undersampling. It is 1 if you leave it out.
            <<: *rounds
          permutations:
            title: The sign flips of the group's test. It is 5,000 if you leave it out.
            <<: {description: a whole number from 19 to 100000, type: integer, minimum: 19, maximum: 100000}
          pieces:
            title: The jobs per participant's searchlight. It is 8 if you leave it out.
            <<: {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
