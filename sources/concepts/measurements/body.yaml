# Body size and physical status, which change too slowly for a look-back window.
category: demographic
concepts:
  height:
    unit: cm
    plausible: [100, 250]
    mimic: {226730: Height (cm), 226707: Height, Height (Inches): null}
    eicu: [admissionheight]
    vitaldb: [height]
    recorded_in: {226707: {units: [Inch], scale: 2.54}, Height (Inches): {units: [Inch], scale: 2.54}}
  weight:
    unit: kg
    plausible: [20, 450]
    mimic: {226512: Admission Weight (Kg), 224639: Daily Weight, 226531: Admission Weight (lbs.), Weight (Lbs): null}
    eicu: [admissionweight]
    vitaldb: [weight]
    recorded_in: {226531: {units: [lb], scale: 0.45359237}, Weight (Lbs): {units: [lb], scale: 0.45359237}}
  bmi:
    unit: kg/m2
    plausible: [8, 120]
    mimic: {BMI (kg/m2): null}
  asa:
    unit: class
    plausible: [1, 6]
    vitaldb: [asa]
