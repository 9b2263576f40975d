# The units of a dose. Each amount has its lower-case spellings, with what they are multiplied by, and is followed by
# one of `per`. A dose in any other unit is not kept, though its drug is.
amounts:
  mg: {mg: 1, mg pe: 1, g: 1000, gm: 1000, gram: 1000, grams: 1000}
  ug: {ug: 1, mcg: 1, microgram: 1}
  mL: {ml: 1, l: 1000}
  units: {unit: 1, units: 1, unit(s): 1}
  mEq: {meq: 1, meq.: 1}
  mmol: {mmol: 1}
  tablets: {tab: 1, tablet: 1, cap: 1, capsule: 1, tablet(s) / capsule(s): 1}
  puffs: {puff: 1, puffs: 1}
per:
  "": [""]
  /kg: [/kg]
  /min: [/min]
  /h: [/h, /hr, /hour]
  /day: [/day]
  /kg/min: [/kg/min]
  /kg/h: [/kg/h, /kg/hr, /kg/hour]
