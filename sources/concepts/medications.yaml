# Therapeutic classes, model-labelled. A drug is in every class that lists one of its ingredients, and those are found
# among the words of its name.

# Words in a name or route that mean a form which is not systemic therapy. Such a drug has no class.
local: [
  bupivacaine, catheter, cream, crrt, dialys, dialysis, dwell, ear, ears, enema, eye, eyes, flush, gel, hemodialysis,
  iabp, id, impella, infiltration, intercatheter, intradermal, irr, irrigation, lidocaine, lock, lotion, nare, nares,
  nas, nasal, nostril, nu, od, oint, ointment, ophth, ophthalmic, os, otic, ou, periphnerve, priming, rinse, swish,
  top, topical, tp, vg,
]

# Words that mean inhalation. They rule out every class but those marked `inhaled`.
inhaled: [ih, inh, inhalation, inhale, inhaled, inhaler, inhl, neb, nebu, nebulization, nebulizer, svn]

classes:
  beta_blocker:
    names: [
      acebutolol, atenolol, bisoprolol, carvedilol, esmolol, labetalol, metoprolol, nadolol, nebivolol, pindolol,
      propranolol, sotalol,
    ]
  statin:
    names: [atorvastatin, fluvastatin, lovastatin, pitavastatin, pravastatin, rosuvastatin, simvastatin]
  renin_angiotensin_blocker:
    names: [
      benazepril, candesartan, captopril, enalapril, fosinopril, irbesartan, lisinopril, losartan, olmesartan,
      quinapril, ramipril, telmisartan, trandolapril, valsartan,
    ]
  calcium_channel_blocker:
    names: [amlodipine, clevidipine, diltiazem, felodipine, nicardipine, nifedipine, nimodipine, verapamil]
  vasodilator:
    names: [clonidine, hydralazine, isosorbide, minoxidil, nitroglycerin, nitroprusside]
  diuretic:
    names: [
      acetazolamide, amiloride, bumetanide, chlorothiazide, chlorthalidone, eplerenone, ethacrynic, furosemide,
      hydrochlorothiazide, indapamide, metolazone, spironolactone, torsemide, triamterene,
    ]
  antiarrhythmic:
    names: [
      amiodarone, dofetilide, dronedarone, flecainide, ibutilide, mexiletine, procainamide, propafenone, quinidine,
      sotalol,
    ]
  digoxin:
    names: [digoxin]
  vasopressor:
    names: [dopamine, epinephrine, norepinephrine, phenylephrine, vasopressin]
  inotrope:
    names: [dobutamine, isoproterenol, milrinone]
  anticoagulant:
    names: [
      apixaban, argatroban, bivalirudin, dabigatran, dalteparin, edoxaban, enoxaparin, fondaparinux, heparin,
      rivaroxaban, warfarin,
    ]
  oral_anticoagulant:
    names: [apixaban, dabigatran, edoxaban, rivaroxaban, warfarin]
  antiplatelet:
    names: [
      abciximab, aspirin, cangrelor, cilostazol, clopidogrel, dipyridamole, eptifibatide, prasugrel, ticagrelor,
      tirofiban,
    ]
  insulin:
    names: [insulin]
  other_antidiabetic:
    names: [
      alogliptin, canagliflozin, dapagliflozin, dulaglutide, empagliflozin, glimepiride, glipizide, glyburide,
      linagliptin, liraglutide, metformin, nateglinide, pioglitazone, repaglinide, saxagliptin, semaglutide,
      sitagliptin,
    ]
  corticosteroid:
    names: [dexamethasone, fludrocortisone, hydrocortisone, methylprednisolone, prednisolone, prednisone]
  immunosuppressant:
    names: [azathioprine, cyclosporine, everolimus, mycophenolate, sirolimus, tacrolimus]
  antineoplastic:
    names: [
      bortezomib, busulfan, capecitabine, carboplatin, cisplatin, cyclophosphamide, cytarabine, daunorubicin,
      decitabine, docetaxel, doxorubicin, etoposide, fludarabine, fluorouracil, gemcitabine, hydroxyurea, ibrutinib,
      idarubicin, ifosfamide, imatinib, irinotecan, lenalidomide, methotrexate, mitoxantrone, oxaliplatin, paclitaxel,
      rituximab, venetoclax, vincristine,
    ]
  thyroid_hormone:
    names: [levothyroxine, liothyronine]
  antibiotic:
    names: [
      amikacin, amoxicillin, ampicillin, azithromycin, aztreonam, cefazolin, cefdinir, cefepime, cefotaxime,
      cefotetan, cefoxitin, cefpodoxime, ceftaroline, ceftazidime, ceftolozane, ceftriaxone, cefuroxime, cephalexin,
      ciprofloxacin, clarithromycin, clindamycin, colistimethate, daptomycin, dicloxacillin, doxycycline, ertapenem,
      erythromycin, gentamicin, imipenem, levofloxacin, linezolid, meropenem, metronidazole, minocycline,
      moxifloxacin, nafcillin, nitrofurantoin, oxacillin, penicillin, piperacillin, rifampin, sulfamethoxazole,
      tetracycline, tigecycline, tobramycin, trimethoprim, vancomycin,
    ]
  antifungal:
    names: [
      amphotericin, anidulafungin, caspofungin, fluconazole, isavuconazonium, micafungin, posaconazole, voriconazole,
    ]
  antiviral:
    names: [acyclovir, ganciclovir, oseltamivir, remdesivir, valacyclovir, valganciclovir]
  opioid:
    names: [
      buprenorphine, codeine, fentanyl, hydrocodone, hydromorphone, meperidine, methadone, morphine, oxycodone,
      oxymorphone, remifentanil, sufentanil, tramadol,
    ]
  nsaid:
    names: [
      celecoxib, diclofenac, etodolac, ibuprofen, indomethacin, ketoprofen, ketorolac, meloxicam, nabumetone,
      naproxen, sulindac,
    ]
  paracetamol:
    names: [acetaminophen]
  benzodiazepine:
    names: [
      alprazolam, chlordiazepoxide, clonazepam, clorazepate, diazepam, lorazepam, midazolam, oxazepam, temazepam,
      triazolam,
    ]
  sedative:
    names: [dexmedetomidine, etomidate, ketamine, propofol, zolpidem]
  neuromuscular_blocker:
    names: [cisatracurium, rocuronium, succinylcholine, vecuronium]
  antipsychotic:
    names: [
      aripiprazole, chlorpromazine, clozapine, haloperidol, olanzapine, paliperidone, perphenazine, quetiapine,
      risperidone, ziprasidone,
    ]
  antidepressant:
    names: [
      amitriptyline, bupropion, citalopram, desvenlafaxine, doxepin, duloxetine, escitalopram, fluoxetine, imipramine,
      mirtazapine, nortriptyline, paroxetine, sertraline, trazodone, venlafaxine,
    ]
  anticonvulsant:
    names: [
      carbamazepine, fosphenytoin, gabapentin, lacosamide, lamotrigine, levetiracetam, oxcarbazepine, phenobarbital,
      phenytoin, pregabalin, topiramate, valproate,
    ]
  proton_pump_inhibitor:
    names: [dexlansoprazole, esomeprazole, lansoprazole, omeprazole, pantoprazole, rabeprazole]
  h2_blocker:
    names: [cimetidine, famotidine, ranitidine]
  antiemetic:
    names: [aprepitant, fosaprepitant, metoclopramide, ondansetron, prochlorperazine, promethazine]
  laxative:
    names: [bisacodyl, docusate, lactulose, polyethylene_glycol, senna]
  bronchodilator:
    inhaled: true
    names: [albuterol, formoterol, ipratropium, levalbuterol, salmeterol, tiotropium, umeclidinium]
  iron_or_erythropoietin:
    names: [darbepoetin, epoetin, iron]

# An ingredient's brands and other spellings, then its HICL numbers, which stand in where a name in eICU is empty or
# unknown. The numbers are those that the open demo gives to these names, and eicu-code's for vasopressors, inotropes
# and heparin. 35779 is left out, as it stands for several drugs.
other_names:
  abciximab: [reopro]
  acetaminophen: [
    acetamin, apap, lortab, norco, ofirmev, paracetamol, percocet, roxicet, tylenol, vicodin, 435, 1717, 1730, 1741,
    1861, 1866,
  ]
  acetazolamide: [diamox, 3641]
  acyclovir: [zovirax, 4183]
  albuterol: [combivent, duoneb, proair, proventil, ventolin, 517, 2073, 2074, 9040]
  alogliptin: [nesina, 39968]
  alprazolam: [xanax, 1617]
  amiloride: [3667]
  amiodarone: [cordarone, nexterone, pacerone, 83, 17793, 37678]
  amitriptyline: [1643, 13819]
  amlodipine: [exforge, lotrel, norvasc, 6494, 10041, 34433]
  amoxicillin: [augmentin, 3962, 3963]
  amphotericin: [ambisome]
  ampicillin: [unasyn, 3952]
  apixaban: [eliquis, 37792]
  aprepitant: [25058]
  aripiprazole: [abilify, 24551]
  aspirin: [aggrenox, aspir, ecotrin, 1794, 1820, 11792, 12474, 36694, 38328]
  atenolol: [tenoretic, tenormin, 147, 2104]
  atorvastatin: [lipitor, 12404]
  azithromycin: [zithromax, 6334]
  benazepril: [lotensin, lotrel, 6113, 10041]
  bisacodyl: [dulcolax, 1301]
  bisoprolol: [7396]
  bivalirudin: [angiomax]
  bumetanide: [bumex, 3664]
  buprenorphine: [suboxone, 24846]
  bupropion: [wellbutrin, 1653, 36156]
  capecitabine: [xeloda, 18385]
  captopril: [128]
  carbamazepine: [tegretol]
  carvedilol: [coreg, 13795, 34245]
  cefazolin: [ancef, 3976, 25040, 26808, 35282]
  cefepime: [maxipime, 10132, 35848, 37021]
  cefpodoxime: [6495]
  ceftriaxone: [rocephin, 3996, 33094]
  celecoxib: [celebrex, 18979]
  cephalexin: [keflex, 13908]
  chlordiazepoxide: [1610]
  chlorpromazine: [1621]
  chlorthalidone: [tenoretic, 147, 3662]
  cilostazol: [pletal, 17433]
  cimetidine: [tagamet, 4518]
  ciprofloxacin: [cipro, 4124, 6071, 13446]
  cisatracurium: [nimbex, 10278]
  cisplatin: [3902]
  citalopram: [celexa, 10321]
  clevidipine: [cleviprex]
  clindamycin: [cleocin, 4044, 4704]
  clonazepam: [klonopin, 1894]
  clonidine: [catapres, 113, 36550]
  clopidogrel: [plavix, 17539]
  clorazepate: [1612]
  clozapine: [clozaril, 4834]
  codeine: [206, 1717, 1721]
  dabigatran: [pradaxa, 35604]
  dalteparin: [fragmin]
  darbepoetin: [aranesp, 22890]
  desvenlafaxine: [pristiq, 35420]
  dexamethasone: [decadron, 2888, 2889]
  dexlansoprazole: [dexilant, 36085]
  dexmedetomidine: [precedex, 20971, 40230]
  diazepam: [valium, 1615]
  diclofenac: [voltaren, 3733, 8824, 20420]
  digoxin: [digox, lanoxin, 4]
  diltiazem: [cardizem, diltia, taztia, 182]
  dipyridamole: [aggrenox, persantine, 168, 12474]
  dobutamine: [dobutrex, 40, 8777]
  docusate: [colace, 1324, 1326, 21772]
  dofetilide: [tikosyn]
  dopamine: [2059, 2060]
  doxepin: [1650]
  doxycycline: [vibramycin, 4012, 4014]
  dronedarone: [multaq, 36444]
  duloxetine: [cymbalta, 26521]
  enalapril: [enalaprilat, vasotec, 130]
  enoxaparin: [lovenox, 7878]
  epinephrine: [adrenalin, adrenaline, 2050, 34361, 36437, 37407, 39089]
  epoetin: [epogen, procrit, 4553]
  eptifibatide: [integrilin]
  ertapenem: [invanz]
  escitalopram: [lexapro, 24022]
  esmolol: [brevibloc]
  esomeprazole: [nexium, 21607, 25968]
  ethacrynic: [ethacrynate]
  etodolac: [6089]
  etomidate: [1554]
  famotidine: [pepcid, 4521, 35085, 35107]
  felodipine: [6205]
  fentanyl: [duragesic, sublimaze, 1747, 6438, 22724, 25386]
  flecainide: [82]
  fluconazole: [diflucan, 4868]
  fludrocortisone: [2899]
  fluoxetine: [prozac, 1655, 33191]
  fluvastatin: [lescol, 8946]
  fondaparinux: [arixtra, 23233]
  formoterol: [dulera, foradil, symbicort, 10747, 21993, 37050]
  furosemide: [lasix, 3660]
  gabapentin: [neurontin, 8831]
  glimepiride: [amaryl, 10485]
  glipizide: [glucotrol, 803]
  glyburide: [diabeta, glucovance, 802, 9690]
  haloperidol: [haldol, 1661, 1662]
  heparin: [2807, 2808, 2810, 8643, 9545, 33314, 33442, 39654]
  hydralazine: [apresoline, 89]
  hydrochlorothiazide: [aldactazide, dyazide, hctz, hyzaar, maxzide, microzide, 131, 2900, 3647, 3649, 9863, 21873]
  hydrocodone: [hydrocodon, lortab, norco, vicodin, 1730, 1731, 39314]
  hydrocortisone: [cortef, solucortef, 2866, 2867, 36875]
  hydromorphone: [dilaudid, 1695, 22708, 34805]
  ibuprofen: [advil, motrin, 3723]
  imipenem: [primaxin, 4054]
  imipramine: [1641]
  indapamide: [3665]
  indomethacin: [indocin, 3718, 3719]
  insulin: [
    apidra, aspart, detemir, glargine, humalog, humulin, lantus, levemir, lispro, novolin, novolog, 768, 780, 6215,
    11528, 19949, 20334, 20769, 22025, 23038, 23400, 26407, 33152,
  ]
  ipratropium: [atrovent, combivent, duoneb, 57, 9040]
  irbesartan: [avapro, 15576]
  iron: [feosol, fergon, ferric, ferrous, ferumoxytol, 734, 735, 739, 20292, 36158]
  isoproterenol: [isuprel]
  isosorbide: [imdur, isordil, 166, 3672, 6341]
  ketoprofen: [3736]
  ketorolac: [toradol, 5175]
  labetalol: [normodyne, trandate, 2095]
  lacosamide: [vimpat]
  lactulose: [cephulac, enulose, 1396]
  lamotrigine: [lamictal, 7378]
  lansoprazole: [prevacid, 8993]
  levalbuterol: [xopenex, 19858]
  levetiracetam: [keppra, 20952, 38373]
  levofloxacin: [levaquin, 12383, 12384]
  levothyroxine: [levothroid, levoxyl, synthroid, 2849]
  linagliptin: [tradjenta, 37576]
  linezolid: [zyvox]
  liraglutide: [victoza, 36436]
  lisinopril: [prinivil, zestril, 131, 132]
  lorazepam: [ativan, 4846]
  losartan: [cozaar, hyzaar, 9829, 9863]
  lovastatin: [mevacor, 2793]
  meloxicam: [mobic, 12181]
  meperidine: [demerol, 1687, 33243]
  meropenem: [merrem, 11254]
  metformin: [glucophage, glucovance, janumet, 4763, 9690, 34665]
  methadone: [methadose, 1745]
  methotrexate: [rheumatrex, 3905, 3906, 24819]
  methylprednisolone: [medrol, solumedrol, 2876, 2877, 36808]
  metoclopramide: [reglan, 2148]
  metolazone: [zaroxolyn, 3663]
  metoprolol: [lopressor, toprol, 2102, 6323]
  metronidazole: [flagyl, 4157, 8259]
  mexiletine: [84]
  midazolam: [versed, 1619, 10329, 24523, 34908]
  milrinone: [primacor, primacore, 9744]
  minoxidil: [93]
  mirtazapine: [remeron, 11505]
  morphine: [contin, 1694, 11265, 25277]
  moxifloxacin: [avelox, 20690]
  mycophenolate: [cellcept, myfortic, 10012, 25201]
  nabumetone: [6311]
  nadolol: [2103]
  naproxen: [aleve, naprosyn, 3726, 3727]
  nateglinide: [21859]
  nebivolol: [bystolic, 16740]
  nicardipine: [cardene, 183]
  nifedipine: [adalat, procardia, 181]
  nitrofurantoin: [macrobid, 4087, 6322]
  nitroglycerin: [nitroglycerine, nitrolingual, nitrostat, ntg, tridil, 159, 5888]
  nitroprusside: [nipride, 136]
  norepinephrine: [levophed, noradrenaline, 2051, 36346, 37410]
  nortriptyline: [1644]
  olanzapine: [zyprexa, 11814]
  olmesartan: [benicar, 23490]
  omeprazole: [prilosec, 4673, 11115]
  ondansetron: [zofran, 6055, 19058, 33598]
  oseltamivir: [tamiflu, 20607]
  oxazepam: [1616]
  oxcarbazepine: [trileptal, 11735]
  oxycodone: [oxycontin, percocet, roxicet, roxicodone, 1741, 1742]
  oxymorphone: [1696]
  paliperidone: [invega, 34343]
  pantoprazole: [protonix, 22008]
  paroxetine: [paxil, 7344]
  perphenazine: [13819]
  phenylephrine: [neosynephrine, synephrine, 2087, 35517, 35587, 37028]
  phenytoin: [dilantin, 1877, 1879]
  pioglitazone: [actos, 20324]
  piperacillin: [zosyn, 8738, 32900]
  polyethylene_glycol: [glycolax, miralax, polyethylene, 3792, 22819, 22820]
  prasugrel: [effient, 36159]
  pravastatin: [pravachol, 6227]
  prednisolone: [2874]
  prednisone: [deltasone, 2879]
  pregabalin: [lyrica, 26470]
  prochlorperazine: [compazine, 1628, 1629]
  promethazine: [phenergan, 12014]
  propofol: [diprivan, 4842]
  propranolol: [inderal, 2101]
  quetiapine: [seroquel, 4137, 14015]
  quinapril: [accupril, 7631]
  quinidine: [73, 75]
  ramipril: [altace, 6080]
  ranitidine: [zantac, 4519, 4520]
  rifampin: [4040]
  risperidone: [risperdal, 8721]
  rivaroxaban: [xarelto, 35915]
  rocuronium: [zemuron, 8963]
  rosuvastatin: [crestor, 25009]
  salmeterol: [advair, serevent, 7393, 19963]
  saxagliptin: [36471]
  senna: [sennosides, senokot, 1289, 21772, 32690]
  sertraline: [zoloft, 6324]
  simvastatin: [vytorin, zocor, 6312]
  sitagliptin: [janumet, januvia, 34126, 34665]
  sotalol: [betapace, 4791]
  spironolactone: [aldactazide, aldactone, 2900, 2901, 34632]
  succinylcholine: [1948]
  sulfamethoxazole: [bactrim, sulfameth, 4071]
  tacrolimus: [prograf, 8974, 20974]
  telmisartan: [micardis, 18839, 21873]
  temazepam: [restoril, 1592]
  ticagrelor: [brilinta, 37328]
  tiotropium: [spiriva, 24024]
  tirofiban: [aggrastat]
  topiramate: [topamax, 11060]
  torsemide: [demadex, 8829]
  tramadol: [ultram, 8317]
  trandolapril: [mavik, 8991]
  trazodone: [1652]
  triamterene: [dyazide, maxzide, 3647, 3666]
  triazolam: [halcion, 1594]
  trimethoprim: [bactrim, 4071, 4117, 4710]
  umeclidinium: [40852]
  valacyclovir: [valtrex, 10117]
  valganciclovir: [valcyte, 22033]
  valproate: [depakote, divalproex, valproic, 1882, 1884]
  valsartan: [diovan, entresto, exforge, 12204, 17084, 34433]
  vancomycin: [vancocin, 4042, 8466, 10093, 37442]
  vasopressin: [pitressin, 2839, 38883, 38884]
  venlafaxine: [effexor, 8847]
  verapamil: [180]
  warfarin: [coumadin, jantoven, 2812]
  ziprasidone: [geodon]
  zolpidem: [ambien, 7842]
