# Other spellings of a unit, compared without regard to case. A value in any further unit is left out and counted.
mEq/L: [mmol/L]  # only singly charged ions are kept in mEq/L
IU/L: [Units/L, U/L]
K/uL: [K/mcL]
mmHg: [mm Hg]
cmH2O: [cm H2O]
ug/dL: [mcg/dL]
ug/mL: [mcg/mL]
uIU/mL: [mcU/mL, uU/mL]
sec: [seconds]
insp/min: [bpm]
lb: [lbs]
