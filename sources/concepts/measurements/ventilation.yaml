# Oxygen and ventilator settings. One mbar is 1.0197 cmH2O.
category: vital
concepts:
  fio2:
    unit: '%'
    plausible: [20, 100]
    mimic: {223835: Inspired O2 Fraction}
    vitaldb: [Primus/FIO2]
  oxygen_flow:
    unit: L/min
    plausible: [0, 100]
    mimic: {223834: O2 Flow}
  peep:
    unit: cmH2O
    plausible: [0, 40]
    mimic: {220339: PEEP set}
    vitaldb: [Primus/PEEP_MBAR]
    recorded_in: {Primus/PEEP_MBAR: {units: [mbar], scale: 1.0197}}
  peak_airway_pressure:
    unit: cmH2O
    plausible: [0, 90]
    mimic: {224695: Peak Insp. Pressure}
    vitaldb: [Primus/PIP_MBAR]
    recorded_in: {Primus/PIP_MBAR: {units: [mbar], scale: 1.0197}}
  tidal_volume:
    unit: mL
    plausible: [10, 2500]
    mimic: {224685: Tidal Volume (observed)}
    vitaldb: [Primus/TV]
  minute_volume:
    unit: L/min
    plausible: [0.1, 50]
    mimic: {224687: Minute Volume}
    vitaldb: [Primus/MV]
  etco2:
    unit: mmHg
    plausible: [5, 120]
    summarised: true
    mimic: {228640: EtCO2}
    eicu: [etco2]
    vitaldb: [Primus/ETCO2]
