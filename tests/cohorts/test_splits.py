import polars as pl
import pytest

from periop.errors import PeriopError
from tests.cohorts.patients import AORTIC_VALVE, SPECS, Built, admission, at, case, changed, icu, person, procedure

# Every tenth patient dies, and every fourth has two cases. Stays run from 1 to 30 days.
CASES = {
    n: [case(1 + n % 30, stay=stay, death_inhosp=int(n % 10 == 0)) for stay in range(1 + (n % 4 == 0))]
    for n in range(200)
}


def anchored(group, years_later=0):
    return [person(anchor_year_group=group, anchor_year=2150 - years_later)]


def operated_again(days):
    return [admission(days - 1, days + 5, stay=1), procedure("5123", day=days, stay=1)]


@pytest.fixture(scope="module")
def built():
    return Built(SPECS["pop_vitaldb"], CASES)


def test_patients_are_split_70_15_15_within_each_stratum(built):
    patients = built.samples.unique(["subject_id", "split"])
    assert patients.height == 200
    counts = patients.group_by("split").agg(pl.len(), pl.sum("label_mortality")).sort("split").rows()
    assert counts == [("test", 30, 3), ("train", 140, 14), ("validation", 30, 3)]


def test_another_seed_gives_another_split(built):
    other = Built(changed("pop_vitaldb", split={"seed": 1}), CASES)
    assert other.samples.sort("sample_id")["split"].to_list() != built.samples.sort("sample_id")["split"].to_list()


def test_the_papers_split_by_case_puts_patients_in_two_splits():
    paper = Built(SPECS["pop_vitaldb"].with_differences(["split_by_case"]), CASES)
    assert paper.samples.unique(["subject_id", "split"]).height > 200


def test_stay_classes_are_cut_on_training_data_alone(built):
    held_out = set(built.samples.filter(pl.col("split") != "train")["subject_id"])
    longer = {
        n: [(table, row | {"dis": row["dis"] + 99 * 86400}) for table, row in facts] if n + 1 in held_out else facts
        for n, facts in CASES.items()
    }
    assert Built(SPECS["pop_vitaldb"], longer).summary.class_cuts == built.summary.class_cuts
    short, medium = built.summary.class_cuts["los_class"]
    days = built.samples.join(built.outcomes.filter(label="los_class"), on="sample_id").drop_nulls("label_los_class")
    assert days.group_by("label_los_class").agg(pl.max("value")).sort("value").rows() == [
        (0, short),
        (1, medium),
        (2, 30),
    ]
    shares = days.filter(split="train")["label_los_class"].value_counts(normalize=True)["proportion"]
    assert shares.is_between(0.28, 0.39).all()


def test_vr_has_five_repeats_of_ten_stratified_folds_at_8_1_1():
    stays = [procedure(AORTIC_VALVE), icu(at(0, 9), at(1))]
    built = Built(SPECS["vr_pred"], {n: stays + [icu(at(3), at(4))] * (n < 20) for n in range(100)})
    folds = built.folds.join(built.samples, on="sample_id")
    sizes = folds.group_by("repeat", "fold", "role").agg(pl.len(), pl.sum("label_icu_readmission"))
    assert sizes.height == 5 * 10 * 3
    assert set(sizes.drop("repeat", "fold").rows()) == {("train", 80, 16), ("validation", 10, 2), ("test", 10, 2)}
    tested = folds.filter(role="test").sort("sample_id").group_by("repeat").agg("fold")
    assert tested["fold"].n_unique() == 5 and set(tested["fold"].list.len()) == {100}


def test_a_patient_goes_by_the_midpoint_of_their_first_operation():
    patients = {
        "2017 to 2019": anchored("2017 - 2019"),
        "2018 to 2020": anchored("2014 - 2016", years_later=4),
        "2019 to 2021": anchored("2017 - 2019", years_later=2),
        "2020 to 2022": anchored("2020 - 2022"),
        "again in the same period": anchored("2011 - 2013") + operated_again(400),
        "again in a later period": anchored("2014 - 2016", years_later=2) + operated_again(400),
    }
    built = Built(SPECS["dpwm_mimic"], patients)
    assert {name: built.samples_of(name)["split"].to_list() for name in patients} == {
        "2017 to 2019": ["validation"],
        "2018 to 2020": ["validation"],
        "2019 to 2021": ["validation"],
        "2020 to 2022": ["test"],
        "again in the same period": ["train", "train"],
        "again in a later period": ["train"],
    }
    assert (built.removed("same period"), built["2018 to 2020"]["group_period"]) == (1, "2018-2020")


def test_validation_holds_patients_of_an_anchor_year_even_if_those_who_came_back_would_fill_it():
    first_visits = ["2011 - 2013"] * 7 + ["2014 - 2016"] * 5 + ["2017 - 2019"] * 2 + ["2020 - 2022"] * 3
    patients = [*map(anchored, first_visits), *[anchored("2017 - 2019", years_later=1)] * 3]
    built = Built(SPECS["dpwm_mimic"], dict(enumerate(patients)))
    assert sorted(built.samples.filter(split="validation")["group_period"]) == ["2017-2019"] * 2 + ["2018-2020"] * 3


def test_a_dump_with_no_late_years_uses_its_latest_and_says_so():
    groups = ["2008 - 2010"] * 7 + ["2011 - 2013"] * 7 + ["2014 - 2016"] * 3 + ["2017 - 2019"] * 3
    built = Built(SPECS["dpwm_mimic"], dict(enumerate(map(anchored, groups))))
    assert built.samples.sort("sample_id")["split"].to_list() == ["train"] * 14 + ["validation"] * 3 + ["test"] * 3
    assert any("test from 2018" in note and "latest ranges" in note for note in built.summary.notes)


@pytest.mark.parametrize(("group", "message"), [("2014 - 2016", "three periods"), (None, "anchor_year_group")])
def test_a_dump_that_cannot_be_split_by_time_is_refused(group, message):
    with pytest.raises(PeriopError, match=message):
        Built(SPECS["dpwm_mimic"], {"only": anchored(group)})
