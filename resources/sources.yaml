# Where the authors publish study 2's data.

records: # by git blob (records.tsv), which brings a file without its name
  blobs: https://api.github.com/repos/brain-machine-intelligence/bigbrain-mvpa-model/git/blobs

bold: # OSF project 2gyue
  storage: https://files.osf.io/v1/resources/2gyue/providers/osfstorage
  folder: /6836f7ed8ff21163f3d6a5c3/
  support: https://osf.io/v27cy/download # an archive that holds the sessions' lengths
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
