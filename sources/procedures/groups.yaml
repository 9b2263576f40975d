# Procedure groups, model-labelled. A group says what was operated on, never by which approach or for which disease.
# A code or a name belongs to the first group whose pattern it matches.
#   icd9, icd10     match the start of a dotless code (recognition.yaml explains ICD-10-PCS)
#   names           match anywhere in an operation's name, in any letter case
#   severity        POSSUM's grade;  risk: POP's procedure risk
#   rcri_high_risk  as a rule intraperitoneal, intrathoracic or suprainguinal vascular
#   rescue          often done because another operation went badly, so it names a day only when it stands alone

# Transplants
heart_transplant:
  specialty: cardiac
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '3751|336'
  icd10: '02YA'
  names: 'heart.*transplant'
lung_transplant:
  specialty: thoracic
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '335'
  icd10: '0BY'
  names: 'lung transplant'
liver_transplant:
  specialty: gastrointestinal
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '505'
  icd10: '0FY0'
  names: 'liver.*transplant'
pancreas_transplant:
  specialty: gastrointestinal
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '528'
  icd10: '0FYG'
  names: 'pancrea.*transplant'
kidney_transplant:
  specialty: urology
  risk: medium
  severity: major
  icd9: '556'
  icd10: '0TY'
  names: 'kidney transplant'

# Heart and aorta
valve_replacement:
  specialty: cardiac
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '35(2|0[5-9])'
  icd10: '[0X]2R[FGHJ]'
  names: 'valve replacement|valve, (redo|single|double|triple)|valve repair(/| or )replacement'
valve_repair:
  specialty: cardiac
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '35([013]|9[679])'
  icd10: '02[5-8BCNQTUVW][9DFGHJ]'
  names: 'valve (repair|surgery)'
coronary_bypass:
  specialty: cardiac
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '36[12]'
  icd10: '021[0-3]'
  names: 'cabg'
aortic_repair:
  specialty: vascular
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '38[1346][45]|39(54|7[138])'
  icd10: '02[BQRUV][WX]|04[BCQRUV]0'
  names: 'aneurysm.*aortic|aneurysmal repair'
coronary_angioplasty:
  specialty: cardiac
  risk: medium
  severity: moderate
  icd9: '0066|1755|360[125679]'
  icd10: '[0X]2[7CFH][0-3][34]'
pacemaker_or_defibrillator:
  specialty: cardiac
  risk: low
  severity: moderate
  icd9: '005[0-4]|1751|37(7|8|9[4-8])'
  icd10: '0JH..[4-9AP]|0J[PW]..P|02[HPW]..[JKMN]'
  names: 'defibrillator|pacemaker'
cardiac_ablation:
  specialty: cardiac
  risk: low
  severity: moderate
  icd9: '373[347]'
  icd10: '02[58K][6-8KLST]'
  names: 'ablation or mapping'
circulatory_support:
  specialty: cardiac
  risk: high
  severity: major_plus
  rescue: true
  icd9: '37(5[2-5]|6[^37])|3965'
  icd10: '02[HPW]A.[QR]'
  names: 'assist device'
pericardial_surgery:
  specialty: cardiac
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '37(12|24|31)'
  icd10: '02.N|0W[9C]D'
  names: 'pericardi'

# Oesophagus, stomach and bowel
pancreatic_resection:
  specialty: gastrointestinal
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '52([567]|22)'
  icd10: '0F[BT]G..Z'
  names: 'pancrea.*(tectomy|nectomy)|whipple|enucleation of pancreas'
oesophagectomy:
  specialty: gastrointestinal
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '42[456]'
  icd10: '0DT[1-5]|0DB[1-35][04].Z'
  names: 'esophagectomy|ivor lewis|cancer-esophag'
liver_resection:
  specialty: gastrointestinal
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '50(22|[34])'
  icd10: '0F[BT][012][04].Z'
  names: 'hepatectomy|^liver .*ectomy|hepatic hilar'
bladder_resection:
  specialty: urology
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '57[67]|688'
  icd10: '0TTB|0TBB0.Z'
  names: '^(radical |partial )?cystectomy|exenteration'
colorectal_resection:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '173|45[78]|48[456]'
  icd10: '0DT[E-HK-NP]|0DB[E-HK-NP][04F].Z'
  names: 'colectomy|cecectomy|anterior resection|hartmann|abdominoperineal|resection of colon|cancer-colon|diverticular|inflammatory bowel disease, surgery'
gastrectomy:
  specialty: gastrointestinal
  risk: high
  severity: major
  rcri_high_risk: true
  icd9: '43([5-9]|42)'
  icd10: '0D[BT][67][04].Z|0DB6..3'
  names: 'gastrectomy|gastric wedge|cancer-stomach'
gastric_bypass_or_band:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '44(3[189]|68|9[5-8])'
  icd10: '0D16..[9AB]|0DV6.C'
  names: 'gastric bypass|gastrojejunostomy|obesity'
small_bowel_resection:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '456'
  icd10: '0D[BT][89ABC][04].Z'
  names: 'small bowel.*resection|resection of intestine|cancer-small intest|gi vascular ischemia'
hiatal_repair:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '446[5-7]|53[78]'
  icd10: '0DV4|0B[QRU][RST]'
  names: 'fundoplication|hiatal'
stoma_surgery:
  specialty: gastrointestinal
  risk: medium
  severity: moderate
  rcri_high_risk: true
  icd9: '46[0-5]'
  icd10: '0D1[89ABHK-N]..4'
  names: '(colo|ileo|^gastro| jejuno)stomy'
splenectomy:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '41(4[23]|5)'
  icd10: '07[BT]P..Z'
  names: 'splenectomy'
cholecystectomy:
  specialty: gastrointestinal
  risk: medium
  severity: moderate
  rcri_high_risk: true
  icd9: '512'
  icd10: '0F[BT]4..Z'
  names: 'cholecystectomy'
appendectomy:
  specialty: gastrointestinal
  risk: low
  severity: moderate
  rcri_high_risk: true
  icd9: '47'
  icd10: '0D[BT]J'
  names: 'appendectomy'

# Chest
lung_resection:
  specialty: thoracic
  risk: high
  severity: major
  rcri_high_risk: true
  icd9: '32[2-9]'
  icd10: '0BT[C-M]|0BB[C-M][04].Z'
  names: '^lung |sleeve lobectomy|pneumonectomy|bullectomy|metastasectomy|for lung (cancer|reduction)'
mediastinal_surgery:
  specialty: thoracic
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '07(8|9[1-58])|34(1|2[269]|3)'
  icd10: '07.M|0W[9BCJ]C'
  names: 'thymectomy|^mediastinal'
pleural_surgery:
  specialty: thoracic
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '34(0[468]|2[01]|[56]|73)'
  icd10: '0B.[NPQ]|0W[9CJ][9B]'
  names: 'pleur|decortication|empyem|clagett|elosser|thoracic/respiratory infection'
tracheostomy:
  specialty: head_and_neck
  risk: medium
  severity: moderate
  rescue: true
  icd9: '31[12]'
  icd10: '0B11..4'
  names: 'tracheostomy'

# Brain and spine
intracranial_vessel_surgery:
  specialty: neurosurgery
  risk: high
  severity: major_plus
  icd9: '006[25]|1754|38[0-68]1|39(28|5[1]|7[2456])'
  icd10: '03.G'
  names: 'intracranial aneurysm|arteriovenous malformation'
csf_shunt_or_drain:
  specialty: neurosurgery
  risk: medium
  severity: moderate
  icd9: '02[234]|037'
  icd10: '00[19][6U]|00[PW]6'
  names: 'ventriculostomy|shunts'
pituitary_surgery:
  specialty: neurosurgery
  risk: medium
  severity: major
  icd9: '07(1[347]|[567])'
  icd10: '0G.[01]'
  names: '^transphenoidal'
intracranial_surgery:
  specialty: neurosurgery
  risk: high
  severity: major_plus
  icd9: '0[12]|0401|176'
  icd10: '00.[0-9A-D]|0N.[0-8]|0W.1'
  names: 'crani(al|o)|burr hole|dural|^head[ /]|stereotactic|brain|abscess/infection-cranial|seizures'
spinal_fusion:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '81[03]|816[2-4]|84[68]'
  icd10: '[0X]RG[0-9A-D]|0SG[0-8]'
  names: 'fusion-spinal'
spinal_decompression:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '030|805'
  icd10: '00N[TWXY]|01N[18BR]|0R[BT][359B]|0S[BT][24]'
  names: 'laminectomy'

# Vessels
aortoiliac_bypass:
  specialty: vascular
  risk: high
  severity: major_plus
  rcri_high_risk: true
  icd9: '392[3-6]'
  icd10: '041[0-9A-J]'
  names: 'aorto.*bypass|ilioiliac|abdominal arterial bypass'
dialysis_access:
  specialty: vascular
  risk: low
  severity: minor
  icd9: '39(27|4[23]|9[34])|549[34]'
  icd10: '031[5-C]..[DF]'
  names: 'arteriovenous (fistula|graft)|dialysis'
peripheral_bypass:
  specialty: vascular
  risk: high
  severity: major
  icd9: '392[29]'
  icd10: '0[34]1'
  names: 'bypass|vessel graft'
carotid_revascularisation:
  specialty: vascular
  risk: medium
  severity: major
  icd9: '006[13]|3812'
  icd10: '03[7C][H-N]'
  names: 'carotid'
endarterectomy_or_embolectomy:
  specialty: vascular
  risk: medium
  severity: major
  icd9: '38[01]'
  icd10: '0[3-6]C'
  names: 'endarterectomy|embolectomy|thrombectomy'
peripheral_angioplasty:
  specialty: vascular
  risk: medium
  severity: moderate
  icd9: '3950|1756'
  icd10: '0[3-6]7|X27'
  names: 'dilatation'
vena_cava_filter:
  specialty: vascular
  risk: low
  severity: minor
  icd9: '387'
  icd10: '06[HLV]0'
  names: 'vena cava (filter|clipping)'
varicose_vein_surgery:
  specialty: vascular
  risk: low
  severity: minor
  icd9: '385'
  icd10: '06D'
  names: 'ligation and stripping'
limb_amputation:
  specialty: vascular
  risk: high
  severity: major
  icd9: '84(0[03-9]|1[02-9])'
  icd10: '0X6[0-9A-K]|0Y6[2-9A-N]'
  names: '^amputation'
digit_amputation:
  specialty: vascular
  risk: low
  severity: minor
  icd9: '84(0[12]|11)'
  icd10: '0[XY]6'

# Bones and joints
hip_replacement:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '815[1-3]|00(7|8[5-7])'
  icd10: '0S[RUW][9ABERS]'
  names: 'hip replacement'
knee_replacement:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '815[45]|008[0-4]'
  icd10: '0S[RUW][CDT-W]'
  names: 'knee replacement'
other_joint_replacement:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '81(5[6-9]|7[1-5]|8[0148])'
  icd10: '0RR[E-X]|0SR[F-Q]'
femur_fixation:
  specialty: orthopaedics
  risk: medium
  severity: major
  icd9: '7855|79[1-5]5'
  icd10: '0Q[HS][6-9BC]'
  names: 'hip trauma'
other_bone_fixation:
  specialty: orthopaedics
  risk: medium
  severity: moderate
  icd9: '78[15]|79[1-5]'
  icd10: '0P[HS][5-9A-V]|0Q[HS][2-5D-R]'
  names: '^(extremity|pelvis).*trauma|^fracture'

# Urinary and genital tracts
nephrectomy:
  specialty: urology
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '55[45]'
  icd10: '0TT[012]|0TB[01][04].Z'
  names: 'nephrectomy|nephroureterectomy'
prostatectomy:
  specialty: urology
  risk: medium
  severity: major
  icd9: '60[2-6]'
  icd10: '0V[5BT]0..Z'
  names: 'prostat'
caesarean_section:
  specialty: obstetrics
  risk: medium
  severity: major
  icd9: '74([0124]|99)'
  icd10: '10D00'
  names: 'cesarean'
hysterectomy:
  specialty: gynaecology
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '68[3-79]'
  icd10: '0UT9'
  names: 'hysterectomy|trachelectomy|parametrectomy'
ovarian_or_tubal_surgery:
  specialty: gynaecology
  risk: low
  severity: moderate
  rcri_high_risk: true
  icd9: '6[56]'
  icd10: '0U.[0-25-7]'
  names: 'ovarian|oophor|salping'
bladder_lesion_removal:
  specialty: urology
  risk: low
  severity: minor
  icd9: '57([45]|3[34])'
  icd10: '0T[5B][BC]'
  names: 'bladder tumor'

# Glands, breast, neck and body wall
adrenalectomy:
  specialty: endocrine
  risk: high
  severity: major
  rcri_high_risk: true
  icd9: '07[0-4]'
  icd10: '0G.[234]'
  names: 'adrenalectomy'
parathyroidectomy:
  specialty: endocrine
  risk: low
  severity: moderate
  icd9: '068'
  icd10: '0G.[L-R]'
  names: '^(subtotal )?parathyroid'
thyroidectomy:
  specialty: endocrine
  risk: low
  severity: moderate
  icd9: '06'
  icd10: '0G.[GHJK]'
  names: 'thyroid'
laryngectomy_or_neck_dissection:
  specialty: head_and_neck
  risk: medium
  severity: major
  icd9: '30[1-4]|404'
  icd10: '0CTS|07T[12]'
  names: 'laryngectomy|neck dissection|cervical lymph|cancer-laryn'
mastectomy:
  specialty: breast
  risk: low
  severity: moderate
  icd9: '85(3[3-6]|4)'
  icd10: '0HT[TUV]'
  names: 'mastectomy'
other_breast:
  specialty: breast
  risk: low
  severity: moderate
  icd9: '85'
  icd10: '0H.[T-Y]'
  names: 'breast'
groin_hernia_repair:
  specialty: general
  risk: low
  severity: moderate
  icd9: '17[12]|53[0-3]'
  icd10: '0Y[QU][5-8AE]'
  names: 'inguinal hernia'
abdominal_wall_repair:
  specialty: general
  risk: low
  severity: moderate
  icd9: '53|54[67]'
  icd10: '0W[QU]F'
  names: 'hernia repair|herniorrhaphy'
anorectal_surgery:
  specialty: gastrointestinal
  risk: low
  severity: minor
  icd9: '4[89]'
  icd10: '0D.[QR]|0D.P[78]|06[BL]Y..C'
  names: 'transanal|hemorrhoid|^fistulectomy|^anal |sphinctero|rectal (prolapse|stricture)|delorme|rectocele'
adhesiolysis:
  specialty: gastrointestinal
  risk: medium
  severity: moderate
  rcri_high_risk: true
  icd9: '545'
  icd10: '0DN'
  names: 'adhesiolysis|gi obstruction'
abdominal_exploration:
  specialty: gastrointestinal
  risk: medium
  severity: moderate
  rcri_high_risk: true
  icd9: '54(1[19]|21)'
  icd10: '0[DF]J|0WJ[FGHJP]'
  names: 'laparotomy|laparoscopy|pelviscopy|staging|^abdomen.*trauma'
lymph_node_surgery:
  specialty: general
  risk: low
  severity: minor
  icd9: '40'
  icd10: '07.[0-9B-L]'
  names: 'lymph'
marrow_procedure:
  specialty: general
  risk: medium
  severity: minor
  icd9: '410'
  icd10: '07.T'
skin_graft_or_flap:
  specialty: plastic
  risk: low
  severity: moderate
  icd9: '86[67]'
  icd10: '0H[RX]|0[JK]X'
  names: 'grafting, skin|cosmetic'
control_of_bleeding:
  specialty: general
  risk: medium
  severity: moderate
  rescue: true
  icd9: '287|3403|39(41|98)|444|5412'
  icd10: '0.3'
  names: '^bleeding control'

# The rest of each region
other_cardiac:
  specialty: cardiac
  risk: high
  severity: major
  rcri_high_risk: true
  icd9: '3[5-7]|005|175[12]'
  icd10: '[0X]2'
  names: 'septal defect|open-heart|intracardiac|repair, ventricular|congenital|cardiovascular surgery'
other_vascular:
  specialty: vascular
  risk: medium
  severity: moderate
  icd9: '3[89]|006|175'
  icd10: '0[3-6]'
  names: 'vasc|aneurysm|artery|vena cava|^graft|complicated graft'
other_hepatobiliary:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '5[0-2]'
  icd10: '0F'
  names: 'bile duct|choledoch|hepatico|pancrea|ampullectomy|shunt.*porto|portosystemic'
other_gastrointestinal:
  specialty: gastrointestinal
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '4[1-6]|54'
  icd10: '0D|07.P|0W.[GHJP]'
  names: '\bgi\b|esophag|periton|intestin|divertic|debulking|fistula/abscess|bleeding-variceal'
other_thoracic:
  specialty: thoracic
  risk: medium
  severity: major
  rcri_high_risk: true
  icd9: '3[2-4]'
  icd10: '0B|0P.[0-2]|0W.[89BC]'
  names: 'thorac|chest|bronch|stern|of rib|respiratory surgery|open lung|plication'
other_spinal:
  specialty: orthopaedics
  risk: medium
  severity: moderate
  icd9: '03|816|845'
  icd10: '00.[T-Y]|0P.[34]|0Q.[01S]|0R.[0-9AB]|0S.[0-8]|XN'
  names: 'spin(al|e)'
other_nervous_system:
  specialty: neurosurgery
  risk: low
  severity: moderate
  icd9: '0[45]'
  icd10: '0[01]'
  names: 'neurologic|sympathectomy'
other_orthopaedic:
  specialty: orthopaedics
  risk: low
  severity: moderate
  icd9: '7[7-9]|8[0-4]|008'
  icd10: '0[K-MP-SXY]|XR'
  names: 'orthopedic'
other_urological:
  specialty: urology
  risk: low
  severity: moderate
  icd9: '5[5-9]|6[0-4]'
  icd10: '0[TV]'
  names: 'genitourinary|^obstruction|bladder|pyeloplasty|orchiectomy|varicocel|macroplastique'
other_gynaecological:
  specialty: gynaecology
  risk: low
  severity: moderate
  icd9: '6[7-9]|7[01]'
  icd10: '0U'
  names: 'myomectomy|pelvic'
other_obstetric:
  specialty: obstetrics
  risk: low
  severity: minor
  icd9: '7[2-5]'
  icd10: '1'
  names: 'mcdonald|shirodkar|ectopic'
eye_surgery:
  specialty: head_and_neck
  risk: low
  severity: minor
  icd9: '0[89]|1[0-6]'
  icd10: '08'
other_head_and_neck:
  specialty: head_and_neck
  risk: low
  severity: moderate
  icd9: '1[89]|2|3[01]|76'
  icd10: '0[9CN]|0W.[02-6]'
  names: 'oral|facial|^face|thyroglossal|apnea'
skin_and_soft_tissue:
  specialty: general
  risk: low
  severity: minor
  icd9: '86'
  icd10: '0[HJ]'
  names: 'wound|skin|cellulitis|incision and drainage|wide excision'
other:
  specialty: general
  risk: medium
  severity: moderate
  icd9: '.'
  icd10: '.'
