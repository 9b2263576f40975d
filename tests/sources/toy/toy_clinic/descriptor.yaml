title: Toy clinic
setting: A made-up hospital.
timeline: patient
outcomes:
  mortality: {sql: [mortality]}
  los_days: {sql: [stay], kind: days, windowed: false}
