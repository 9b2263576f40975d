"""MIMIC-IV's blood cultures that have both a course of antibiotics and a failing organ near them."""

import re

from tests.cohorts.traces.records import DAY, Sign, dated, when

ANTIBIOTIC = "(?i)cef|ceph|cillin|penem|floxacin|mycin|micin|cycline|metronid|linezolid|aztreonam|sulfameth|nitrofur"
VASOPRESSORS = {"221906", "221289", "221749", "222315", "221662", "229617", "229630"}
FAILING = {
    "50813": lambda value, week: value >= 2,
    "50912": lambda value, week: value >= 2 * min(week),
    "50885": lambda value, week: value >= max(2, 2 * min(week)),
    "51265": lambda value, week: value < 100 <= max(week) and value <= max(week) / 2,
}


def antibiotic_courses(patient):
    withdrawn = {row["discontinue_of_poe_id"]: row["ordertime"] for row in patient.rows["poe"]}
    orders = [
        (re.search("[a-z]+", row["drug"].lower())[0], when(row["starttime"]), when(row["stoptime"]), row["hadm_id"])
        for row in patient.rows["prescriptions"]
        if re.search(ANTIBIOTIC, row["drug"]) and re.match("IV|PO|NG|IM", row["route"])
        if row["starttime"] <= row["stoptime"] and not re.search("(?i)neomycin", row["drug"])
        if not row["poe_id"] or withdrawn.get(row["poe_id"], "9999") > row["starttime"]
    ]
    deaths = [when(row["deathtime"]).date() for row in patient.rows["admissions"] if row["deathtime"]]
    return [
        begin
        for drug, begin, _, stay in orders
        if not any(d == drug and b < begin and (begin.date() - e.date()).days <= 2 for d, b, e, _ in orders)
        and all(
            any(s == stay and b.date() <= day <= e.date() for _, b, e, s in orders) or any(d <= day for d in deaths)
            for day in (begin.date() + n * DAY for n in range(4))
        )
    ]


def failing_organs(patient):
    times = list(patient.intubations)
    for item, fails in FAILING.items():
        results = patient.results(item)
        times += [t for t, value in results if fails(value, [v for s, v in results if t - 7 * DAY <= s <= t])]
    drips = [(when(row["starttime"]), when(row["endtime"])) for row in patient.rows["inputevents"]]
    return times + [t for t, _ in drips if not any(b < t and (t.date() - e.date()).days <= 1 for b, e in drips)]


def signs(patient, operated):
    courses, failing, next_day = antibiotic_courses(patient), failing_organs(patient), operated + DAY

    def near(culture, times):
        return any(abs((t.date() - culture.date()).days) <= 2 and (t >= next_day or culture < next_day) for t in times)

    cultures = {
        Sign(when(row["charttime"])) if row["charttime"] else dated(when(row["chartdate"]))
        for row in patient.rows["microbiologyevents"]
        if row["spec_type_desc"].startswith("BLOOD CULTURE")
    }
    return [culture for culture in cultures if near(culture.time, courses) and near(culture.time, failing)]
