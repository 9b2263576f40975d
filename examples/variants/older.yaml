name: older
extends: dpwm_vitaldb
description: Operations on patients aged 65 or over.
criteria:
  older:
    description: Aged 65 or over
    sql: age >= 65
labels:
  los_days: null
  long_stay:
    description: Over 14 calendar days in hospital after the operation, or death in hospital
    sql: stay_days > 14 OR died_in_hospital
groups:
  emergency: emergency
