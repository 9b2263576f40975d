# What the three papers report, on their own data and under their own protocols. None of it was measured by periop.
# Figures are by cohort, label and metric, then by model.

vr_pred:
  source: "The VR paper's Table 2: 3,890 MIMIC-IV patients, pooled 10-fold cross-validation."
  labels:
    icu_readmission:
      auroc: {seq_transformer: 0.869, count_transformer: 0.821, count_xgboost: 0.825}
      auprc: {seq_transformer: 0.686, count_transformer: 0.560, count_xgboost: 0.625}

dpwm_mimic:
  source: "The DPWM paper's Tables 1 and 3: a MIMIC-IV test split of 6,000, mean of 10 seeds."
  labels:
    mortality:
      auroc: {asa: 0.762, p_possum: 0.808, charlson: 0.721, sort: 0.878, nsqip_lr: 0.831, xgboost: 0.901, dnn: 0.908,
        lstm: 0.875, tcn: 0.868, transformer: 0.882, tft: 0.892, foresight: 0.885, g_transformer: 0.895,
        te_cde: 0.888, dpwm: 0.918}
    any_complication:
      auroc: {asa: 0.681, p_possum: 0.725, charlson: 0.642, sort: 0.761, nsqip_lr: 0.748, xgboost: 0.832, dnn: 0.841,
        lstm: 0.845, tcn: 0.838, transformer: 0.851, tft: 0.858, foresight: 0.852, g_transformer: 0.861,
        te_cde: 0.855, dpwm: 0.883}
      auprc: {xgboost: 0.345, dnn: 0.352, tft: 0.368, g_transformer: 0.378, dpwm: 0.398}
      ece: {xgboost: 0.058, dnn: 0.062, tft: 0.055, g_transformer: 0.052, dpwm: 0.048}

dpwm_eicu:
  source: "The DPWM paper's Tables 1 and 3: 18,500 eICU stays, models trained on MIMIC-IV."
  labels:
    mortality:
      auroc: {asa: 0.755, p_possum: 0.801, charlson: 0.715, sort: 0.858, nsqip_lr: 0.823, xgboost: 0.872, dnn: 0.878,
        lstm: 0.847, tcn: 0.842, transformer: 0.855, tft: 0.862, foresight: 0.856, g_transformer: 0.865,
        te_cde: 0.859, dpwm: 0.866}
    any_complication:
      auroc: {asa: 0.673, p_possum: 0.718, charlson: 0.639, sort: 0.744, nsqip_lr: 0.741, xgboost: 0.815, dnn: 0.821,
        lstm: 0.823, tcn: 0.817, transformer: 0.831, tft: 0.838, foresight: 0.833, g_transformer: 0.841,
        te_cde: 0.836, dpwm: 0.859}
      auprc: {xgboost: 0.328, dnn: 0.335, tft: 0.342, g_transformer: 0.349, dpwm: 0.358}
      ece: {xgboost: 0.055, dnn: 0.061, tft: 0.059, g_transformer: 0.058, dpwm: 0.072}

dpwm_vitaldb: &vitaldb
  source: >-
    The DPWM paper's Tables 1 and 3: a VitalDB test split of 958. VitalDB has no complication codes, so no label here
    is the paper's. It gives no figure for death, as its test split held nine.
  labels:
    complications:
      auroc: {asa: 0.668, p_possum: 0.712, charlson: 0.635, sort: 0.752, nsqip_lr: 0.735, xgboost: 0.801, dnn: 0.808,
        lstm: 0.812, tcn: 0.805, transformer: 0.818, tft: 0.822, foresight: 0.815, g_transformer: 0.824,
        te_cde: 0.819, dpwm: 0.838}
      auprc: {xgboost: 0.118, dnn: 0.125, tft: 0.131, g_transformer: 0.136, dpwm: 0.142}
      ece: {xgboost: 0.068, dnn: 0.071, tft: 0.064, g_transformer: 0.061, dpwm: 0.059}

dpwm_vitaldb_intraop: *vitaldb

pop_mimic: &pop
  source: "The POP paper's results: 11,475 elective admissions at Austin Health, Australia, which are not public."
  labels:
    any_complication:
      auroc: {pop_xgboost: 0.755, pop_lr: 0.747}
      auprc: {pop_xgboost: 0.651, pop_lr: 0.646}
    kidney_failure:
      auroc: {pop_xgboost: 0.869, pop_lr: 0.883}
      auprc: {pop_xgboost: 0.336, pop_lr: 0.308}
    los_class:
      auroc: {pop_xgboost: 0.841, pop_lr: 0.822}
      auprc: {pop_xgboost: 0.741, pop_lr: 0.719}
    readmission_30d:
      auroc: {pop_xgboost: 0.610, pop_lr: 0.622}
      auprc: {pop_xgboost: 0.116, pop_lr: 0.130}
    mortality:
      auroc: {pop_xgboost: 0.866, pop_lr: 0.914}
      auprc: {pop_xgboost: 0.031, pop_lr: 0.044}

pop_vitaldb: *pop
