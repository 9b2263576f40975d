# Central pressures, flow, and the alarm limits that staff set.
category: vital
concepts:
  pulmonary_systolic_pressure:
    unit: mmHg
    plausible: [5, 160]
    mimic: {220059: Pulmonary Artery Pressure systolic}
    eicu: [pasystolic]
    vitaldb: [Solar8000/PA_SBP]
  pulmonary_diastolic_pressure:
    unit: mmHg
    plausible: [0, 100]
    mimic: {220060: Pulmonary Artery Pressure diastolic}
    eicu: [padiastolic]
    vitaldb: [Solar8000/PA_DBP]
  pulmonary_mean_pressure:
    unit: mmHg
    plausible: [2, 120]
    mimic: {220061: Pulmonary Artery Pressure mean}
    eicu: [pamean]
    vitaldb: [Solar8000/PA_MBP]
  wedge_pressure:
    unit: mmHg
    plausible: [0, 60]
    mimic: {223771: PCWP}
    eicu: [paop]
  central_venous_pressure:
    unit: mmHg
    plausible: [-5, 50]
    mimic: {220074: Central Venous Pressure}
    eicu: [cvp]
    vitaldb: [Solar8000/CVP]
  cardiac_output:
    unit: L/min
    plausible: [0.5, 25]
    mimic: {220088: Cardiac Output (thermodilution), 224842: Cardiac Output (CCO)}
    eicu: [cardiacoutput]
    vitaldb: [Vigileo/CO, EV1000/CO, Vigilance/CO]
  stroke_volume_variation:
    unit: '%'
    plausible: [0, 70]
    vitaldb: [Vigileo/SVV, EV1000/SVV]
  vascular_resistance:
    unit: dyn.s/cm5
    plausible: [100, 6000]
    eicu: [svr]
    vitaldb: [EV1000/SVR]
  mixed_venous_saturation:
    unit: '%'
    plausible: [10, 100]
    mimic: {223772: SvO2}
    vitaldb: [Vigilance/SVO2]
  heart_rate_alarm_high:
    unit: bpm
    plausible: [40, 300]
    mimic: {220046: Heart rate Alarm - High}
  heart_rate_alarm_low:
    unit: bpm
    plausible: [10, 200]
    mimic: {220047: Heart Rate Alarm - Low}
  pressure_alarm_high:
    unit: mmHg
    plausible: [40, 300]
    mimic: {223751: Non-Invasive Blood Pressure Alarm - High}
  pressure_alarm_low:
    unit: mmHg
    plausible: [10, 200]
    mimic: {223752: Non-Invasive Blood Pressure Alarm - Low}
  arterial_pressure_alarm_high:
    unit: mmHg
    plausible: [40, 300]
    mimic: {220058: Arterial Blood Pressure Alarm - High, 227537: ART Blood Pressure Alarm - High}
  arterial_pressure_alarm_low:
    unit: mmHg
    plausible: [10, 200]
    mimic: {220056: Arterial Blood Pressure Alarm - Low, 227538: ART Blood Pressure Alarm - Low}
  pulmonary_pressure_alarm_high:
    unit: mmHg
    plausible: [5, 200]
    mimic: {220063: Pulmonary Artery Pressure Alarm - High}
  pulmonary_pressure_alarm_low:
    unit: mmHg
    plausible: [0, 100]
    mimic: {220066: Pulmonary Artery Pressure Alarm - Low}
  central_venous_pressure_alarm_high:
    unit: mmHg
    plausible: [0, 100]
    mimic: {220072: Central Venous Pressure Alarm - High}
  central_venous_pressure_alarm_low:
    unit: mmHg
    plausible: [-10, 50]
    mimic: {220073: Central Venous Pressure  Alarm - Low}
  spo2_alarm_low:
    unit: '%'
    plausible: [50, 100]
    mimic: {223770: O2 Saturation Pulseoxymetry Alarm - Low}
  respiratory_rate_alarm_high:
    unit: insp/min
    plausible: [5, 100]
    mimic: {224161: Resp Alarm - High}
  respiratory_rate_alarm_low:
    unit: insp/min
    plausible: [0, 50]
    mimic: {224162: Resp Alarm - Low}
