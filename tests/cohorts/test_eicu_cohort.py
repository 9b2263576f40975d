from datetime import datetime, timedelta

import pytest

from periop.cohorts.spec import Label
from tests.cohorts.patients import SPECS, Built, changed, operative, problem, second_stay, unit_stay

ADMISSION = datetime(2100, 1, 1)
SEPSIS = "infectious diseases|systemic/other infections|sepsis|severe"


def creatinine(hour, value, entered=0, **columns):
    offsets = {"labresultoffset": 60 * hour, "labresultrevisedoffset": 60 * hour + entered}
    return "lab", {"labname": "creatinine", "labresult": float(value)} | offsets | columns


def treatment(text, hour):
    return "treatment", {"treatmentstring": text, "treatmentoffset": 60 * hour}


def urine(label, ml):
    row = {"cellpath": f"flowsheet|I&O|Output (ml)|{label}", "celllabel": label, "cellvaluenumeric": float(ml)}
    return [
        unit_stay(admissionweight=80.0),
        *(("intakeoutput", row | {"intakeoutputoffset": 60 * h}) for h in range(12, 20)),
    ]


def dialysate(hour, path="Dialysis (ml)|Out"):
    row = {"cellpath": f"flowsheet|I&O|{path}", "celllabel": path.split("|")[-1], "cellvaluenumeric": -2000.0}
    return "intakeoutput", row | {"intakeoutputoffset": 60 * hour}


def airway(kind, hour):
    return "respiratorycare", {"airwaytype": kind, "respcarestatusoffset": 60 * hour}


BASELINE = creatinine(-9, 1)
STEADY = [BASELINE, creatinine(20, 1)]
VENTILATED = "pulmonary|ventilation and oxygenation|mechanical ventilation"
LABELS = {
    "expired": ("mortality", 1, [unit_stay(hospitaldischargestatus="Expired")]),
    "no discharge status": ("mortality", None, [unit_stay(hospitaldischargestatus=None)]),
    "expired in the unit, no status": (
        "mortality",
        None,
        [unit_stay(unitdischargestatus="Expired", hospitaldischargestatus=None)],
    ),
    "expired in the unit, then alive": ("mortality", None, [unit_stay(unitdischargestatus="Expired")]),
    "sepsis on day 2": ("sepsis", 1, [problem(SEPSIS, 48)]),
    "sepsis on arrival": ("sepsis", None, [problem(SEPSIS, 2), problem(SEPSIS, 48)]),
    "only signs of sepsis": ("sepsis", 0, [problem("infectious diseases|signs and symptoms of sepsis (SIRS)", 48)]),
    "sepsis early in the next unit": ("sepsis", 1, [second_stay(3000), problem(SEPSIS, 1, stay=1)]),
    "sepsis in another hospital stay": ("sepsis", 0, [unit_stay(stay=1, hospital_stay=1), problem(SEPSIS, 48, stay=1)]),
    "left the unit before onset counts": ("sepsis", None, [unit_stay(unitdischargeoffset=719)]),
    "moved on before onset counts": ("sepsis", 0, [unit_stay(unitdischargeoffset=600), second_stay(600)]),
    "a suspected embolism": ("vte", 0, [problem("pulmonary|vasculature|pulmonary embolism|suspected", 48)]),
    "the surgeons' wording": (
        "respiratory_failure",
        1,
        [problem("surgery|respiratory failure|ventilatory failure", 48)],
    ),
    "chronic respiratory failure": (
        "respiratory_failure",
        0,
        [problem("pulmonary|respiratory failure|chronic respiratory failure", 48)],
    ),
    "reintubated": ("respiratory_failure", 1, [treatment("pulmonary|bronchoscopy|reintubation", 40)]),
    "a tube that is still listed after its removal": (
        "respiratory_failure",
        0,
        [airway("Oral ETT", 5), airway("Oral ETT", 60), airway("No Artificial Airway", 60)],
    ),
    "4.2 to 4.8": ("aki", 1, [creatinine(14, 4.2), creatinine(38, 4.8)]),
    "a rise that was revised away": ("aki", 0, [creatinine(-9, 1), creatinine(20, 3), creatinine(20, 1, entered=90)]),
    "a rise across units": ("aki", 1, [creatinine(14, 1), second_stay(1000), creatinine(10, 1.4, stay=1)]),
    "no creatinine": ("aki", None, []),
    "dialysis": ("aki", 1, [*STEADY, treatment("renal|dialysis|C V V H", 50)]),
    "dialysis only in the fluid balance": ("aki", 1, [*STEADY, dialysate(50)]),
    "haemofiltration as an output": ("aki", 1, [*STEADY, dialysate(50, "Output (ml)|Hemofiltration")]),
    "dialysis with no later creatinine": ("aki", None, [BASELINE, treatment("renal|dialysis|C V V H", 50)]),
    "a rise on arrival that lasts": ("aki", 1, [BASELINE, creatinine(2, 1.6), creatinine(20, 1.6)]),
    "a rise on arrival that passes": ("aki", 0, [BASELINE, creatinine(2, 1.6), creatinine(20, 1)]),
    "sepsis on arrival leaves the composite undecided": ("any_complication", None, [problem(SEPSIS, 2)]),
    "unless another part is 1": ("any_complication", 1, [problem(SEPSIS, 2), *STEADY, dialysate(50)]),
    "sepsis before the prediction is passed over": ("any_complication", 0, [problem(SEPSIS, -8)]),
    "ventilated on the second day": ("respiratory_failure", 0, [treatment(VENTILATED, 47)]),
    "ventilated on the third day": ("respiratory_failure", 1, [treatment(VENTILATED, 49)]),
    "a mask on the third day": ("respiratory_failure", 0, [treatment(VENTILATED + "|non-invasive ventilation", 49)]),
    "a tube on the third day": (
        "respiratory_failure",
        1,
        [("respiratorycare", {"airwaytype": "Oral ETT", "respcarestatusoffset": 49 * 60})],
    ),
    "out of the unit at 12 hours, and back with sepsis": (
        "sepsis",
        None,
        [unit_stay(unitdischargeoffset=600), second_stay(3000), problem(SEPSIS, 1, stay=1)],
    ),
    "dialysis where no labs are fed": ("aki", None, [treatment("renal|dialysis|C V V H", 50)]),
    "which is still a complication": ("any_complication", 1, [treatment("renal|dialysis|C V V H", 50)]),
    "a dialysis catheter": ("aki", 0, [*STEADY, treatment("renal|dialysis|insertion of venous catheter", 50)]),
    "chronic dialysis": (
        "aki",
        None,
        [*STEADY, treatment("renal|dialysis|hemodialysis|for chronic renal failure", 50)],
    ),
    "oliguria": ("aki", 1, [*STEADY, *urine("Urine", 20)]),
    "a count of voids": ("aki", 0, [*STEADY, *urine("Urine Count", 1)]),
    "step-down in the same minute": ("icu_readmission", 0, [second_stay(1000, unitstaytype="stepdown/other")]),
    "another ICU in the same minute": ("icu_readmission", 0, [second_stay(1000, unitstaytype="transfer")]),
    "step-down a day later": ("icu_readmission", 0, [second_stay(2440, unitstaytype="stepdown/other")]),
    "back a day later": ("icu_readmission", 1, [second_stay(2440, unitstaytype="readmit")]),
    "ten days": ("los_days", 10, []),
    "a mistyped year of discharge": ("los_days", None, [unit_stay(hospitaldischargeoffset=6_000_000)]),
}
WHO = {
    "medical": [operative("Non-operative")],
    "over 89": [unit_stay(age="> 89")],
    "child": [unit_stay(age="17")],
    "no age": [unit_stay(age=None)],
    "two hospital stays": [unit_stay(stay=1, hospital_stay=1, unitvisitnumber=2), operative(stay=1)],
    "the later unit stay has the lower id": [
        *(unit_stay(hospitaladmitoffset=-5000), unit_stay(stay=1, unitvisitnumber=2), operative(stay=1)),
    ],
}


@pytest.fixture(scope="module")
def built():
    spec = SPECS["dpwm_eicu"]
    labels = spec.labels | {"icu_readmission": Label(outcome="icu_readmission", description="Back in an ICU")}
    return Built(spec.model_copy(update={"labels": labels}), {n: facts for n, (*_, facts) in LABELS.items()} | WHO)


@pytest.mark.parametrize("name", LABELS)
def test_label(built, name):
    label, expected, _ = LABELS[name]
    assert built[name][f"label_{label}"] == expected


def test_a_window_is_exact_and_ends_at_discharge():
    labels = {"soon": Label(outcome="mortality", days=2, description="Death in 2 days")}
    deaths = {h: [unit_stay(hospitaldischargestatus="Expired", hospitaldischargeoffset=60 * h)] for h in (42, 43)}
    built = Built(SPECS["dpwm_eicu"].model_copy(update={"labels": labels}), deaths)
    assert [built[hour]["label_soon"] for hour in deaths] == [1, 0]
    assert "soon counts nothing after follow-up ends, at hospital discharge." in built.summary.notes


def test_who_is_in(built):
    assert built["medical"] is built["child"] is built["no age"] is None
    assert built["over 89"]["declared_age"] == 91
    assert built.samples_of("the later unit stay has the lower id")["encounter_id"].to_list()[0] % 10 == 1


def test_a_persons_hospital_stays_are_one_patient_on_separate_timelines(built):
    stays = built.samples_of("two hospital stays")
    assert (stays.height, stays["subject_id"].n_unique(), stays["timeline_id"].n_unique()) == (2, 1, 2)


def test_all_are_tested_and_none_is_trained_on(built):
    assert set(built.samples["split"]) == {"test"} and built.folds.is_empty()


def test_the_margin_before_icu_admission_is_a_setting(built):
    assert set(built.samples["prediction_time"]) == {ADMISSION - timedelta(hours=6)}
    earlier = Built(changed("dpwm_eicu", hours_before_icu=12.5), {"anyone": []})
    assert earlier["anyone"]["prediction_time"] == ADMISSION - timedelta(hours=12.5)


def test_a_stay_with_no_problem_list_has_unknown_complications():
    built = Built(SPECS["dpwm_eicu"], {"unlisted": [("diagnosis", {"patientunitstayid": 999})]})
    assert built["unlisted"]["label_sepsis"] is built["unlisted"]["label_any_complication"] is None
