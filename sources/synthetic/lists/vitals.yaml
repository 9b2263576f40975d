# ICU charting, by the formula of labs.yaml. `drift` scales how far a value moves from a stay's first round to its last
# (see measurements.vital_signs). `every`: charted in one round of so many. `cardiac`: only after heart surgery.
# mimic: [itemid, label, category, unit]; eicu: [table, column or nursingchartcelltypevalname].

- {name: heart_rate, organ: heart, typical: 84, slope: 0.04, noise: 0.03, digits: 0, drift: 0.2, every: 1,
   mimic: ["220045", Heart Rate, Routine Vital Signs, bpm], eicu: [vitalPeriodic, heartrate]}
- {name: respiratory_rate, organ: lung, typical: 18, slope: 0.05, noise: 0.05, digits: 0, drift: 0.25, every: 1,
   mimic: ["220210", Respiratory Rate, Respiratory, insp/min], eicu: [vitalPeriodic, respiration]}
- {name: spo2, organ: lung, typical: 96, slope: -0.008, noise: 0.006, digits: 0, drift: -0.02, every: 1, ceiling: 100,
   mimic: ["220277", O2 saturation pulseoxymetry, Respiratory, "%"], eicu: [vitalPeriodic, sao2]}
- {name: systolic_pressure, organ: heart, typical: 118, slope: -0.04, noise: 0.04, digits: 0, drift: -0.12, every: 1,
   mimic: ["220179", Non Invasive Blood Pressure systolic, Routine Vital Signs, mmHg], eicu: [vitalAperiodic, noninvasivesystolic]}
- {name: mean_pressure, organ: heart, typical: 84, slope: -0.03, noise: 0.04, digits: 0, drift: 0, every: 2,
   mimic: ["220181", Non Invasive Blood Pressure mean, Routine Vital Signs, mmHg], eicu: [vitalAperiodic, noninvasivemean]}
- {name: temperature, organ: inflammation, typical: 98.6, slope: 0.005, noise: 0.004, digits: 1, drift: 0, every: 4,
   mimic: ["223761", Temperature Fahrenheit, Routine Vital Signs, °F], eicu: [nurseCharting, Temperature (F)]}
- {name: heart_rate_alarm, organ: heart, typical: 120, slope: 0.02, noise: 0.04, digits: 0, drift: 0, every: 8,
   mimic: ["220046", Heart rate Alarm - High, Alarms, bpm]}
- {name: pulmonary_pressure, organ: heart, typical: 34, slope: 0.18, noise: 0.08, digits: 0, drift: 0, every: 4, cardiac: true,
   mimic: ["220059", Pulmonary Artery Pressure systolic, Hemodynamics, mmHg], eicu: [vitalPeriodic, pasystolic]}
- {name: cardiac_output, organ: heart, typical: 4.9, slope: -0.14, noise: 0.08, digits: 1, drift: 0, every: 4, cardiac: true,
   mimic: ["220088", Cardiac Output (thermodilution), Hemodynamics, L/min], eicu: [vitalAperiodic, cardiacoutput]}
