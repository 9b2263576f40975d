import math

import pytest

from periop.features.table import FOLDER
from periop.warehouse import connect, run_sql


@pytest.fixture(scope="module")
def value():
    with connect() as db:
        run_sql(db, FOLDER / "score_macros.sql")
        yield lambda expression: db.execute(f"SELECT ({expression})::DOUBLE").fetchone()[0]


def risk(logit):
    return pytest.approx(1 / (1 + math.exp(-logit)), abs=1e-6)


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ("1, 'elective', false, false, false, 40", 0.000632),
        ("3, 'urgent', true, true, true, 70", 0.146665),
        ("5, 'immediate', true, true, true, 80", 0.925394),
    ],
)
def test_sort(value, inputs, expected):
    assert risk(value(f"sort_logit({inputs})")) == expected


def test_p_possum(value):
    assert value("possum_physiology(40, 1, 1, 120, 70, 15, 14, 7, 14, 140, 4, 1)") == 12
    assert value("possum_physiology(75, 2, 1, 140, 90, 15, 11, 12, 25, 134, 4, 4)") == 27
    assert risk(value("p_possum_logit(12, 6)")) == 0.002228
    assert risk(value("p_possum_logit(27, 14)")) == 0.088944


BANDS = {
    "age": {60: 1, 61: 2, 70: 2, 71: 4},
    "systolic": {89: 8, 90: 4, 99: 4, 100: 2, 109: 2, 110: 1, 130: 1, 131: 2, 170: 2, 171: 4},
    "pulse": {39: 8, 40: 2, 49: 2, 50: 1, 80: 1, 81: 2, 100: 2, 101: 4, 120: 4, 121: 8},
    "gcs": {8: 8, 9: 4, 11: 4, 12: 2, 14: 2, 15: 1},
    "haemoglobin": {9.9: 8, 9.96: 4, 11.4: 4, 11.5: 2, 12.9: 2, 13: 1, 16: 1, 16.1: 2, 17: 2, 17.1: 4, 18: 4, 18.1: 8},
    "white_cells": {3: 4, 3.1: 2, 3.9: 2, 4: 1, 10: 1, 10.1: 2, 20: 2, 20.1: 4},
    "urea_nitrogen": {21: 1, 22: 2, 28: 2, 29: 4, 42: 4, 43: 8},
    "sodium": {125: 8, 126: 4, 130: 4, 131: 2, 135: 2, 136: 1},
    "potassium": {2.8: 8, 2.9: 4, 3.1: 4, 3.2: 2, 3.4: 2, 3.5: 1, 5: 1, 5.1: 2, 5.3: 2, 5.4: 4, 5.9: 4, 6: 8},
}


@pytest.mark.parametrize("item", BANDS)
def test_possum_band_edges_with_everything_else_unknown(value, item):
    def points(number):
        inputs = ", ".join(f"{name} := {number if name == item else 'NULL'}::DOUBLE" for name in BANDS)
        return value(f"possum_physiology({inputs}, heart := 1, lungs := 1, ecg := 1)") - 11

    assert {number: points(number) for number in BANDS[item]} == BANDS[item]


def test_charlson_age_points(value):
    assert [value(f"charlson_age_points({age})") for age in (49, 50, 59, 60, 79, 80)] == [0, 1, 1, 2, 3, 4]


def test_rcri_counts_creatinine_only_above_two(value):
    assert [value(f"rcri(true, false, false, false, true, {creatinine})") for creatinine in (2.0, 2.1)] == [2, 3]


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [("1.0, 60, false", 86.16), ("1.0, 60, true", 64.50), ("0.6, 40, true", 116.30), ("2.5, 75, false", 26.14)],
)
def test_ckd_epi(value, inputs, expected):
    assert value(f"ckd_epi({inputs})") == pytest.approx(expected, abs=0.005)
