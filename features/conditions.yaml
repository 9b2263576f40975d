# Chronic conditions. `icd9` and `icd10` are dotless prefixes, and a range includes both ends.
# A source's descriptor lists its own codes for each.
# `charlson` is the 1987 weight, and those conditions have the codes of Quan 2005, which are of WHO's ICD-10.
# Added to them are the codes that only the American versions have: C4A, C7A, C7B, C86, E08, E09, 209 and 249.
# The other lists are model-labelled.
# `risk` is the condition's share of POP's patient risk: 2 for cancer, heart, lung and vessel disease, otherwise 1.

infarction:
  charlson: 1
  risk: 2
  icd9: 410 412
  icd10: I21 I22 I252
heart_failure:
  charlson: 1
  risk: 2
  icd9: 39891 40201 40211 40291 40401 40403 40411 40413 40491 40493 4254-4259 428
  icd10: I099 I110 I130 I132 I255 I420 I425-I429 I43 I50 P290
peripheral_vascular_disease:
  charlson: 1
  risk: 2
  icd9: 0930 4373 440 441 4431-4439 4471 5571 5579 V434
  icd10: I70 I71 I731 I738 I739 I771 I790 I792 K551 K558 K559 Z958 Z959
cerebrovascular_disease:
  charlson: 1
  risk: 2
  icd9: 36234 430-438
  icd10: G45 G46 H340 I60-I69
dementia:
  charlson: 1
  icd9: 290 2941 3312
  icd10: F00-F03 F051 G30 G311
chronic_lung_disease:
  charlson: 1
  risk: 2
  icd9: 4168 4169 490-505 5064 5081 5088
  icd10: I278 I279 J40-J47 J60-J67 J684 J701 J703
rheumatic_disease:
  charlson: 1
  icd9: 4465 7100-7104 7140-7142 7148 725
  icd10: M05 M06 M315 M32-M34 M351 M353 M360
peptic_ulcer:
  charlson: 1
  icd9: 531-534
  icd10: K25-K28
liver_disease:
  charlson: 1
  replaced_by: severe_liver_disease
  icd9: 07022 07023 07032 07033 07044 07054 0706 0709 570 571 5733 5734 5738 5739 V427
  icd10: B18 K700-K703 K709 K713-K715 K717 K73 K74 K760 K762-K764 K768 K769 Z944
severe_liver_disease:
  charlson: 3
  icd9: 4560-4562 5722-5728
  icd10: I850 I859 I864 I982 K704 K711 K721 K729 K765-K767
diabetes:
  charlson: 1
  replaced_by: complicated_diabetes
  icd9: 2490-2493 2498 2499 2500-2503 2508 2509
  icd10: >-
    E080 E081 E086 E088 E089 E090 E091 E096 E098 E099
    E100 E101 E106 E108 E109 E110 E111 E116 E118 E119 E120 E121 E126 E128 E129
    E130 E131 E136 E138 E139 E140 E141 E146 E148 E149
complicated_diabetes:
  charlson: 2
  icd9: 2494-2497 2504-2507
  icd10: E082-E085 E092-E095 E102-E105 E107 E112-E115 E117 E122-E125 E127 E132-E135 E137 E142-E145 E147
paraplegia:
  charlson: 2
  icd9: 3341 342 343 3440-3446 3449
  icd10: G041 G114 G801 G802 G81 G82 G830-G834 G839
kidney_disease:
  charlson: 2
  icd9: 40301 40311 40391 40402 40403 40412 40413 40492 40493 582 5830-5837 585 586 5880 V420 V451 V56
  icd10: I120 I131 N032-N037 N052-N057 N18 N19 N250 Z490-Z492 Z940 Z992
cancer:
  charlson: 2
  risk: 2
  replaced_by: metastasis
  icd9: 140-172 1740-1958 200-208 2090-2093 2386
  icd10: C00-C26 C30-C34 C37-C41 C43 C4A C45-C58 C60-C76 C7A C81-C86 C88 C90-C97
metastasis:
  charlson: 6
  risk: 2
  icd9: 196-199 2097
  icd10: C77-C80 C7B
aids:
  charlson: 6
  icd9: 042-044
  icd10: B20-B22 B24

hypertension:
  risk: 2
  icd9: 401-405
  icd10: I10-I13 I15 I16 I1A
ischaemic_heart_disease:
  risk: 2
  icd9: 410-414
  icd10: I20-I25
atrial_fibrillation:
  risk: 2
  icd9: 4273
  icd10: I48
valve_disease:
  risk: 2
  icd9: 394-397 4240-4243
  icd10: I05-I08 I34-I37
copd:
  risk: 0  # counted as chronic lung disease
  icd9: 491 492 496
  icd10: J41-J44
dialysis:
  icd9: 5856 V4511 V56
  icd10: N186 Z9115 Z49 Z992
insulin_dependence:
  icd9: V5867
  icd10: E10 Z794
smoking:
  icd9: 3051
  icd10: F17 Z720
anaemia:
  icd9: 280-284 2852 2859
  icd10: D50-D61 D63 D649
hyperlipidaemia:
  icd9: 2720-2724
  icd10: E780-E785
obesity:
  icd9: 27800 27801 27803
  icd10: E660-E662 E668 E669
ascites:
  icd9: 7895
  icd10: K7011 K7031 K7151 R18
