"""Every model is fitted on patients with telltale ids, names and values, and its file is searched for them."""

import json
import re
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from safetensors.numpy import load

import periop
from periop.benchmarks.sharing.describing import card_of
from periop.benchmarks.sharing.model_file import read_model_file, write_model_file
from periop.benchmarks.sharing.privacy import rare_inputs, scrubbed
from periop.benchmarks.training.examples import Examples
from periop.benchmarks.training.fit import Method, fit
from periop.benchmarks.training.fitted import is_network
from periop.benchmarks.training.zoo import recipe_of, recipes
from tests.benchmarks.training.made_up import TARGETS, examples, thirds

COUNT, TRAINED_ON = 303, 101
FIRST_ID = 77_700_000
HIGHEST, LOWEST, ALONE = 987.654, -543.21, 31.4159
SCORES = ["asa", "charlson_with_age", "p_possum_logit_proxy", "sort_logit_proxy"]


@pytest.fixture(scope="module")
def planted(trained):
    """Samples 0 to 5 are one patient's, who has a name, a code and extreme values that nobody else has."""
    made, row = examples(COUNT), pl.int_range(pl.len())
    ill, inputs = made.labels["label_ill"], made.inputs
    noise = pl.Series(np.random.default_rng(0).normal(size=COUNT))
    features = inputs.features.with_columns(
        *((pl.col("procedure_risk") + number).alias(name) for number, name in enumerate(SCORES)),
        procedure_group=pl.when(row % TRAINED_ON < 6).then(pl.lit("Mrs Zebedee's repair")).otherwise(pl.lit("other")),
        # Known for the ill alone, so that the trees part the known from the blank.
        height=pl.when(row == 0).then(HIGHEST).when(row == 1).then(LOWEST).when(ill == 1).then(noise),
        albumin_last=pl.when(row < 2).then(ALONE - 1 + 2 * row),  # their median
    )
    rare = inputs.events.filter(pl.col("sample_id") % TRAINED_ON < 6).with_columns(code=pl.lit("lab/own/zebedee"))
    moved = pl.col("sample_id") + FIRST_ID
    inputs = replace(
        inputs,
        samples=inputs.samples.with_columns(moved),
        features=features.with_columns(moved),
        events=pl.concat([inputs.events, rare]).with_columns(moved),
    )
    data = Examples(inputs, made.labels.with_columns(pl.col("subject_id").clip(5) + FIRST_ID))

    class Rows(SimpleNamespace):
        def __len__(self):
            return TRAINED_ON

    def split(rows):
        part = data.take(rows)
        samples, held = part.inputs.samples.hstack(part.labels), part.inputs
        return Rows(samples=samples, features=held.features, scan_events=lambda: held.events, inputs=lambda: held)

    real, roles = periop.load("dpwm_vitaldb", trained), thirds(COUNT)
    spec = real.manifest.spec.model_copy(
        update={"labels": {"ill": real.manifest.spec.labels["mortality"]}, "query": f"... <> {FIRST_ID}"}
    )
    manifest = real.manifest.model_copy(update={"spec": spec})
    about = {"cohort": real.cohort, "version": real.version, "codes": real.codes, "manifest": manifest}
    return data, SimpleNamespace(**about, dictionary=real.dictionary, train=split(roles.train), test=split(roles.test))


def contents(file):
    """All of a file's text, and each of its arrays."""
    with zipfile.ZipFile(file) as archive:
        assert archive.namelist() == ["README.md", "periop.json", "model.json", "weights.safetensors"]
        text = " ".join(archive.read(name).decode() for name in archive.namelist()[:3])
        arrays = load(archive.read("weights.safetensors"))
    for name in [name for name in arrays if "booster" in name]:
        import xgboost

        booster = xgboost.Booster(model_file=bytearray(arrays.pop(name)))
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        text += str([tree["split_conditions"] for tree in trees])
    return text, list(arrays.values())


@pytest.mark.parametrize("name", recipes())
def test_no_row_id_rare_name_or_extreme_leaves_and_the_predictions_stay(planted, name, tmp_path):
    data, release = planted
    recipe = recipe_of(name)
    recipe = recipe.with_settings(epochs=1) if is_network(recipe.model.path) else recipe
    fitted = fit(Method(recipe, "quick", TARGETS), data, thirds(COUNT))
    before, card = fitted.predict(release.test.inputs()), card_of(fitted, release, name)
    fitted = scrubbed(fitted, release, card)
    write_model_file(tmp_path / "model", fitted, card)
    assert_frame_equal(read_model_file(tmp_path / "model")[0].predict(release.test.inputs()), before, abs_tol=1e-7)

    text, arrays = contents(tmp_path / "model")
    assert "zebedee" not in text.lower()
    assert not [array.shape for array in arrays if {TRAINED_ON, COUNT} & set(array.shape)]
    numbers = np.array(re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text), float)
    numbers = np.concatenate([numbers, *(array.ravel() for array in arrays)])
    assert not ((numbers >= FIRST_ID) & (numbers < FIRST_ID + COUNT)).any()
    for value in (HIGHEST, LOWEST, 2 * HIGHEST, 2 * LOWEST):
        assert not np.isclose(numbers, value, rtol=1e-6).any()
    needs_it = name in ("dnn", "ensemble")  # they centre each number on its median, and the export says so
    assert np.isclose(numbers, ALONE, rtol=1e-6).any() == needs_it
    assert ("albumin_last" in rare_inputs(fitted, release, card)) == needs_it
