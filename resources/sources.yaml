# Where the public data is.

records: # by git blob (records.tsv), which brings a file without its name
  blobs: https://api.github.com/repos/brain-machine-intelligence/bigbrain-mvpa-model/git/blobs

replication_records: # those of Heo, Sung and Lee (2021), in the same way
  blobs: https://api.github.com/repos/brain-machine-intelligence/Depression-study/git/blobs

bold: # OSF project 2gyue
  storage: https://files.osf.io/v1/resources/2gyue/providers/osfstorage
  folder: /6836f7ed8ff21163f3d6a5c3/ # files are found by name, at any depth below it
  support: https://osf.io/v27cy/download # an archive, for the session marks if the folder lacks them
  gigabytes: 43
  rois: # the atlas in an ROI's path, and its name there for each side
    vlPFC: {atlas: AAL3, sides: {L: F3TL, R: F3TR}}
    dlPFC: {atlas: AAL, sides: {L: DLPFCL, R: DLPFCR}}
    OFC: {atlas: AAL, sides: {LR: OFC}}
    ACC: {atlas: AAL3, sides: {L: ACCL, R: ACCR}}
    preSMA: {atlas: JuBrain, sides: {L: preSMAL, R: preSMAR}}
    V1: {atlas: AAL3, sides: {L: V1L, R: V1R}}
    HPC: {atlas: AAL3, sides: {L: HIPPOL, R: HIPPOR}}
    vStr: {atlas: AAL3, sides: {L: VentStrL, R: VentStrR}}

people: # OpenNeuro ds003701 v1.0.1, whose repository has the events and only points to the images
  archive: https://github.com/OpenNeuroDatasets/ds003701/archive/a47f0c5792a126cf123d5c6f17236b5bae0d9980.zip
  files: 768
  sha256: ae907c411d66e17f21060d3d7312fe51bcb89da3885033f6a9fbb5d6189fbb8d # of the files' checksums, joined in order
