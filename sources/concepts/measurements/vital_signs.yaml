# Bedside observations. A pressure is from the cuff unless it is named arterial.
category: vital
concepts:
  heart_rate:
    unit: bpm
    plausible: [10, 300]
    summarised: true
  systolic_pressure:
    unit: mmHg
    plausible: [30, 320]
    summarised: true
  diastolic_pressure:
    unit: mmHg
    plausible: [10, 220]
    summarised: true
  mean_pressure:
    unit: mmHg
    plausible: [20, 250]
    summarised: true
  arterial_systolic_pressure:
    unit: mmHg
    plausible: [30, 320]
    summarised: true
  arterial_diastolic_pressure:
    unit: mmHg
    plausible: [10, 220]
  arterial_mean_pressure:
    unit: mmHg
    plausible: [20, 250]
    summarised: true
  respiratory_rate:
    unit: insp/min
    plausible: [1, 90]
    summarised: true
  spo2:
    unit: '%'
    plausible: [30, 100]
    summarised: true
  temperature:
    unit: °C
    plausible: [25, 45]
    summarised: true
  gcs:
    unit: points
    plausible: [3, 15]
  gcs_eye:
    unit: points
    plausible: [1, 4]
  gcs_verbal:
    unit: points
    plausible: [1, 5]
  gcs_motor:
    unit: points
    plausible: [1, 6]
  rass:
    unit: points
    plausible: [-5, 4]
  urine_output:
    unit: mL
    plausible: [0, 6000]
    summarised: true
  chest_drain_output:
    unit: mL
    plausible: [0, 6000]
