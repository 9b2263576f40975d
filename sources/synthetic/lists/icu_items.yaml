# MIMIC-IV's d_items rows for everything but the vital signs.

- {name: weight, itemid: 226512, label: Admission Weight (Kg), linksto: chartevents, category: General, unit: kg}
- {name: height, itemid: 226730, label: Height (cm), linksto: chartevents, category: General, unit: cm}
- {name: urine, itemid: 226559, label: Foley, linksto: outputevents, category: Output, unit: mL}
- {name: irrigant_in, itemid: 227488, label: GU Irrigant Volume In, linksto: outputevents, category: Output, unit: mL}
- {name: irrigant_out, itemid: 227489, label: GU Irrigant/Urine Volume Out, linksto: outputevents, category: Output, unit: mL}
- {name: propofol, itemid: 222168, label: Propofol, linksto: inputevents, category: Medications, unit: mg}
- {name: norepinephrine, itemid: 221906, label: Norepinephrine, linksto: inputevents, category: Medications, unit: mg}
- {name: insulin, itemid: 223258, label: Insulin - Regular, linksto: inputevents, category: Medications, unit: units}
- {name: ventilation, itemid: 225792, label: Invasive Ventilation, linksto: procedureevents, category: 2-Ventilation}
- {name: intubation, itemid: 224385, label: Intubation, linksto: procedureevents, category: 1-Intubation/Extubation}
- {name: extubation, itemid: 227194, label: Extubation, linksto: procedureevents, category: 1-Intubation/Extubation}
- {name: dialysis, itemid: 225802, label: Dialysis - CRRT, linksto: procedureevents, category: Dialysis}
