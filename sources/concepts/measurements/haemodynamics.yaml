# Central pressures, flow, and the alarm limits that staff set.
category: vital
concepts:
  pulmonary_systolic_pressure:
    unit: mmHg
    plausible: [5, 160]
  pulmonary_diastolic_pressure:
    unit: mmHg
    plausible: [0, 100]
  pulmonary_mean_pressure:
    unit: mmHg
    plausible: [2, 120]
  wedge_pressure:
    unit: mmHg
    plausible: [0, 60]
  central_venous_pressure:
    unit: mmHg
    plausible: [-5, 50]
  cardiac_output:
    unit: L/min
    plausible: [0.5, 25]
  stroke_volume_variation:
    unit: '%'
    plausible: [0, 70]
  vascular_resistance:
    unit: dyn.s/cm5
    plausible: [100, 6000]
  mixed_venous_saturation:
    unit: '%'
    plausible: [10, 100]
  heart_rate_alarm_high:
    unit: bpm
    plausible: [40, 300]
  heart_rate_alarm_low:
    unit: bpm
    plausible: [10, 200]
  pressure_alarm_high:
    unit: mmHg
    plausible: [40, 300]
  pressure_alarm_low:
    unit: mmHg
    plausible: [10, 200]
  arterial_pressure_alarm_high:
    unit: mmHg
    plausible: [40, 300]
  arterial_pressure_alarm_low:
    unit: mmHg
    plausible: [10, 200]
  pulmonary_pressure_alarm_high:
    unit: mmHg
    plausible: [5, 200]
  pulmonary_pressure_alarm_low:
    unit: mmHg
    plausible: [0, 100]
  central_venous_pressure_alarm_high:
    unit: mmHg
    plausible: [0, 100]
  central_venous_pressure_alarm_low:
    unit: mmHg
    plausible: [-10, 50]
  spo2_alarm_low:
    unit: '%'
    plausible: [50, 100]
  respiratory_rate_alarm_high:
    unit: insp/min
    plausible: [5, 100]
  respiratory_rate_alarm_low:
    unit: insp/min
    plausible: [0, 50]
