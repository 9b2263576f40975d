import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from periop.cohorts.spec import load_specs
from periop.errors import PeriopError
from periop.leakage.audit import audit
from periop.leakage.blindness import OTHERS
from periop.leakage.comparison import WHOLE_ROW
from periop.pipelines.cli import app
from periop.sources.staging import stage

EXAMPLES = Path(__file__).parents[2] / "examples" / "audit"
SPECS = load_specs()


@pytest.fixture(scope="module")
def audited(hospital, shared):
    def run(code, cohort="dpwm_vitaldb"):
        source = SPECS[cohort].source
        return audit(code, SPECS[cohort], stage(source, hospital / source, shared / "out" / "staged"))

    return run


def sql(query):
    return lambda db: db.sql(query)


def test_the_command_names_each_leaking_column_and_its_source_and_fails(hospital, tmp_path):
    arguments = ["dpwm_mimic", "--mimic", str(hospital / "mimic"), "--out", str(tmp_path)]

    leaky = CliRunner().invoke(app, ["audit", str(EXAMPLES / "leaky.sql"), *arguments])
    sound = CliRunner().invoke(app, ["audit", str(EXAMPLES / "sound.py"), *arguments])

    rows = {line.split()[0]: line.split()[2] for line in leaky.output.splitlines() if " rows (" in line}
    assert (leaky.exit_code, rows) == (3, {"diagnoses": "diagnoses_icd", "labs_drawn": "labevents"})
    assert sound.exit_code == 0
    assert sound.output.startswith("No leak")
    covered, _, not_covered = sound.output.partition("Not covered")
    assert re.search(r"hidden: all \d+ samples and 3 columns.\n - Others absent: 168 of \d+ samples, 40 ", covered)
    assert "taken as known: demographics" in not_covered


def test_each_way_of_leaking_is_traced_and_sound_columns_are_left_alone(audited):
    proof = audited(
        sql("""
            SELECT
                sample_id, asa, weight / 3 AS "a ""quoted"" name's", [height, weight] AS sizes, 'nan'::DOUBLE AS nan,
                dis - adm AS stay,
                aline1 IS NULL AS has_no_line,
                intraop_ebl > 300 AS bled,
                if(death_inhosp = 1, 'nan'::DOUBLE, 0) AS nan_if_dead,
                count(*) OVER (PARTITION BY subjectid) AS operations,
                weight - avg(weight) OVER () AS centred_on_everyone,
                encounter_id AS id
            FROM samples JOIN clinical_data ON caseid = encounter_id
        """)
    )

    assert {leak.name: leak.sources for leak in proof.leaks} == {
        "stay": ("clinical_data.dis",),
        "has_no_line": ("clinical_data.aline1",),
        "bled": ("clinical_data.intraop_ebl",),
        "nan_if_dead": ("clinical_data.death_inhosp",),
        **dict.fromkeys(("operations", "centred_on_everyone", "id"), (OTHERS,)),
    }


def test_dropping_samples_by_a_later_fact_is_a_leak(audited):
    proof = audited(
        sql("SELECT sample_id, asa FROM samples JOIN clinical_data ON caseid = encounter_id AND icu_days = 0")
    )

    assert {leak.name: leak.sources for leak in proof.leaks}[WHOLE_ROW] == ("clinical_data.icu_days",)


def test_joining_on_the_admission_alone_and_summing_floats_in_pandas_raise_no_alarm(audited):
    def features(db):
        labs = db.sql("""
            SELECT sample_id, valuenum FROM samples JOIN labevents ON hadm_id = sample_id
            WHERE charttime < prediction_time AND storetime < prediction_time
        """).df()
        return labs.groupby("sample_id").mean().reset_index()

    assert audited(features, "dpwm_mimic").passed


@pytest.mark.parametrize("kind", ["TABLE", "TEMP TABLE", "VIEW"])
def test_a_sql_file_may_first_create_its_own_tables_under_any_name(audited, tmp_path, kind):
    file = tmp_path / "it's mine.sql"
    file.write_text(f"""
        CREATE {kind} features AS SELECT caseid, opend FROM clinical_data;
        SELECT sample_id, opend FROM samples JOIN features ON caseid = encounter_id;  -- known too late
    """)

    assert [leak.name for leak in audited(file).leaks] == ["opend"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (sql("SELECT sample_id, random() AS luck FROM samples"), "not deterministic.* differ in luck"),
        (sql("SELECT sample_id, label_mortality FROM samples"), "(?s)label_mortality.*no label or split"),
        (sql("SELEC 1"), "syntax error"),
        (lambda db: None, "gave nothing, not a table"),
        (lambda db: [1], "gave a list, not a table"),
        (sql("SELECT caseid, asa FROM clinical_data"), "no integer column sample_id"),
        (sql("SELECT -1 AS sample_id, 1"), "not in `samples`"),
        (sql("SELECT sample_id, range FROM samples, range(2)"), "more than one row"),
        (sql("SELECT sample_id, 1 FROM samples WHERE false"), "nothing to audit"),
        ("features.csv", "neither SQL nor Python"),
        ("absent.sql", "There is no file"),
        (f"{EXAMPLES / 'sound.py'}:other", "has no function other"),
    ],
)
def test_code_that_cannot_be_audited_is_refused_with_the_reason(audited, code, message):
    with pytest.raises(PeriopError, match=message):
        audited(code)


def test_a_descriptive_cohort_is_refused(audited):
    with pytest.raises(PeriopError, match="no prediction time"):
        audited(sql("FROM samples"), "vr_general")
