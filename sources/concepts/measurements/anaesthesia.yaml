# VitalDB's recordings, by the minute, and its totals for the whole anaesthetic.
# A track gives its mean unless another statistic follows its name.
category: vital
concepts:
  bispectral_index:
    unit: points
    plausible: [1, 100]
    summarised: true
    vitaldb: [BIS/BIS]
  suppression_ratio:
    unit: '%'
    plausible: [0, 100]
    vitaldb: [BIS/SR]
  alveolar_concentration:
    unit: MAC
    plausible: [0, 4]
    summarised: true
    vitaldb: [Primus/MAC]
  propofol_rate:
    unit: mL/h
    plausible: [0, 1200]
    summarised: true
    vitaldb: [Orchestra/PPF20_RATE]
  remifentanil_rate:
    unit: mL/h
    plausible: [0, 1200]
    summarised: true
    vitaldb: [Orchestra/RFTN20_RATE, Orchestra/RFTN50_RATE]
    recorded_in: {Orchestra/RFTN50_RATE: {units: [mL/h at 50 ug/mL], scale: 2.5}}
  phenylephrine_rate:
    unit: mL/h
    plausible: [0, 1200]
    vitaldb: [Orchestra/PHEN_RATE]
  noradrenaline_rate:
    unit: mL/h
    plausible: [0, 1200]
    vitaldb: [Orchestra/NEPI_RATE]
  adrenaline_rate:
    unit: mL/h
    plausible: [0, 1200]
    vitaldb: [Orchestra/EPI_RATE]
  dopamine_rate:
    unit: mL/h
    plausible: [0, 1200]
    vitaldb: [Orchestra/DOPA_RATE]
  arterial_wave_mean:
    unit: mmHg
    plausible: [-50, 350]
    vitaldb: [SNUADC/ART]
  arterial_wave_std:
    unit: mmHg
    plausible: [0, 350]
    vitaldb: [SNUADC/ART std]
  arterial_wave_min:
    unit: mmHg
    plausible: [-50, 350]
    vitaldb: [SNUADC/ART min]
  arterial_wave_max:
    unit: mmHg
    plausible: [-50, 350]
    vitaldb: [SNUADC/ART max]
  ecg_wave_mean:
    unit: mV
    plausible: [-10, 10]
    vitaldb: [SNUADC/ECG_II]
  ecg_wave_std:
    unit: mV
    plausible: [0, 10]
    vitaldb: [SNUADC/ECG_II std]
  ecg_wave_min:
    unit: mV
    plausible: [-10, 10]
    vitaldb: [SNUADC/ECG_II min]
  ecg_wave_max:
    unit: mV
    plausible: [-10, 10]
    vitaldb: [SNUADC/ECG_II max]
  pleth_wave_mean:
    unit: units
    plausible: [-200, 400]
    vitaldb: [SNUADC/PLETH]
  pleth_wave_std:
    unit: units
    plausible: [0, 400]
    vitaldb: [SNUADC/PLETH std]
  pleth_wave_min:
    unit: units
    plausible: [-200, 400]
    vitaldb: [SNUADC/PLETH min]
  pleth_wave_max:
    unit: units
    plausible: [-200, 400]
    vitaldb: [SNUADC/PLETH max]
  total_blood_loss:
    unit: mL
    plausible: [0, 50000]
    vitaldb: [intraop_ebl]
  total_urine:
    unit: mL
    plausible: [0, 15000]
    vitaldb: [intraop_uo]
  total_red_cells:
    unit: units
    plausible: [0, 150]
    vitaldb: [intraop_rbc]
  total_plasma:
    unit: units
    plausible: [0, 150]
    vitaldb: [intraop_ffp]
  total_crystalloid:
    unit: mL
    plausible: [0, 50000]
    vitaldb: [intraop_crystalloid]
  total_colloid:
    unit: mL
    plausible: [0, 10000]
    vitaldb: [intraop_colloid]
  total_ephedrine:
    unit: mg
    plausible: [0, 500]
    vitaldb: [intraop_eph]
  total_phenylephrine:
    unit: ug
    plausible: [0, 50000]
    vitaldb: [intraop_phe]
  total_adrenaline:
    unit: ug
    plausible: [0, 50000]
    vitaldb: [intraop_epi]
