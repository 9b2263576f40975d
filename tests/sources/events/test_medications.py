import polars as pl

from tests.sources.events.seen import patient

CLASSES = {
    ("Metoprolol Tartrate", "PO/NG"): ["beta_blocker"],
    ("OxyCODONE--Acetaminophen (5mg-325mg)", "PO"): ["opioid", "paracetamol"],
    ("Warfarin", "PO"): ["anticoagulant", "oral_anticoagulant"],
    ("Heparin", "SC"): ["anticoagulant"],
    ("Fentanyl Patch", "TD"): ["opioid"],
    ("Albuterol 0.083% Neb Soln", "IH"): ["bronchodilator"],
    ("Nystatin", "PO"): ["mimic/nystatin"],
    ("Heparin Flush (10 units/ml)", "IV"): ["mimic/heparin_flush_10_units_ml"],
    ("Erythromycin", "BOTH EYES"): ["mimic/erythromycin"],
    ("Hydrocortisone Cream 2.5%", "TP"): ["mimic/hydrocortisone_cream_2_5"],
    ("Tobramycin", "IH"): ["mimic/tobramycin"],
    ("Lidocaine 1%/Epinephrine", "SC"): ["mimic/lidocaine_1_epinephrine"],
}


def test_only_systemic_therapy_has_a_class():
    rows = [
        {"subject_id": 1, "starttime": f"2150-06-{day:02}", "drug": drug, "route": route}
        for day, (drug, route) in enumerate(CLASSES, 1)
    ]
    with patient("mimic", prescriptions=pl.DataFrame(rows)) as seen:
        assert seen.codes(None, "medication") == [f"medication/{name}" for names in CLASSES.values() for name in names]


def test_only_doses_that_were_given_count():
    emar = """
        subject_id | charttime        | medication | event_txt
        1          | 2150-06-01 01:00 | Aspirin    | Administered
        1          | 2150-06-01 02:00 | Insulin    | Not Given per Sliding Scale
        1          | 2150-06-01 03:00 | Heparin    | Not Started
        1          | 2150-06-01 04:00 | Furosemide | Delayed Administered
        1          | 2150-06-01 05:00 | Propofol   | Stopped
        1          | 2150-06-01 06:00 | Vancomycin | Restarted
    """
    with patient("mimic", emar=emar) as seen:
        assert seen.codes(None, "medication") == [f"medication/{c}" for c in ("antiplatelet", "diuretic", "antibiotic")]


def test_starts_and_stops_are_known_from_orders_alone():
    prescriptions = """
        subject_id | hadm_id | poe_id | starttime        | stoptime         | drug
        1          | 1       | a      | 2150-06-01 08:00 | 2150-06-01 09:00 | Metoprolol
        1          | 1       | b      | 2150-06-02 08:00 |                  | Metoprolol
        1          | 1       | d      | 2150-06-04 08:00 |                  | Atenolol
        1          | 1       | e      | 2150-06-05 08:00 |                  | Labetalol
        1          | 1       | f      | 2150-06-09 08:00 |                  | Ibuprofen
    """
    poe = """
        subject_id | poe_id | ordertime        | transaction_type | discontinue_of_poe_id
        1          | a      | 2150-06-01 10:00 | New              |    # ordered after its start
        1          | b      | 2150-06-02 08:00 | Change           | a  # a new dose is neither a stop nor a start
        1          | c      | 2150-06-03 08:00 | D/C              | b
        1          | d      | 2150-06-04 08:00 | New              |
        1          | e      | 2150-06-05 08:00 | New              |    # the class is already running
        1          | f      | 2150-06-06 08:00 | New              |
        1          | g      | 2150-06-07 08:00 | D/C              | f  # withdrawn before it began
    """
    start, stop = "action/start/beta_blocker", "action/stop/beta_blocker"
    with patient("mimic", prescriptions=prescriptions, poe=poe) as seen:
        assert seen.codes("2150-06-01 10:00") == []
        assert seen.codes("2150-06-03 08:00", "action") == [start]
        assert seen.codes("2150-06-03 08:01", "action") == [start, stop]
        assert seen.codes(None, "action") == [start, stop, start]


def test_physiotherapy_and_nutrition_orders():
    poe = """
        subject_id | ordertime        | order_type | order_subtype     | transaction_type
        1          | 2150-06-01 08:00 | Consults   | Physical Therapy  | New
        1          | 2150-06-01 09:00 | Consults   | Physical Therapy  | D/C
        1          | 2150-06-01 10:00 | Nutrition  | Diet Order        | New
        1          | 2150-06-01 11:00 | Nutrition  | Nutrition consult | New
    """
    with patient("mimic", poe=poe) as seen:
        assert seen.codes(None) == ["action/physiotherapy", "action/nutrition"]


def test_eicu_orders():
    medication = """
        patientunitstayid | drugstartoffset | drugorderoffset | drugstopoffset | drugordercancelled | drugname | drughiclseqno
        1                 | 10              | 60              | 500            | No                 |          | 3660
        1                 | 10              | 10              | 500            | Yes                | HEPARIN  |
    """  # noqa: E501
    with patient("eicu", medication=medication) as seen:
        assert seen.codes(60) == []
        assert seen.codes(500) == ["drug/furosemide", "medication/diuretic", "action/start/diuretic"]
        assert seen.codes(501)[3:] == ["action/stop/diuretic"]
