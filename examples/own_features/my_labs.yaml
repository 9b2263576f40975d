haemolysis_index:
  items: [50934]
  unit: index
  plausible: [0, 2000]
  summarised: true
pleural_protein:
  items: [51059]
  unit: g/L
  plausible: [0, 100]
  recorded_in: {51059: {units: [g/dL], scale: 10}}
