# Therapeutic classes, model-labelled. A drug is in every class that lists one of the words of its name.
# eICU leaves 41% of names empty, so `hicl` lists the ingredient numbers that its open demo gives to those names.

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
      acebutolol, atenolol, betapace, bisoprolol, carvedilol, coreg, esmolol, labetalol, lopressor, metoprolol,
      nadolol, nebivolol, normodyne, pindolol, propranolol, sotalol, tenormin, toprol, trandate,
    ]
    hicl: [2095, 2101, 2102, 2103, 2104, 4791, 6323, 7396, 13795, 34245]
  statin:
    names: [
      atorvastatin, crestor, fluvastatin, lipitor, lovastatin, pitavastatin, pravachol, pravastatin, rosuvastatin,
      simvastatin, zocor,
    ]
    hicl: [6227, 6312, 12404, 25009]
  renin_angiotensin_blocker:
    names: [
      benazepril, candesartan, captopril, cozaar, diovan, enalapril, enalaprilat, fosinopril, irbesartan, lisinopril,
      losartan, olmesartan, prinivil, quinapril, ramipril, telmisartan, trandolapril, valsartan, zestril,
    ]
    hicl: [128, 131, 132, 9829, 12204, 15576, 17084, 21873]
  calcium_channel_blocker:
    names: [
      amlodipine, cardene, cardizem, clevidipine, diltiazem, felodipine, nicardipine, nifedipine, nimodipine, norvasc,
      verapamil,
    ]
    hicl: [180, 182, 183, 6205, 6494, 35779]
  vasodilator:
    names: [apresoline, clonidine, hydralazine, imdur, isosorbide, minoxidil, nitroglycerin, nitroprusside, nitrostat]
    hicl: [89, 93, 136, 159, 3672, 5888, 6341, 36550]
  diuretic:
    names: [
      acetazolamide, aldactone, amiloride, bumetanide, bumex, chlorothiazide, chlorthalidone, eplerenone, ethacrynic,
      furosemide, hctz, hydrochlorothiazide, indapamide, lasix, metolazone, spironolactone, torsemide, triamterene,
    ]
    hicl: [131, 2901, 3649, 3660, 3662, 3664, 3665, 3666, 3667, 21873, 34632]
  antiarrhythmic:
    names: [
      amiodarone, cordarone, dofetilide, dronedarone, flecainide, ibutilide, mexiletine, procainamide, propafenone,
      quinidine, sotalol,
    ]
    hicl: [73, 75, 82, 83, 84, 17793]
  digoxin:
    names: [digoxin, lanoxin]
    hicl: [4]
  vasopressor:
    names: [dopamine, epinephrine, levophed, neosynephrine, norepinephrine, phenylephrine, synephrine, vasopressin]
    hicl: [435, 2050, 2051, 2059, 2060, 2087, 2839, 35517, 35587, 36346, 36437, 36694, 38328]
  inotrope:
    names: [dobutamine, isoproterenol, milrinone, primacor]
  anticoagulant:
    names: [
      apixaban, argatroban, bivalirudin, coumadin, dabigatran, dalteparin, edoxaban, eliquis, enoxaparin,
      fondaparinux, heparin, lovenox, pradaxa, rivaroxaban, warfarin, xarelto,
    ]
    hicl: [2807, 2808, 2810, 2812, 7878, 8643, 33314, 33442, 35604, 35915, 37792]
  oral_anticoagulant:
    names: [apixaban, coumadin, dabigatran, edoxaban, eliquis, pradaxa, rivaroxaban, warfarin, xarelto]
    hicl: [2812, 35604, 35915, 37792]
  antiplatelet:
    names: [
      aspir, aspirin, brilinta, cangrelor, cilostazol, clopidogrel, dipyridamole, ecotrin, eptifibatide, plavix,
      prasugrel, ticagrelor, tirofiban,
    ]
    hicl: [1794, 1820, 11792, 17539, 36694, 37328, 38328]
  insulin:
    names: [aspart, detemir, glargine, humalog, humulin, insulin, lantus, levemir, lispro, novolin, novolog]
    hicl: [768, 780, 6215, 11528, 19949, 20334, 20769, 22025, 23038, 23400, 26407]
  other_antidiabetic:
    names: [
      canagliflozin, dapagliflozin, dulaglutide, empagliflozin, glimepiride, glipizide, glucophage, glyburide,
      januvia, linagliptin, liraglutide, metformin, pioglitazone, repaglinide, semaglutide, sitagliptin,
    ]
    hicl: [4763, 34126]
  corticosteroid:
    names: [
      cortef, decadron, deltasone, dexamethasone, fludrocortisone, hydrocortisone, medrol, methylprednisolone,
      prednisolone, prednisone, solumedrol,
    ]
    hicl: [2866, 2867, 2874, 2876, 2877, 2879, 2888, 2889, 2899, 36808, 36875]
  immunosuppressant:
    names: [azathioprine, cellcept, cyclosporine, everolimus, mycophenolate, prograf, sirolimus, tacrolimus]
    hicl: [8974, 10012, 20974]
  antineoplastic:
    names: [
      bortezomib, capecitabine, carboplatin, cisplatin, cyclophosphamide, cytarabine, daunorubicin, docetaxel,
      doxorubicin, etoposide, fluorouracil, gemcitabine, hydroxyurea, ifosfamide, imatinib, irinotecan, methotrexate,
      oxaliplatin, paclitaxel, rituximab, vincristine,
    ]
    hicl: [3902, 3906, 24819]
  thyroid_hormone:
    names: [levothyroxine, liothyronine, synthroid]
    hicl: [2849]
  antibiotic:
    names: [
      amikacin, amoxicillin, ampicillin, ancef, augmentin, azithromycin, aztreonam, bactrim, cefazolin, cefepime,
      cefotaxime, cefotetan, cefoxitin, cefpodoxime, ceftaroline, ceftazidime, ceftriaxone, cefuroxime, cephalexin,
      cipro, ciprofloxacin, clarithromycin, clindamycin, daptomycin, doxycycline, ertapenem, erythromycin, flagyl,
      gentamicin, imipenem, levaquin, levofloxacin, linezolid, maxipime, meropenem, merrem, metronidazole,
      minocycline, moxifloxacin, nafcillin, nitrofurantoin, oxacillin, penicillin, piperacillin, rifampin, rocephin,
      sulfameth, sulfamethoxazole, tigecycline, tobramycin, trimethoprim, unasyn, vancocin, vancomycin, zithromax,
      zosyn,
    ]
    hicl: [
      3952, 3962, 3963, 3976, 3996, 4012, 4040, 4042, 4044, 4071, 4087, 4117, 4124, 4157, 4704, 4710, 6071, 6334,
      6495, 8259, 8466, 8738, 10093, 10132, 11254, 12383, 12384, 13446, 25040, 26808, 32900, 33094, 35282, 35848,
      37021, 37442,
    ]
  antifungal:
    names: [
      amphotericin, anidulafungin, caspofungin, diflucan, fluconazole, isavuconazonium, micafungin, posaconazole,
      voriconazole,
    ]
    hicl: [4868]
  antiviral:
    names: [acyclovir, ganciclovir, oseltamivir, remdesivir, tamiflu, valacyclovir, valganciclovir]
    hicl: [20607]
  opioid:
    names: [
      buprenorphine, codeine, demerol, dilaudid, fentanyl, hydrocodone, hydromorphone, lortab, meperidine, methadone,
      morphine, norco, oxycodone, oxycontin, percocet, remifentanil, roxicodone, sublimaze, sufentanil, tramadol,
      ultram,
    ]
    hicl: [
      206, 1687, 1694, 1695, 1717, 1721, 1731, 1741, 1742, 1747, 6438, 8317, 11265, 22708, 22724, 25277, 25386, 33243,
      34805, 39314,
    ]
  nsaid:
    names: [
      advil, celebrex, celecoxib, diclofenac, etodolac, ibuprofen, indomethacin, ketorolac, meloxicam, motrin,
      nabumetone, naproxen, sulindac, toradol,
    ]
    hicl: [3718, 3723, 5175, 6089, 6311, 8824, 18979, 20420]
  paracetamol:
    names: [acetaminophen, norco, ofirmev, paracetamol, percocet, tylenol]
    hicl: [435, 1717, 1741, 1861, 1866]
  benzodiazepine:
    names: [
      alprazolam, ativan, chlordiazepoxide, clonazepam, diazepam, klonopin, lorazepam, midazolam, oxazepam, temazepam,
      valium, versed, xanax,
    ]
    hicl: [1610, 1616, 1617, 1619, 1894, 4846, 10329, 24523, 34908]
  sedative:
    names: [ambien, dexmedetomidine, diprivan, etomidate, ketamine, precedex, propofol, zolpidem]
    hicl: [1554, 4842, 7842, 20971, 40230]
  neuromuscular_blocker:
    names: [cisatracurium, nimbex, rocuronium, succinylcholine, vecuronium]
    hicl: [1948, 8963, 10278]
  antipsychotic:
    names: [
      aripiprazole, chlorpromazine, clozapine, haldol, haloperidol, olanzapine, quetiapine, risperidone, seroquel,
      ziprasidone, zyprexa,
    ]
    hicl: [1621, 1661, 1662, 4137, 11814, 14015]
  antidepressant:
    names: [
      amitriptyline, bupropion, celexa, citalopram, cymbalta, duloxetine, escitalopram, fluoxetine, lexapro,
      mirtazapine, nortriptyline, paroxetine, prozac, sertraline, trazodone, venlafaxine, zoloft,
    ]
    hicl: [1643, 1644, 1652, 1655, 6324, 10321, 13819, 24022, 26521, 33191, 36156]
  anticonvulsant:
    names: [
      carbamazepine, depakote, dilantin, divalproex, fosphenytoin, gabapentin, keppra, lacosamide, lamotrigine,
      levetiracetam, neurontin, oxcarbazepine, phenobarbital, phenytoin, pregabalin, topiramate, valproate, valproic,
    ]
    hicl: [1877, 1879, 1882, 1884, 8831, 20952, 38373]
  proton_pump_inhibitor:
    names: [esomeprazole, lansoprazole, nexium, omeprazole, pantoprazole, prevacid, prilosec, protonix, rabeprazole]
    hicl: [4673, 8993, 11115, 21607, 22008, 25968]
  h2_blocker:
    names: [cimetidine, famotidine, pepcid, ranitidine, zantac]
    hicl: [4519, 4520, 4521, 35085, 35107]
  antiemetic:
    names: [
      aprepitant, compazine, metoclopramide, ondansetron, phenergan, prochlorperazine, promethazine, reglan, zofran,
    ]
    hicl: [1628, 1629, 2148, 6055, 12014, 19058, 25058, 33598]
  laxative:
    names: [bisacodyl, colace, docusate, dulcolax, lactulose, miralax, polyethylene, senna, sennosides, senokot]
    hicl: [1289, 1301, 1324, 1326, 3792, 21772, 22819, 22820, 32690]
  bronchodilator:
    inhaled: true
    names: [
      advair, albuterol, atrovent, combivent, duoneb, formoterol, ipratropium, levalbuterol, proventil, salmeterol,
      spiriva, symbicort, tiotropium, ventolin, xopenex,
    ]
    hicl: [57, 517, 2073, 2074, 9040, 19858, 19963, 21993, 24024]
  iron_or_erythropoietin:
    names: [darbepoetin, epoetin, ferric, ferrous, ferumoxytol]
    hicl: [739, 20292]
