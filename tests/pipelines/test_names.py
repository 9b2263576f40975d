"""`periop list`, and the nearest real name for a wrong one."""

import re

import pytest

from periop import PeriopError, catalogue
from tests.cohorts.patients import Built, case, own
from tests.cohorts.test_spec import GOOD, load
from tests.commands import periop


def row(kind, name, cohorts=None):
    return catalogue(kind, cohorts).filter(name=name).row(0, named=True)


def test_each_list_says_what_a_spec_needs_to_know(tmp_path):
    (tmp_path / "mine.yaml").write_text("name: mine\nextends: dpwm_vitaldb\ncriteria: {living: null}")
    assert [row("cohorts", "mine", tmp_path)[key] for key in ("extends", "criteria")] == ["dpwm_vitaldb", "adult"]
    mortality = row("outcomes", "mortality")
    assert "vitaldb" in mortality["sources"] and "vitaldb" not in mortality["takes_a_window_in"]
    assert set(catalogue("models")["reads"]) == {"table", "token", "trajectory"}
    assert (row("concepts", "crp")["meaning"], row("concepts", "crp")["unit"]) == ("C-reactive protein", "mg/L")
    assert row("procedure-groups", "coronary_bypass")["specialty"] == "cardiac"


def test_the_command_shows_every_list_or_one():
    names = {"dpwm_mimic", "delirium", "xgboost", "creatinine", "coronary_bypass"}
    assert names <= set(periop("list").text.split())
    assert names & set(periop("list", "models").text.split()) == {"xgboost"}


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        ("list model", "models"),
        ("build dpwm_vitalDB", "dpwm_vitaldb"),
        ("benchmark --models xgb", "xgboost"),
        ("build --source vital_db=.", "vitaldb"),
    ],
)
def test_a_command_gives_the_nearest_name(arguments, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ended = periop(*arguments.split())
    assert (ended.code, f"Did you mean {meant}?" in ended.text) == (1, True)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (GOOD.replace("mortality", "mortalty"), "mortality"),
        (GOOD.replace("mimic", "mimic_iv"), "mimic"),
        (GOOD + "anchor: operation_date", "operation_day"),
        (GOOD + "declared: [demographic]", "demographics"),
    ],
    ids=range(4),
)
def test_a_spec_gives_the_nearest_name(tmp_path, text, meant):
    with pytest.raises(PeriopError, match=rf"Did you mean {meant}\?"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("condition", "hint"),
    [
        ("procedure_group = 'cabg'", "Did you mean coronary_bypass? "),
        ("encounters.procedure_group NOT IN ('cholecystectomy', 'Appendicectomy')", "Did you mean appendectomy? "),
        ("CASE procedure_group WHEN 'zzz' THEN true END", ""),
    ],
)
def test_a_procedure_group_that_does_not_exist_is_refused_even_if_others_match(condition, hint):
    query = f"""SELECT encounter_id, operated_at AS prediction_time, 0 AS label_mine, -- procedure_group = 'é'
        {condition} AS keep_all
        FROM encounters WHERE operation <> 'cabg'"""
    message = rf"own\.sql, line 2: there is no procedure group '\w+'\. {re.escape(hint)}`periop list procedure_groups`"
    with pytest.raises(PeriopError, match=message):
        Built(own(query, "vitaldb"), {"one": [case()]})
