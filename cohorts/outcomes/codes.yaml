# The ICD codes that show each outcome. The lists are model-labelled, except the valve complications, which are VR's Table A3.
#   icd9, icd10   dotless prefixes of the acute condition
#   ignored       longer prefixes that they would wrongly take in
#   chronic       prefixes of a lasting condition that rules the outcome out, in this or any earlier admission
#   recurs        any earlier admission with the condition rules it out, and not only one of the last 30 days

aki:
  icd9: "584"
  icd10: N17 N990
  chronic: {icd9: 5856 V4511, icd10: N186 Z992}
sepsis:
  icd9: 0031 0223 0362 038 1125 99591 99592 78552 99802
  icd10: A021 A227 A267 A327 A392 A393 A394 A40 A41 A5486 B377 R652 T8144 T8112
cardiac:
  icd9: 410 4275 78551 99801 9971
  icd10: I21 I22 I46 R570 T8111 I9711 I9712 I9771
  ignored: {icd9: 41002 41012 41022 41032 41042 41052 41062 41072 41082 41092}  # later care of an old infarction
respiratory_failure:
  icd9: 5185 51881 51882 51884 7991
  icd10: J951 J952 J9582 J960 J962 J969 J80 R092
vte:
  icd9: 41511 41513 41519 4534 45111 45119 45181
  icd10: I26 I824 I801 I802
  ignored: {icd10: I2601 I2690}  # septic emboli
delirium:
  icd9: 2930 2931 29011 2903 29041 29281
  icd10: F05 F11921 F13921 F19921
arrhythmia:
  icd9: 4270 4271 4273 4274 4260
  icd10: I47 I48 I490 I442
  chronic: {icd10: I481 I482}
  recurs: true
heart_failure:
  icd9: 42821 42823 42831 42833 42841 42843 5184
  icd10: I5021 I5023 I5031 I5033 I5041 I5043 I50811 I50813 I9713 J810

stroke: {icd9: 433 434 435, icd10: G45 I63}
thromboembolism: {icd9: 444 451 452 453, icd10: I74 I80 I81 I82 T8281 T8286}
prosthesis_infection: {icd9: "99661", icd10: T826}
endocarditis: {icd9: 421 4249, icd10: I33}
prosthesis_failure: {icd9: "99602", icd10: T820}
other_prosthetic: {icd9: "99671", icd10: T8282 T8283 T8284 T8285 T8289 T829}
