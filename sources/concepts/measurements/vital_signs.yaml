# Bedside observations. A pressure is from the cuff unless it is named arterial.
category: vital
concepts:
  heart_rate:
    unit: bpm
    plausible: [10, 300]
    summarised: true
    mimic: {220045: Heart Rate}
    eicu: [heartrate, Heart Rate]
    vitaldb: [Solar8000/HR]
  systolic_pressure:
    unit: mmHg
    plausible: [30, 320]
    summarised: true
    mimic: {220179: Non Invasive Blood Pressure systolic, Blood Pressure systolic: null}
    eicu: [noninvasivesystolic, Non-Invasive BP Systolic]
    vitaldb: [Solar8000/NIBP_SBP]
  diastolic_pressure:
    unit: mmHg
    plausible: [10, 220]
    summarised: true
    mimic: {220180: Non Invasive Blood Pressure diastolic, Blood Pressure diastolic: null}
    eicu: [noninvasivediastolic, Non-Invasive BP Diastolic]
    vitaldb: [Solar8000/NIBP_DBP]
  mean_pressure:
    unit: mmHg
    plausible: [20, 250]
    summarised: true
    mimic: {220181: Non Invasive Blood Pressure mean}
    eicu: [noninvasivemean, Non-Invasive BP Mean]
    vitaldb: [Solar8000/NIBP_MBP]
  arterial_systolic_pressure:
    unit: mmHg
    plausible: [30, 320]
    summarised: true
    mimic: {220050: Arterial Blood Pressure systolic, 225309: ART BP Systolic}
    eicu: [systemicsystolic, Invasive BP Systolic]
    vitaldb: [Solar8000/ART_SBP]
  arterial_diastolic_pressure:
    unit: mmHg
    plausible: [10, 220]
    mimic: {220051: Arterial Blood Pressure diastolic, 225310: ART BP Diastolic}
    eicu: [systemicdiastolic, Invasive BP Diastolic]
    vitaldb: [Solar8000/ART_DBP]
  arterial_mean_pressure:
    unit: mmHg
    plausible: [20, 250]
    summarised: true
    mimic: {220052: Arterial Blood Pressure mean, 225312: ART BP Mean}
    eicu: [systemicmean, Invasive BP Mean]
    vitaldb: [Solar8000/ART_MBP]
  respiratory_rate:
    unit: insp/min
    plausible: [1, 90]
    summarised: true
    mimic: {220210: Respiratory Rate, 224690: Respiratory Rate (Total)}
    eicu: [respiration, Respiratory Rate]
    vitaldb: [Solar8000/RR_CO2]
    recorded_in: {Respiratory Rate: {units: [insp/min, /min]}}
  spo2:
    unit: '%'
    plausible: [30, 100]
    summarised: true
    mimic: {220277: O2 saturation pulseoxymetry}
    eicu: [sao2, O2 Saturation]
    vitaldb: [Solar8000/PLETH_SPO2]
  temperature:
    unit: °C
    plausible: [25, 45]
    summarised: true
    mimic: {223762: Temperature Celsius, 223761: Temperature Fahrenheit}
    eicu: [temperature, Temperature (C)]
    vitaldb: [Solar8000/BT]
    recorded_in: {223761: {units: [°F], scale: 0.5555555556, offset: -17.7777777778}}
  gcs:
    unit: points
    plausible: [3, 15]
    eicu: [GCS Total]
  gcs_eye:
    unit: points
    plausible: [1, 4]
    mimic: {220739: GCS - Eye Opening}
  gcs_verbal:
    unit: points
    plausible: [1, 5]
    mimic: {223900: GCS - Verbal Response}
  gcs_motor:
    unit: points
    plausible: [1, 6]
    mimic: {223901: GCS - Motor Response}
  rass:
    unit: points
    plausible: [-5, 4]
    mimic: {228096: Richmond-RAS Scale}
  urine_output:
    unit: mL
    plausible: [0, 6000]
    summarised: true
    mimic:
      226557: R Ureteral Stent
      226558: L Ureteral Stent
      226559: Foley
      226560: Void
      226561: Condom Cath
      226563: Suprapubic
      226564: R Nephrostomy
      226565: L Nephrostomy
      226567: Straight Cath
      226584: Ileoconduit
  chest_drain_output:
    unit: mL
    plausible: [0, 6000]
    mimic: {226588: 'Chest Tube #1', 226589: 'Chest Tube #2', 226592: Mediastinal}
