like: tables
title: MEDS
setting: The user's own MEDS dataset.
opener: periop.sources.meds.dataset:open_dataset
follow_up_ends: null

outcomes:
  readmission:
    sql: [readmission]
    at_home: true
    from_discharge: true
    needs: [deaths, urgency]
    note: >-
      Readmission sees only this dataset's admissions. It is undercounted for a discharge in the last days that the
      dataset covers, which MEDS does not state.
unsupported_outcomes: {}
