# Blood gases, and what the gas analyser measures in whole blood. pH, pO2, pCO2 and saturation are kept apart once the
# specimen is known to be venous.
category: lab
fluid: Blood
concepts:
  ph:
    unit: units
    plausible: [6.3, 8]
    summarised: true
  po2:
    unit: mmHg
    plausible: [10, 800]
    summarised: true
  pco2:
    unit: mmHg
    plausible: [5, 250]
    summarised: true
  base_excess:
    unit: mEq/L
    plausible: [-45, 45]
    summarised: true
  lactate:
    unit: mmol/L
    plausible: [0.1, 40]
    summarised: true
  gas_bicarbonate:
    unit: mEq/L
    plausible: [1, 70]
  total_co2:
    unit: mEq/L
    plausible: [1, 80]
  oxygen_saturation:
    unit: '%'
    plausible: [5, 100]
  venous_ph:
    unit: units
    plausible: [6.3, 8]
  venous_po2:
    unit: mmHg
    plausible: [10, 800]
  venous_pco2:
    unit: mmHg
    plausible: [5, 250]
  venous_oxygen_saturation:
    unit: '%'
    plausible: [5, 100]
  alveolar_arterial_gradient:
    unit: mmHg
    plausible: [0, 750]
  carboxyhaemoglobin:
    unit: '%'
    plausible: [0, 80]
  methaemoglobin:
    unit: '%'
    plausible: [0, 80]
  ionised_calcium:
    unit: mmol/L
    plausible: [0.5, 3.5]
  gas_sodium:
    unit: mEq/L
    plausible: [90, 190]
  gas_potassium:
    unit: mEq/L
    plausible: [1, 12]
  gas_chloride:
    unit: mEq/L
    plausible: [50, 160]
  gas_glucose:
    unit: mg/dL
    plausible: [5, 2500]
  gas_creatinine:
    unit: mg/dL
    plausible: [0.1, 30]
  gas_haemoglobin:
    unit: g/dL
    plausible: [1.5, 25]
  gas_haematocrit:
    unit: '%'
    plausible: [5, 75]
  gas_fio2:
    unit: '%'
    plausible: [20, 100]
  gas_peep:
    unit: cmH2O
    plausible: [0, 40]
  gas_tidal_volume:
    unit: mL
    plausible: [0, 2500]
  gas_oxygen_flow:
    unit: L/min
    plausible: [0, 100]
  gas_temperature:
    unit: °C
    plausible: [15, 45]
