import polars as pl
import pytest

from periop.sources.operations import attach_operations, procedure_groups
from periop.warehouse import connect


def classify(codes):
    with connect() as db:
        db.register("procedures_icd", codes)
        attach_operations(db, "mimic")
        return codes.join(db.table("procedure_codes").pl(), on=["icd_code", "icd_version"], maintain_order="left")


def groups_of(*codes):
    versions = [10 if len(code) == 7 else 9 for code in codes]
    return classify(pl.DataFrame({"icd_code": codes, "icd_version": versions}))["procedure_group"].to_list()


def named_groups(source, call, names):
    with connect() as db:
        attach_operations(db, source)
        return [db.execute(f"SELECT {call}", name).fetchall()[0][0] for name in names]


@pytest.fixture(scope="module")
def ahrq(ahrq_tables):
    """Every code that AHRQ classes, with its verdict and ours."""

    def read(table):
        return pl.concat(
            pl.read_csv(ahrq_tables / f"{table}_{name}.csv.gz", infer_schema=False).with_columns(icd_version=version)
            for version, name in ((9, "icd9"), (10, "icd10pcs"))
        )

    codes = read("procedure_class").join(read("ccs_procedure"), on=["code", "icd_version"], how="left")
    return classify(codes.rename({"code": "icd_code"})).with_columns(
        agrees=pl.col("is_operation") == pl.col("class").is_in(["3", "4"])
    )


def test_agreement_with_ahrq_on_the_demo(ahrq, mimic_demo):
    rows = pl.read_csv(mimic_demo / "hosp/procedures_icd.csv.gz", schema_overrides={"icd_code": pl.String})
    agrees = rows.join(ahrq, on=["icd_code", "icd_version"])["agrees"]
    assert len(agrees) == 722
    assert agrees.mean() >= 0.995


@pytest.mark.parametrize(("version", "floor"), [(9, 0.985), (10, 0.955)])
def test_agreement_with_ahrq_over_all_codes(ahrq, version, floor):
    assert ahrq.filter(icd_version=version)["agrees"].mean() >= floor


@pytest.mark.parametrize(
    ("ccs", "group"), [("45", "coronary_angioplasty"), ("134", "caesarean_section"), ("34", "tracheostomy")]
)
def test_the_groups_that_cohorts_exclude_hold_all_of_their_ccs_category(ahrq, ccs, group):
    assert set(ahrq.filter("is_operation", ccs=ccs)["procedure_group"]) == {group}


def test_no_group_is_shadowed_and_every_operation_has_one(ahrq):
    assert set(ahrq.filter("is_operation")["procedure_group"]) | {"other"} == set(procedure_groups()["procedure_group"])


def test_lines_ventilation_and_endoscopy_are_no_operations():
    assert groups_of("3893", "9672", "02HV33Z", "4523", "5A1955Z", "0DJ08ZZ", "0DH63UZ", "0W9G3ZZ") == [None] * 8


@pytest.mark.parametrize(
    ("group", "codes"),
    [
        ("cholecystectomy", ["5122", "5123", "0FT40ZZ", "0FT44ZZ"]),
        ("colorectal_resection", ["4573", "1733", "0DTF0ZZ", "0DTF4ZZ", "0DBN4ZZ"]),
        ("valve_replacement", ["3521", "3505", "02RF08Z", "02RF38Z", "X2RF332"]),
        ("aortic_repair", ["3844", "3971", "04R00JZ", "04V03DZ"]),
        ("appendectomy", ["4701", "4709", "0DTJ0ZZ", "0DTJ4ZZ"]),
        ("lung_resection", ["3241", "3249", "0BTC0ZZ", "0BTC4ZZ"]),
    ],
)
def test_a_group_is_the_same_by_any_approach_and_in_either_version(group, codes):
    assert set(groups_of(*codes)) == {group}


@pytest.mark.parametrize(
    ("codes", "index_group"),
    [
        (["06BQ4ZZ", "021009W"], "coronary_bypass"),  # the vein harvest
        (["3615", "3521"], "valve_replacement"),
        (["5459", "415", "4573"], "colorectal_resection"),  # adhesions and a torn spleen
        (["3965", "5412", "3121", "5123"], "cholecystectomy"),  # a day that went badly looks like any other
    ],
)
def test_the_main_operation_names_the_day(codes, index_group):
    competing = procedure_groups().filter(pl.col("procedure_group").is_in(groups_of(*codes)))
    assert len(competing) == len(codes)
    assert competing.sort("priority")["procedure_group"][0] == index_group


def test_apache_diagnoses_keep_the_operation_and_lose_the_disease():
    expected = {
        "Cancer-colon/rectal, surgery for (including abdominoperineal resections)": "colorectal_resection",
        "Diverticular disease, surgery for": "colorectal_resection",
        "CABG with aortic valve replacement": "valve_replacement",
        "Neoplasm-cranial, surgery for (excluding transphenoidal)": "intracranial_surgery",
        "Graft, all other bypass (except renal)": "peripheral_bypass",
        "admission diagnosis|All Diagnosis|Operative|Diagnosis|Cardiovascular|Endarterectomy, carotid": (
            "carotid_revascularisation"
        ),
        "Something new": "other",
        None: None,
    }
    assert named_groups("eicu", "apache_procedure_group(?::VARCHAR)", zip(expected)) == list(expected.values())


def test_vitaldb_goes_by_name_and_then_by_type():
    expected = {
        ("Low anterior resection", "Colorectal"): "colorectal_resection",
        ("Donor nephrectomy", "Transplantation"): "nephrectomy",
        ("Ovarian cystectomy", "Major resection"): "ovarian_or_tubal_surgery",
        ("Excision", "Breast"): "other_breast",
        ("Excision", "Others"): "other",
    }
    assert named_groups("vitaldb", "vitaldb_procedure_group(?, ?)", expected) == list(expected.values())
