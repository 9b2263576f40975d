import re
from pathlib import Path

import pytest

from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.releases.build import build_release
from periop.sources.staging import stage
from tests.cohorts.patients import Built, admission, at, death_in_hospital, own, procedure

EXAMPLES = Path(__file__).parents[2] / "examples" / "cohorts"
PATIENTS = {"twice": [admission(-9, 50), procedure("5123", day=1), procedure("4573", day=40)], "once": []}
COLUMNS = "encounter_id, operated_at AS prediction_time, true AS keep_all, 0 AS label_mine"


def test_the_colectomy_example():
    colectomy, emergency = procedure("4573"), admission(30, 33, stay=1, admission_type="EW EMER.")
    patients = {
        "readmitted": [colectomy, emergency],
        "well": [procedure("0DTF0ZZ")],
        "rectum only": [procedure("0DTP0ZZ")],
        "died": [colectomy, death_in_hospital(4)],
        "other surgery": [],
    }
    built = Built(load_specs(EXAMPLES)["colectomy"], patients)
    rows = built.samples.sort("sample_id").select("prediction_time", "label_readmission_30d").rows()
    assert rows == [(at(10, 15), 1), (at(10, 15), 0)]
    assert [(step.removed, step.samples) for step in built.summary.attrition] == [
        (0, 4),
        (1, 3),
        (0, 3),
        (0, 3),
        (1, 2),
    ]


def test_every_operation_of_a_patient_is_exactly_one_sample_with_its_own_labels():
    query = """
        SELECT row_number() OVER (ORDER BY encounter_id, operated_at) AS sample_id, encounter_id, operated_at,
            operated_at AS prediction_time, true AS keep_all, procedure_group = 'colorectal_resection' AS label_mine,
            operated_at + INTERVAL 1 DAY AS onset_mine
        FROM operations;  -- a closing comment
    """
    stay = {"description": "Stay", "outcome": "los_days", "kind": "days"}
    built = Built(own(query, labels={"mine": {"description": "Mine"}, "stay": stay}), PATIENTS)
    samples = built.samples_of("twice")
    assert samples.select("prediction_time", "label_mine", "label_stay").rows() == [(at(1), 0, 49), (at(40), 1, 10)]
    assert samples["split"].n_unique() == 1
    assert built.outcomes.filter(label="mine").sort("sample_id")["onset"].to_list() == [None, at(41), None]


@pytest.mark.parametrize("source", ["eicu", "vitaldb"])
def test_a_spec_with_every_default_passes_the_checks(hospital, shared, tmp_path, source):
    query = "SELECT encounter_id, operated_at AS prediction_time FROM encounters WHERE encounter_id % 4 = 0"
    spec = own(query, source, criteria={}, labels={"death": {"description": "Death", "outcome": "mortality"}})
    release = build_release(spec, stage(source, hospital / source, shared / "out" / "staged"), tmp_path)
    assert not any(check.failed for check in release.manifest.checks)


def test_a_procedure_group_is_that_of_the_samples_own_operation_day():
    query = "SELECT encounter_id, max(operated_at) AS prediction_time, 0 AS label_mine FROM operations GROUP BY ALL"
    early = query.replace("max(operated_at)", "min(operated_at) - INTERVAL 1 DAY")
    assert Built(own(early, criteria={}), PATIENTS)["twice"]["declared_procedure_group"] == "cholecystectomy"
    late = query.replace("0 AS", "prediction_time AS operated_at, 0 AS")
    assert Built(own(late, criteria={}), PATIENTS)["twice"]["declared_procedure_group"] == "colorectal_resection"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT\nFROM WHERE", "LINE 2"),
        ("-- mine\nSELECT nothing FROM encounters", "LINE 2"),
        ("CREATE TABLE t AS SELECT 1; FROM t", "exactly one SELECT"),
        ("-- nothing yet", "exactly one SELECT"),
        ("SELECT encounter_id FROM encounters", "no column keep_all"),
        (f"SELECT {COLUMNS}, 1 AS Label_Mine FROM encounters", "label_mine twice"),
        (f"SELECT {COLUMNS}, age AS declared_age FROM encounters", "declared_age, which would be lost"),
        (f'SELECT {COLUMNS}, sex AS "group_a b" FROM encounters', "group_a b, which would be lost"),
        (f"SELECT {COLUMNS}, sex AS group_sex FROM encounters", "group_sex, which periop adds"),
        (f"SELECT {COLUMNS}, true AS keep_adult FROM encounters", "keep_adult. List it under"),
        (f"SELECT {COLUMNS}, 1 AS label_other FROM encounters", "label_other. List that label"),
        (f"SELECT {COLUMNS}, 1 AS subject_id FROM encounters", "1 row has a subject_id that is not"),
        (f"SELECT {COLUMNS}, 'died' AS procedure_group FROM encounters", "not in `procedure_groups`"),
        (f"SELECT {COLUMNS}, encounter_id::HUGEINT << 63 AS sample_id FROM encounters", "a sample_id of 2^63 or more"),
        (f"SELECT {COLUMNS} FROM operations", "2 rows have a repeated or null sample"),
        (f"SELECT {COLUMNS.replace('0 AS', '2 AS')} FROM encounters", "2 rows have a label_mine that is not 0, 1"),
        (f"SELECT {COLUMNS.replace('0 AS', '0.5 AS')} FROM encounters", "label_mine that is not 0, 1"),
        (f"SELECT {COLUMNS.replace('0 AS', 'sex AS')} FROM encounters", "label_mine is VARCHAR"),
        (f"SELECT {COLUMNS.replace('operated_at', 'died_at')} FROM encounters", "2 rows have no prediction_time"),
        (f"SELECT subject_id AS {COLUMNS} FROM encounters", "not in `encounters`"),
        (f"SELECT {COLUMNS.replace('true', 'false')} FROM encounters", "own is empty"),
    ],
    ids=lambda value: "" if len(value) > 45 else value,
)
def test_a_wrong_sql_file_or_result_is_refused(query, message):
    with pytest.raises(PeriopError, match=rf"(?s)^(?=own).*{re.escape(message)}"):
        Built(own(query), PATIENTS)


def test_a_stratum_must_be_a_group_or_a_binary_label():
    spec = own(f"SELECT {COLUMNS} FROM encounters", settings={"split": {"stratify": ["mine"]}})
    with pytest.raises(PeriopError, match=r"stratify names mine\. .*Choose from: label_mine, group_age"):
        Built(spec, PATIENTS)
