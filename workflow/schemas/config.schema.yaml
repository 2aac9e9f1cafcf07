$schema: https://json-schema.org/draft/2020-12/schema
# Each description completes the error message "KEY must be ...".
description: a set of keys and values
type: object
additionalProperties: false
properties:
  results:
    description: a folder, without braces in its name
    type: string
    pattern: '^[^{}]+$'
  seed: {description: a whole number from 0, type: integer, minimum: 0}
  behaviour: {description: simulated or a folder of .mat records, type: string, minLength: 1}
  bold: {description: simulated, type: string, minLength: 1}
  cpro:
    description: a section of settings
    type: object
    additionalProperties: false
    properties:
      scales:
        description: a list of two or more different numbers
        type: array
        minItems: 2
        uniqueItems: true
        items: &positive {description: a number above 0, type: number, exclusiveMinimum: 0}
      seeds: {description: a whole number from 2 to 1000, type: integer, minimum: 2, maximum: 1000}
      units: {description: a whole number from 2 to 1024, type: integer, minimum: 2, maximum: 1024}
      epochs: &count {description: a whole number from 1, type: integer, minimum: 1}
      learning_rate: *positive
      evaluate_every: *count
      folds: {description: a whole number from 2 to 32, type: integer, minimum: 2, maximum: 32}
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
      participants:
        description: all or a whole number from 3
        anyOf: [{enum: [all]}, {type: integer, minimum: 3}]
      tr: {description: seconds from 0.5 to 10, type: number, minimum: 0.5, maximum: 10}
      lag: {description: seconds from 0 to 20, type: number, minimum: 0, maximum: 20}
      rounds: {description: a whole number from 1 to 1000, type: integer, minimum: 1, maximum: 1000}
      svm_c: {description: a number above 0 and up to 100, type: number, exclusiveMinimum: 0, maximum: 100}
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
            additionalProperties: false
            properties:
              vlPFC: &geometry
                description: none, compressed, factorised or nonlinear
                enum: [none, compressed, factorised, nonlinear]
              dlPFC: *geometry
              OFC: *geometry
              ACC: *geometry
              preSMA: *geometry
              V1: *geometry
              HPC: *geometry
              vStr: *geometry
