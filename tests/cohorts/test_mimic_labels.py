import pytest

from tests.cohorts.patients import (
    SPECS,
    Built,
    admission,
    at,
    bedside,
    changed,
    charted,
    creatinine,
    death_in_hospital,
    diagnosis,
    icu,
    lab,
    person,
    procedure,
)

VENTILATION, ARREST, DEVICE, MODE = 225792, 225466, 226732, 223849
D_ITEMS = "itemid | label | linksto \n 221906 | Norepinephrine | inputevents"


def readmitted(day, *codes, kind="EW EMER."):
    stay = admission(day, day + 3, stay=1, admission_type=kind)
    return [stay, *(diagnosis(code, stay=1, seq_num=1) for code in codes)]


def billed_earlier(day, code):
    return [admission(day - 3, day, stay=1), diagnosis(code, stay=1)]


def culture(day):
    return "microbiologyevents", {"spec_type_desc": "BLOOD CULTURE", "charttime": at(day, 10)}


def antibiotic(first, last, drug="Meropenem", route="IV", **columns):
    times = {"starttime": at(first, 11), "stoptime": at(last, 11)}
    return "prescriptions", {"drug": drug, "route": route} | times | columns


def lactate(day, value=3):
    return lab(50813, at(day, 12), value)


def vasopressor(first, last):
    return "inputevents", {"itemid": 221906, "starttime": at(first, 12), "endtime": at(last, 13)}


DPWM = {
    "dies on day 30, by date": ("mortality", 1, [person(dod=at(30))]),
    "dies on day 31": ("mortality", 0, [person(dod=at(31))]),
    "expired flag with no time": ("mortality", 1, [admission(hospital_expire_flag=1)]),
    "dies in hospital on day 40": ("mortality", 0, [death_in_hospital(40)]),
    "admitted and dead in a day, timed 00:00": ("mortality", 1, [admission(0, 0, deathtime=at(0))]),
    "lactate above the assay's range": (
        "sepsis",
        1,
        [culture(5), antibiotic(5, 10), ("labevents", {"itemid": 50813, "charttime": at(5, 12), "comments": ">20."})],
    ),
    "an antibiotic withdrawn before its start": (
        "sepsis",
        0,
        [
            culture(5),
            antibiotic(5, 10, poe_id="a"),
            ("poe", {"discontinue_of_poe_id": "a", "ordertime": at(5, 9)}),
            lactate(5),
        ],
    ),
    "candidal sepsis": ("sepsis", 1, [diagnosis("B377")]),
    "secondary code": ("vte", 1, [diagnosis("I2699")]),
    "primary code": ("vte", None, [diagnosis("I2699", seq_num=1)]),
    "septic embolism": ("vte", 0, [diagnosis("I2690")]),
    "billed three weeks before": ("vte", None, [*billed_earlier(-21, "I2699"), diagnosis("I2699")]),
    "billed three weeks before, and not again": ("vte", None, billed_earlier(-21, "I2699")),
    "billed two years before, and again": ("vte", 1, [*billed_earlier(-700, "41519"), diagnosis("I2699")]),
    "readmitted with it on day 25": ("vte", 1, readmitted(25, "I2699")),
    "readmitted with it on day 35": ("vte", 0, readmitted(35, "I2699")),
    "coded, and home the same day": ("vte", None, [admission(0, 0), diagnosis("I2699")]),
    "dies on the day": ("vte", None, [death_in_hospital(0)]),
    "later care of an old infarction": ("cardiac", 0, [diagnosis("41072")]),
    "an ICD-9 code read in ICD-10": ("cardiac", 0, [diagnosis("41071", icd_version=10)]),
    "infarction": ("cardiac", 1, [diagnosis("41071")]),
    "arrest on day 2": ("cardiac", 1, [bedside(ARREST, at(2))]),
    "arrest on the day": ("cardiac", None, [bedside(ARREST, at(0, 20)), diagnosis("I469")]),
    "ventilated for the operation": ("respiratory_failure", 0, [bedside(VENTILATION, at(0, 14), at(1, 9))]),
    "ventilated for a late operation": ("respiratory_failure", 0, [bedside(VENTILATION, at(1, 2), at(1, 9))]),
    "ventilation charted in two parts": (
        "respiratory_failure",
        0,
        [bedside(VENTILATION, at(0, 14), at(1)), bedside(VENTILATION, at(1, 0.5), at(2))],
    ),
    "ventilated for a second operation": (
        "respiratory_failure",
        0,
        [procedure("5123"), procedure("4573", day=5), bedside(VENTILATION, at(5, 14), at(6))],
    ),
    "reintubated": (
        "respiratory_failure",
        1,
        [bedside(VENTILATION, at(0, 14), at(0, 20)), bedside(VENTILATION, at(1, 3), at(4))],
    ),
    "ventilated for 48 hours": ("respiratory_failure", 0, [bedside(VENTILATION, at(0, 14), at(2, 14))]),
    "ventilated for 49 hours": ("respiratory_failure", 1, [bedside(VENTILATION, at(0, 14), at(2, 15))]),
    "a tube charted for three days": (
        "respiratory_failure",
        1,
        [charted(DEVICE, at(0, hour), "Endotracheal tube") for hour in range(14, 80, 4)],
    ),
    "the intubation item alone": ("respiratory_failure", 1, [bedside(224385, at(4))]),
    "a tube alone": ("respiratory_failure", 1, [charted(DEVICE, at(4), "Endotracheal tube")]),
    "a tube's size alone": ("respiratory_failure", 1, [charted(223837, at(4), "7.5mm")]),
    "no tube, so no size": ("respiratory_failure", 0, [charted(223837, at(4), "Not applicable")]),
    "a ventilator mode alone": ("respiratory_failure", 1, [charted(MODE, at(4), "CMV/ASSIST/AutoFlow")]),
    "a set tidal volume alone": ("respiratory_failure", 1, [charted(224684, at(4), 450)]),
    "the same through a mask": (
        "respiratory_failure",
        0,
        [charted(224684, at(4), 450), charted(DEVICE, at(4), "Bipap mask ")],
    ),
    "pressure support alone": ("respiratory_failure", 0, [charted(MODE, at(4), "CPAP/PSV"), charted(220339, at(4), 5)]),
    "charted two hours before the procedure": (
        "respiratory_failure",
        0,
        [charted(MODE, at(0, 12), "CMV/ASSIST"), bedside(VENTILATION, at(0, 14), at(1))],
    ),
    "a tube carried forward after extubation": (
        "respiratory_failure",
        0,
        [bedside(VENTILATION, at(0, 14), at(1)), charted(DEVICE, at(1, 4), "Endotracheal tube")],
    ),
    "settings charted just after extubation": (
        "respiratory_failure",
        0,
        [charted(MODE, at(1, 2), "CMV/ASSIST"), bedside(227194, at(1, 6)), charted(MODE, at(1, 6.5), "CMV/ASSIST")],
    ),
    "settings charted two hours after it": (
        "respiratory_failure",
        1,
        [charted(MODE, at(1, 2), "CMV/ASSIST"), bedside(227194, at(1, 6)), charted(MODE, at(1, 8), "CMV/ASSIST")],
    ),
    "a tube carried forward past the 48th hour": (
        "respiratory_failure",
        0,
        [
            bedside(VENTILATION, at(0, 14), at(2, 12)),
            bedside(227194, at(2, 12)),
            charted(DEVICE, at(2, 16), "Endotracheal tube"),
        ],
    ),
    "a procedure left open after extubation": (
        "respiratory_failure",
        0,
        [bedside(VENTILATION, at(0, 14), at(4)), bedside(227194, at(1))],
    ),
    "one that goes on after an extubation": (
        "respiratory_failure",
        1,
        [bedside(VENTILATION, at(0, 14), at(4)), bedside(227194, at(1)), charted(MODE, at(1, 0.5), "CMV/ASSIST")],
    ),
    "ventilated after death, as a donor": ("respiratory_failure", 0, [death_in_hospital(3), bedside(224385, at(4))]),
    "billed after death, as a donor": ("cardiac", 0, [death_in_hospital(3, 8), *readmitted(3, "I469")]),
    "an arrest timed just after the death": ("cardiac", 1, [death_in_hospital(3), bedside(ARREST, at(3, 12.1))]),
    "a respiratory arrest": ("respiratory_failure", 1, [bedside(225475, at(4))]),
    "intubated days before": ("respiratory_failure", None, [bedside(VENTILATION, at(-5), at(-4)), diagnosis("J9600")]),
    "ventilated beforehand": ("respiratory_failure", None, [bedside(VENTILATION, at(-2), at(3)), diagnosis("J9600")]),
    "infection and lactate": ("sepsis", 1, [culture(4), antibiotic(4, 9), lactate(5)]),
    "infection and a vasopressor": ("sepsis", 1, [culture(4), antibiotic(4, 9), vasopressor(4, 5)]),
    "infection, and a vasopressor since surgery": ("sepsis", 0, [culture(4), antibiotic(4, 9), vasopressor(0, 5)]),
    "a culture on day 30, and lactate two days on": (
        "sepsis",
        1,
        [*readmitted(30), culture(30), antibiotic(30, 35, stay=1), lactate(32)],
    ),
    "infection without dysfunction": ("sepsis", 0, [culture(4), antibiotic(4, 9), lactate(5, 1.9)]),
    "two days of antibiotic": ("sepsis", 0, [culture(4), antibiotic(4, 5), lactate(5)]),
    "two days of antibiotic, then death": (
        "sepsis",
        1,
        [culture(4), antibiotic(4, 5), lactate(5), death_in_hospital(5)],
    ),
    "eye drops": ("sepsis", 0, [culture(4), antibiotic(4, 9, "Erythromycin Ophth Oint", "BOTH EYES"), lactate(5)]),
    "long prophylaxis": ("sepsis", 0, [culture(1), antibiotic(0, 6, "CefazoLIN"), lactate(1)]),
    "prophylaxis reordered": (
        "sepsis",
        0,
        [culture(1), antibiotic(0, 1, "CefazoLIN"), antibiotic(1, 6, "Cefazolin Sodium"), lactate(1)],
    ),
    "the operation's own lactate": ("sepsis", 0, [culture(1), antibiotic(1, 6), lactate(0)]),
    "septic beforehand": ("sepsis", None, [culture(-1), antibiotic(-1, 6), lactate(-1), diagnosis("A419")]),
    "one part is 1 and another unknown": ("any_complication", 1, [diagnosis("I2699"), diagnosis("A419", seq_num=1)]),
    "all that can be assessed are 0": ("any_complication", 0, [diagnosis("A419", seq_num=1)]),
    "one part is undecided": ("any_complication", None, [bedside(ARREST, at(0, 20))]),
    "one is undecided and another 1": ("any_complication", 1, [bedside(ARREST, at(0, 20)), diagnosis("I2699")]),
    "one began before the prediction": ("any_complication", 0, [bedside(ARREST, at(-1, 20))]),
    "death is no complication": ("any_complication", 0, [death_in_hospital(3)]),
    "but it has a composite of its own": ("death_or_complication", 1, [death_in_hospital(3)]),
    "even on the day": ("death_or_complication", 1, [death_in_hospital(0)]),
    "alive, with a part undecided": ("death_or_complication", None, [bedside(ARREST, at(0, 20))]),
    "none can be assessed": ("any_complication", None, [death_in_hospital(0)]),
    "stay counts from the operation": ("los_days", 10, [admission(-9, 10)]),
    "a death leaves the stay unknown": ("los_days", None, [death_in_hospital(3)]),
}
POP = {
    "delirium from an opioid": ("delirium", 1, [diagnosis("F11921")]),
    "home the same day, so it could only be 0": ("delirium", None, [admission(0, 0)]),
    "new fibrillation": ("arrhythmia", 1, [diagnosis("I4891")]),
    "chronic fibrillation": ("arrhythmia", None, [diagnosis("I482")]),
    "fibrillation years before": ("arrhythmia", None, [*billed_earlier(-900, "42731"), diagnosis("I4891")]),
    "chronic heart failure": ("heart_failure", 0, [diagnosis("I5022")]),
    "acute heart failure": ("heart_failure", 1, [diagnosis("I5023")]),
    "delirium only at readmission": ("delirium", 0, readmitted(20, "F05")),
    "a rise only after discharge": ("kidney_failure", 0, [creatinine(at(d), c) for d, c in ((8, 1), (9, 1), (12, 3))]),
    "dies at home on the day of discharge": ("mortality", 0, [person(dod=at(10))]),
    "back 30 days after discharge": ("readmission_30d", 1, readmitted(40)),
    "back after 31 days": ("readmission_30d", 0, readmitted(41)),
    "back as planned": ("readmission_30d", 0, readmitted(20, kind="ELECTIVE")),
    "an overlapping admission": ("readmission_30d", 0, readmitted(9)),
    "only survivors come back": ("readmission_30d", None, [death_in_hospital(3), *readmitted(4)]),
}


def patients(cases):
    return {name: facts for name, (_, _, facts) in cases.items()}


@pytest.fixture(scope="module")
def dpwm():
    icu_next_day = {"ICU next day": [icu(at(1, 2), at(2))], "ICU on day 2": [icu(at(2), at(3)), admission(0, 9)]}
    return Built(changed("dpwm_mimic", split={"method": "stratified"}), patients(DPWM) | icu_next_day, d_items=D_ITEMS)


@pytest.fixture(scope="module")
def pop():
    return Built(SPECS["pop_mimic"], patients(POP))


@pytest.mark.parametrize("name", DPWM)
def test_dpwm_label(dpwm, name):
    label, expected, _ = DPWM[name]
    assert dpwm[name][f"label_{label}"] == expected


@pytest.mark.parametrize("name", POP)
def test_pop_label(pop, name):
    label, expected, _ = POP[name]
    assert pop[name][f"label_{label}"] == expected


def test_outcomes_give_onset_evidence_and_the_label_as_counted_to_discharge(dpwm):
    def row(name, label):
        return tuple(dpwm.outcome(name, label)[key] for key in ("onset", "evidence", "follow_up_end", "in_hospital"))

    assert row("readmitted with it on day 25", "vte") == (at(25, 8), "billing code of a readmission", at(31), 0)
    assert row("secondary code", "vte") == (None, "billing code", at(31), 1)
    assert row("primary code", "vte") == (None, "primary diagnosis", at(31), None)
    assert row("dies in hospital on day 40", "mortality") == (None, None, at(31), 1)
    assert row("a death leaves the stay unknown", "vte") == (None, None, at(3, 12), 0)
    assert dpwm.outcomes.height == dpwm.samples.height * len(dpwm.summary.labels)


def test_the_card_counts_the_parts_passed_over_and_the_positives_on_a_code_alone():
    cases = {"coded": [diagnosis("I469")], "both": [diagnosis("I469"), bedside(ARREST, at(2))]}
    cases["presenting"] = [diagnosis("A419", seq_num=1)]
    tables = Built(changed("dpwm_mimic", split={"method": "stratified"}), cases).summary.tables
    assert ("cardiac", 2, "1 (50.0%)") in tables["codes_alone"].rows
    assert [row[2:] for row in tables["evidence"].rows if row[:2] == ("any_complication", "0")] == [
        ("aki passed over: not observed", 1),
        ("sepsis passed over: not at risk", 1),
    ]


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({}, [1, 1, None]),
        ({"timed_only": True}, [0, 1, None]),
        ({"coded_events": True}, [1, 0, None]),
        ({"undecided": "event"}, [1, 1, 1]),
        ({"undecided": "none"}, [1, 1, 0]),
    ],
)
def test_other_readings(settings, labels):
    cases = {"coded": [diagnosis("I469")], "timed": [bedside(ARREST, at(2))], "gap": [bedside(ARREST, at(0, 20))]}
    built = Built(changed("dpwm_mimic", split={"method": "stratified"}, **settings), cases)
    for label in ("label_cardiac", "label_any_complication"):
        assert [built[name][label] for name in cases] == labels
    assert ("vte" in built.summary.absent_labels) == ("timed_only" in settings)


def test_subgroups(dpwm):
    groups = [(dpwm[n]["group_postoperative_icu"], dpwm[n]["group_admitted_after_cut"]) for n in dpwm.ids if "ICU" in n]
    assert groups == [("yes", "no"), ("no", "yes")]


def test_the_papers_codes_count_chronic_and_presenting_conditions():
    cases = {"chronic": [diagnosis("I482")], "primary": [diagnosis("N179", seq_num=1)]}
    cases["uncoded"] = [creatinine(at(1), 1), creatinine(at(2), 3)]
    built = Built(SPECS["pop_mimic"].with_differences(["any_code_counts"]), cases)
    assert [(built[n]["label_arrhythmia"], built[n]["label_kidney_failure"]) for n in cases] == [(1, 0), (0, 1), (0, 0)]


def test_labels_do_not_change_with_when_facts_count_as_known(pop):
    leaky = Built(SPECS["pop_mimic"].with_differences(["event_time", "index_diagnoses"]), patients(POP))
    assert leaky.outcomes.sort("sample_id", "label").equals(pop.outcomes.sort("sample_id", "label"))


def test_readmission_states_its_selection_bias(pop):
    assert any("selection bias" in note for note in pop.summary.notes)
