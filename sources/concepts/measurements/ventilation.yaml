# Oxygen and ventilator settings. One mbar is 1.0197 cmH2O.
category: vital
concepts:
  fio2:
    unit: '%'
    plausible: [20, 100]
  oxygen_flow:
    unit: L/min
    plausible: [0, 100]
  peep:
    unit: cmH2O
    plausible: [0, 40]
  peak_airway_pressure:
    unit: cmH2O
    plausible: [0, 90]
  tidal_volume:
    unit: mL
    plausible: [10, 2500]
  minute_volume:
    unit: L/min
    plausible: [0.1, 50]
  etco2:
    unit: mmHg
    plausible: [5, 120]
    summarised: true
