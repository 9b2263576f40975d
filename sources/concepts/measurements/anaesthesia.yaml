# VitalDB's recordings, by the minute, and its totals for the whole anaesthetic.
# A track gives its mean unless another statistic follows its name.
category: vital
concepts:
  bispectral_index:
    unit: points
    plausible: [1, 100]
    summarised: true
  suppression_ratio:
    unit: '%'
    plausible: [0, 100]
  alveolar_concentration:
    unit: MAC
    plausible: [0, 4]
    summarised: true
  propofol_rate:
    unit: mL/h
    plausible: [0, 1200]
    summarised: true
  remifentanil_rate:
    unit: mL/h
    plausible: [0, 1200]
    summarised: true
  phenylephrine_rate:
    unit: mL/h
    plausible: [0, 1200]
  noradrenaline_rate:
    unit: mL/h
    plausible: [0, 1200]
  adrenaline_rate:
    unit: mL/h
    plausible: [0, 1200]
  dopamine_rate:
    unit: mL/h
    plausible: [0, 1200]
  arterial_wave_mean:
    unit: mmHg
    plausible: [-50, 350]
  arterial_wave_std:
    unit: mmHg
    plausible: [0, 350]
  arterial_wave_min:
    unit: mmHg
    plausible: [-50, 350]
  arterial_wave_max:
    unit: mmHg
    plausible: [-50, 350]
  ecg_wave_mean:
    unit: mV
    plausible: [-10, 10]
  ecg_wave_std:
    unit: mV
    plausible: [0, 10]
  ecg_wave_min:
    unit: mV
    plausible: [-10, 10]
  ecg_wave_max:
    unit: mV
    plausible: [-10, 10]
  pleth_wave_mean:
    unit: units
    plausible: [-200, 400]
  pleth_wave_std:
    unit: units
    plausible: [0, 400]
  pleth_wave_min:
    unit: units
    plausible: [-200, 400]
  pleth_wave_max:
    unit: units
    plausible: [-200, 400]
  total_blood_loss:
    unit: mL
    plausible: [0, 50000]
  total_urine:
    unit: mL
    plausible: [0, 15000]
  total_red_cells:
    unit: units
    plausible: [0, 150]
  total_plasma:
    unit: units
    plausible: [0, 150]
  total_crystalloid:
    unit: mL
    plausible: [0, 50000]
  total_colloid:
    unit: mL
    plausible: [0, 10000]
  total_ephedrine:
    unit: mg
    plausible: [0, 500]
  total_phenylephrine:
    unit: ug
    plausible: [0, 50000]
  total_adrenaline:
    unit: ug
    plausible: [0, 50000]
