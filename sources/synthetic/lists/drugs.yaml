# Each drug as MIMIC-IV and eICU spell it.

- {drug: beta_blocker, mimic: Metoprolol Tartrate, eicu: METOPROLOL TARTRATE 25 MG PO TABS, route: PO, dose: 25 mg}
- {drug: proton_pump_inhibitor, mimic: Pantoprazole, eicu: PANTOPRAZOLE SODIUM 40 MG PO TBEC, route: PO, dose: 40 mg}
- {drug: nsaid, mimic: Ibuprofen, eicu: IBUPROFEN, route: PO, dose: 600 mg}
- {drug: lisinopril, mimic: Lisinopril, eicu: LISINOPRIL, route: PO, dose: 10 mg}
- {drug: furosemide, mimic: Furosemide, eicu: FUROSEMIDE, route: PO, dose: 40 mg}
- {drug: atorvastatin, mimic: Atorvastatin, eicu: ATORVASTATIN, route: PO, dose: 40 mg}
- {drug: warfarin, mimic: Warfarin, eicu: WARFARIN SODIUM 5 MG PO TABS, route: PO, dose: 5 mg}
- {drug: albuterol, mimic: Albuterol Inhaler, eicu: albuterol, route: IH, dose: 2 PUFF}
- {drug: insulin, mimic: Insulin, eicu: "3 ML VIAL : INSULIN REGULAR HUMAN 100 UNIT/ML IJ SOLN", route: SC, dose: 4 UNIT}
- {drug: cefazolin, mimic: CefazoLIN, eicu: ceFAZolin, route: IV, dose: 2 g}
- {drug: piperacillin, mimic: Piperacillin-Tazobactam, eicu: piperacillin-tazobactam, route: IV, dose: 4.5 g}
- {drug: morphine, mimic: Morphine Sulfate, eicu: MORPHINE SULFATE, route: IV, dose: 2 mg}
- {drug: heparin, mimic: Heparin, eicu: "1 ML VIAL: HEPARIN SODIUM (PORCINE) 5000 UNIT/ML IJ SOLN", route: SC, dose: 5000 UNIT}
- {drug: multivitamins, mimic: Multivitamins, eicu: MULTIVITAMIN, route: PO, dose: 1 TAB}
