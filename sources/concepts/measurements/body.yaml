# Body size and physical status, which change too slowly for a look-back window.
category: demographic
concepts:
  height:
    unit: cm
    plausible: [100, 250]
  weight:
    unit: kg
    plausible: [20, 450]
  bmi:
    unit: kg/m2
    plausible: [8, 120]
  asa:
    unit: class
    plausible: [1, 6]
