items:
  creatinine: [CREA]
recorded_in:
  creatinine: {CREA: {units: [umol/L], scale: 0.01131}}
