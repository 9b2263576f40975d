name: nutrition
source: vitaldb
description: Adult operations, with features of nutrition and anaemia.
anchor: before_anaesthesia
criteria:
  adult: Aged 18 or over
labels:
  long_stay: {outcome: long_stay, description: Over 7 days in hospital after the operation}
features: [alb_hb.sql, more.py:anaemia]
