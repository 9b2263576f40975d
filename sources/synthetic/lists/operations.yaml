# Why a patient is admitted. Shares and rates are invented; codes and names are real.
#   share      relative frequency among operative (or among medical) admissions
#   severity   added to every outcome's log-odds; also lengthens the operation and the stay
#   icu        chance of a planned ICU stay; elective: chance that the admission is planned
#   presents   an outcome that an emergency patient may already have on arrival
#   procedure, diagnosis   [ICD-9, ICD-10]
#   apache     organ system|name in eICU; vitaldb: [department, optype, opname, dx, approach]
# An entry without `apache` or `vitaldb` does not occur in that source.

- {reason: aortic_valve, share: 17, severity: 0.2, icu: 1, elective: 0.7, service: CSURG, drg: 220, valve: true,
   procedure: ["3521", 02RF08Z], diagnosis: ["4241", I350], apache: Cardiovascular|Aortic valve replacement (isolated)}
- {reason: transcatheter_aortic_valve, share: 5, severity: -0.2, icu: 0.9, elective: 0.8, service: CSURG, drg: 266, valve: true,
   procedure: ["3505", 02RF38Z], diagnosis: ["4241", I350]}
- {reason: mitral_valve, share: 7, severity: 0.4, icu: 1, elective: 0.65, service: CSURG, drg: 220, valve: true,
   procedure: ["3523", 02RG08Z], diagnosis: ["4240", I340], apache: Cardiovascular|Mitral valve replacement}
- {reason: mitral_repair, share: 3, severity: 0.1, icu: 1, elective: 0.8, service: CSURG, drg: 220,
   procedure: ["3512", 02UG0JZ], diagnosis: ["4240", I340], apache: Cardiovascular|Mitral valve repair}
- {reason: coronary_bypass, share: 7, severity: 0.1, icu: 1, elective: 0.5, service: CSURG, drg: 236, presents: cardiac,
   procedure: ["3612", 021109W], diagnosis: ["41401", I2510], apache: "Cardiovascular|CABG alone, coronary artery bypass grafting"}
- {reason: colectomy, share: 16, severity: 0.2, icu: 0.15, elective: 0.6, service: SURG, drg: 330, presents: sepsis,
   procedure: ["4573", 0DTF0ZZ], diagnosis: ["1536", C182],
   apache: "Gastrointestinal|Cancer-colon/rectal, surgery for (including abdominoperineal resections)",
   vitaldb: [General surgery, Colorectal, Hemicolectomy, "Colon cancer, ascending", Open]}
- {reason: cholecystectomy, share: 12, severity: -0.8, icu: 0.02, elective: 0.55, service: SURG, drg: 418, presents: sepsis,
   procedure: ["5123", 0FT44ZZ], diagnosis: ["57400", K8000],
   apache: "Gastrointestinal|Cholecystectomy/cholangitis, surgery for (gallbladder removal)",
   vitaldb: [General surgery, Biliary/Pancreas, Cholecystectomy, Gallbladder stone without obstruction, Videoscopic]}
- {reason: lung_lobectomy, share: 8, severity: 0.1, icu: 0.3, elective: 0.9, service: TSURG, drg: 164,
   procedure: ["3249", 0BTC0ZZ], diagnosis: ["1623", C3411], apache: Respiratory|Thoracotomy for lung cancer,
   vitaldb: [Thoracic surgery, Major resection, Lung lobectomy, Lung cancer right, Videoscopic]}
- {reason: gastrectomy, share: 5, severity: 0.3, icu: 0.3, elective: 0.85, service: SURG, drg: 327,
   procedure: ["4399", 0DT60ZZ], diagnosis: ["1519", C169],
   vitaldb: [General surgery, Stomach, Total gastrectomy, Advanced gastric cancer, Open]}
- {reason: hip_replacement, share: 9, severity: -0.6, icu: 0.02, elective: 0.8, service: ORTHO, drg: 470,
   procedure: ["8151", 0SRB0JZ], diagnosis: ["71535", M1612], apache: "Musculoskeletal/Skin|Hip replacement, total (non-traumatic)"}
- {reason: leg_bypass, share: 5, severity: 0.2, icu: 0.2, elective: 0.5, service: VSURG, drg: 253,
   procedure: ["3929", 041K0JL], diagnosis: ["44021", I70211], apache: "Cardiovascular|Graft, femoral-popliteal bypass"}
- {reason: brain_tumour, share: 3, severity: 0, icu: 0.8, elective: 0.6, service: NSURG, drg: 26,
   procedure: ["0159", 00B00ZZ], diagnosis: ["1919", C719], apache: "Neurology|Neoplasm-cranial, surgery for (excluding transphenoidal)"}
# An operating-room code that is not surgery for DPWM.
- {reason: angioplasty, share: 2, severity: -1, icu: 0, elective: 0.3, service: CMED, drg: 247,
   procedure: ["0066", 027034Z], diagnosis: ["41401", I2510]}

- {reason: pneumonia, medical: true, share: 3, severity: -0.5, icu: 0.1, elective: 0, service: MED, drg: 194,
   procedure: ["3893", 02HV33Z], diagnosis: ["486", J189], apache: "Respiratory|Pneumonia, bacterial"}
- {reason: gastrointestinal_bleed, medical: true, share: 2, severity: -0.5, icu: 0.1, elective: 0, service: MED, drg: 378,
   procedure: ["4523", 0DJD8ZZ], diagnosis: ["5789", K922], apache: "Gastrointestinal|Bleeding, lower GI"}
- {reason: syncope, medical: true, share: 3, severity: -1, icu: 0, elective: 0, service: MED, drg: 312,
   diagnosis: ["7802", R55]}
