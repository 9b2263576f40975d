name: clinic_deaths
source: clinic
description: Every operation, as it starts.
labels:
  mortality: {outcome: mortality, description: Death in hospital}
