# What can follow an operation. Log-odds are `base` + the sum of `burden` x each organ's state on the eve of the
# operation, plus the terms in outcomes.py. diagnosis: [ICD-9, ICD-10], billed with chance `billed`;
# problem: eICU's diagnosisstring, with its icd9code in problem_codes.

- {outcome: mortality, base: -3.4, burden: {heart: 0.9, lung: 0.9, frailty: 1.1, kidney: 0.5, inflammation: 0.5}}
- {outcome: aki, base: -2.7, burden: {kidney: 1.6, heart: 0.7, frailty: 0.3}, diagnosis: ["5849", N179], billed: 0.7,
   problem: renal|disorder of kidney|acute renal failure, problem_codes: "584.9, N17.9"}
- {outcome: sepsis, base: -3.5, burden: {frailty: 1.6, inflammation: 0.9, lung: 0.4}, diagnosis: ["0389", A419], billed: 1,
   problem: cardiovascular|shock / hypotension|sepsis, problem_codes: "038.9, A41.9"}
- {outcome: cardiac, base: -3.4, burden: {heart: 1.9, kidney: 0.4}, diagnosis: ["41071", I214], billed: 1,
   problem: cardiovascular|chest pain / ASHD|acute coronary syndrome|acute myocardial infarction (no ST elevation),
   problem_codes: "410.71, I21.4"}
- {outcome: respiratory_failure, base: -3.4, burden: {lung: 1.9, frailty: 0.4}, diagnosis: ["51881", J9601], billed: 1,
   problem: pulmonary|respiratory failure|acute respiratory failure, problem_codes: "518.81, J96.00"}
- {outcome: vte, base: -3.4, burden: {frailty: 1.0, lung: 0.8, inflammation: 0.8}, diagnosis: ["45340", I82409], billed: 1,
   problem: pulmonary|disorders of vasculature|pulmonary embolism, problem_codes: "415.19, I26.99"}
- {outcome: arrhythmia, base: -2.1, burden: {heart: 1.4, lung: 0.4}, diagnosis: ["42731", I4891], billed: 1,
   problem: cardiovascular|arrhythmias|atrial fibrillation, problem_codes: "427.31, I48.0"}
- {outcome: delirium, base: -2.2, burden: {frailty: 1.5, inflammation: 0.5}, diagnosis: ["2930", F05], billed: 1,
   problem: neurologic|altered mental status / pain|delirium, problem_codes: "293.0, F05"}
- {outcome: heart_failure, base: -2.4, burden: {heart: 1.5, kidney: 0.6}, diagnosis: ["42821", I5021], billed: 1,
   problem: cardiovascular|ventricular disorders|congestive heart failure, problem_codes: "428.0, I50.9"}
- {outcome: stroke, base: -3.8, burden: {heart: 0.5}, diagnosis: ["43491", I639], billed: 1}
- {outcome: readmission, base: -1.7, burden: {frailty: 1.0, heart: 0.6, kidney: 0.5}}
