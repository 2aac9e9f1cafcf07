# Study 2's regions of interest, in the order of the figures. Regions are named as in the atlas,
# without _L or _R. Each hemisphere gets a mask of its own unless the ROI is bilateral.

vlPFC: {atlas: AAL3, regions: [Frontal_Inf_Tri]}
dlPFC: {atlas: AAL, regions: [Frontal_Mid]}
OFC:
  atlas: AAL
  regions: [Frontal_Sup_Orb, Frontal_Mid_Orb, Frontal_Inf_Orb, Rectus]
  bilateral: true
ACC: {atlas: AAL3, regions: [ACC_pre, ACC_sup]}
preSMA: # The paper's mask is JuBrain's, which may not be redistributed.
  atlas: AAL3
  regions: [Supp_Motor_Area]
  in_front_of: 0 # mm
  note: a stand-in, AAL3's supplementary motor area in front of y = 0
V1: {atlas: AAL3, regions: [Calcarine]}
HPC: {atlas: AAL3, regions: [Hippocampus]}
vStr: {atlas: AAL3, regions: [N_Acc]}
