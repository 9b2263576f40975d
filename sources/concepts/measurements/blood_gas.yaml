# Blood gases, arterial and venous alike, and what the gas analyser measures in whole blood.
category: lab
fluid: Blood
concepts:
  ph:
    unit: units
    plausible: [6.3, 8]
    summarised: true
    mimic: {50820: pH}
    eicu: [pH]
    vitaldb: [ph, preop_ph]
  po2:
    unit: mmHg
    plausible: [10, 800]
    summarised: true
    mimic: {50821: pO2}
    eicu: [paO2]
    vitaldb: [po2, preop_pao2]
  pco2:
    unit: mmHg
    plausible: [5, 250]
    summarised: true
    mimic: {50818: pCO2}
    eicu: [paCO2]
    vitaldb: [pco2, preop_paco2]
  base_excess:
    unit: mEq/L
    plausible: [-45, 45]
    summarised: true
    mimic: {50802: Base Excess}
    eicu: [Base Excess, Base Deficit]
    vitaldb: [be, preop_be]
    recorded_in: {Base Deficit: {units: [mEq/L], scale: -1}}
  lactate:
    unit: mmol/L
    plausible: [0.1, 40]
    summarised: true
    mimic: {50813: Lactate}
    eicu: [lactate]
    vitaldb: [lac]
  gas_bicarbonate:
    unit: mEq/L
    plausible: [1, 70]
    mimic: {50803: 'Calculated Bicarbonate, Whole Blood'}
    eicu: [HCO3]
    vitaldb: [hco3, preop_hco3]
  total_co2:
    unit: mEq/L
    plausible: [1, 80]
    mimic: {50804: Calculated Total CO2}
    eicu: [Total CO2]
  oxygen_saturation:
    unit: '%'
    plausible: [5, 100]
    mimic: {50817: Oxygen Saturation}
    eicu: [O2 Sat (%)]
    vitaldb: [sao2, preop_sao2]
  alveolar_arterial_gradient:
    unit: mmHg
    plausible: [0, 750]
    mimic: {50801: Alveolar-arterial Gradient}
  carboxyhaemoglobin:
    unit: '%'
    plausible: [0, 80]
    mimic: {50805: Carboxyhemoglobin}
    eicu: [Carboxyhemoglobin]
  methaemoglobin:
    unit: '%'
    plausible: [0, 80]
    mimic: {50814: Methemoglobin}
    eicu: [Methemoglobin]
  ionised_calcium:
    unit: mmol/L
    plausible: [0.5, 3.5]  # some eICU hospitals give mmol/L as mg/dL, which would convert to about 0.3
    mimic: {50808: Free Calcium}
    eicu: [ionized calcium]
    vitaldb: [ica]
    recorded_in: {ionized calcium: {units: [mg/dL], scale: 0.2495}}
  gas_sodium:
    unit: mEq/L
    plausible: [90, 190]
    mimic: {50824: 'Sodium, Whole Blood'}
  gas_potassium:
    unit: mEq/L
    plausible: [1, 12]
    mimic: {50822: 'Potassium, Whole Blood'}
  gas_chloride:
    unit: mEq/L
    plausible: [50, 160]
    mimic: {50806: 'Chloride, Whole Blood'}
  gas_glucose:
    unit: mg/dL
    plausible: [5, 2500]
    mimic: {50809: Glucose}
  gas_creatinine:
    unit: mg/dL
    plausible: [0.1, 30]
    mimic: {52024: 'Creatinine, Whole Blood'}
  gas_haemoglobin:
    unit: g/dL
    plausible: [1.5, 25]
    mimic: {50811: Hemoglobin}
  gas_haematocrit:
    unit: '%'
    plausible: [5, 75]
    mimic: {50810: 'Hematocrit, Calculated'}
  gas_fio2:
    unit: '%'
    plausible: [20, 100]
    mimic: {50816: Oxygen}
    eicu: [FiO2]
  gas_peep:
    unit: cmH2O
    plausible: [0, 40]
    mimic: {50819: PEEP}
    eicu: [PEEP]
  gas_tidal_volume:
    unit: mL
    plausible: [0, 2500]
    mimic: {50826: Tidal Volume}
    eicu: [TV]
    recorded_in: {TV: {units: [mls]}}
  gas_oxygen_flow:
    unit: L/min
    plausible: [0, 100]
    mimic: {50815: O2 Flow}
    eicu: [LPM O2]
  gas_temperature:
    unit: °C
    plausible: [15, 45]
    mimic: {50825: Temperature}
