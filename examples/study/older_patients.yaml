name: older_patients
extends: dpwm_vitaldb
description: Operations on patients aged 65 or over.
criteria:
  older: {description: Aged 65 or over, sql: age >= 65}
features: [nutrition.sql]
