"""A release in a notebook. The stored one is of format 1."""

import dataclasses
import shutil
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import polars as pl
import pytest

import periop
from periop.features.meanings import meanings
from periop.features.table_columns import feature_codes
from periop.releases.manifest import OwnColumns
from periop.sources.concepts.dictionary import OwnConcept
from periop.sources.descriptor import source_folders


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    shutil.copytree(Path(__file__).parents[1] / "stored/format_1/releases", out / "releases")
    return periop.load("dpwm_vitaldb", root=out)


def changed(release, missing=None, own=(), **fields):
    manifest = release.manifest
    profile = manifest.profile.model_copy(update={"missing": missing or manifest.profile.missing})
    spec = manifest.spec.model_copy(update=fields)
    manifest = manifest.model_copy(update={"spec": spec, "profile": profile, "own_features": own})
    return dataclasses.replace(release, manifest=manifest, guarded=False)


def test_the_html_gives_the_counts_and_keeps_text_as_text(release):
    description = "<script>alert(1)</script> & $5"
    page = fromstring(changed(release, description=description)._repr_html_().replace("<br>", ""))
    assert description in "".join(page.itertext()) and "Synthetic" in "".join(page.itertext())
    rows = {row[0].text: [cell.text for cell in row[1:]] for row in page.find("table")}
    assert rows["samples"][1:] == [str(len(release[split])) for split in ("train", "validation", "test")]
    known = release.train.with_label("icu_stay")["label_icu_stay"]
    assert rows["icu_stay"][1].startswith(f"{known.sum()} of {known.len()} ")


@pytest.mark.parametrize("source", source_folders())
def test_every_feature_has_a_meaning_and_a_source(source):
    known = meanings(source)
    assert [name for name in feature_codes(source) if not (known[name].text and known[name].made_from)] == []


def test_the_dictionary_describes_each_column(release):
    features, dictionary = release.all.features.drop("sample_id"), release.dictionary
    assert dictionary["feature", "missing"].rows() == list(features.null_count().row(0, named=True).items())
    assert dictionary["source"].null_count() == 0
    row = dictionary.row(by_predicate=pl.col("feature") == "inr_last", named=True)
    assert (row["meaning"], row["source"]) == ("International normalised ratio: the last value", "lab/inr")
    assert (row["source_ids"], row["missing_share"]) == ("ptinr", features["inr_last"].is_null().mean())
    units = dict(dictionary["feature", "unit"].rows())
    assert [units[f"creatinine_{each}"] for each in ("mean", "count", "hours_since")] == ["mg/dL", "count", "hours"]


def test_the_dictionary_tells_a_users_columns_from_periops(release):
    """periop can make a zinc_count of the concept, but this release has the user's."""
    own = [OwnColumns(origin="labs.yaml", columns=["zinc_last"]), OwnColumns(origin="mine.sql", columns=["zinc_count"])]
    concept = OwnConcept(name="zinc", unit="ug/dL", plausible=(0, 500), items=("zn",))
    mine = changed(
        release, {"age": 0, "zinc_last": 1, "zinc_count": 2}, own, features=("mine.sql",), own_concepts=(concept,)
    )
    assert mine.dictionary["meaning", "unit", "source"].rows() == [
        ("Age", "years", "demographic/age"),
        ("Zinc: the last value", "ug/dL", "lab/zinc"),
        ("Your own feature", None, "mine.sql"),
    ]


def test_to_pandas_is_to_numpy_with_names(release):
    (X, y), (table, labels) = release.test.to_pandas("icu_stay"), release.test.to_numpy("icu_stay")
    assert np.array_equal(X, table) and np.array_equal(y, labels)
    assert list(X.index) == list(y.index) == release.test.with_label("icu_stay")["sample_id"].to_list()
    assert len(y) < len(release.test)
    stored, _ = release.test.to_pandas("icu_stay", encoded=False)
    assert list(X["sex=F"] == 1) == list(stored["sex"] == "F")
    assert np.corrcoef(X["age"], stored["age"])[0, 1] == pytest.approx(1)
    assert list(release.to_pandas("mortality")[1].index) == release.train.samples["sample_id"].to_list()
    with pytest.raises(periop.PeriopError, match="no training rows"):
        changed(release, role="external").test.to_pandas("icu_stay")


def test_a_timeline_has_a_row_for_each_code_and_a_dot_before_the_prediction_for_each_time(release, tmp_path):
    creatinines = release.test.events.filter(code="lab/creatinine")
    sample = creatinines.group_by("sample_id").len().sort("len", "sample_id")["sample_id"][-1]
    own = creatinines.filter(sample_id=sample).sort("time")
    plot = release.timeline(sample, "lab/creatinine")
    figure = fromstring(plot._repr_svg_())
    assert {"lab: creatinine", f"{own['value'][-1]:g} mg/dL"} <= set(figure.itertext())
    assert "synthetic data" in " ".join(figure.itertext())
    zero = float(figure.find("{*}polyline[@stroke-dasharray]").attrib["points"].partition(",")[0])
    dots = [float(dot.attrib["cx"]) for dot in figure.findall("{*}circle")]
    assert len(dots) == own["time"].n_unique() > 1 and max(dots) <= round(zero)
    every = release.test.events.filter(sample_id=sample)["code"].n_unique()
    assert f"the 5 codes seen last, of {every}." in " ".join(
        fromstring(release.timeline(sample, most=5).svg).itertext()
    )
    plot.save(tmp_path / "sample.png")
    assert (tmp_path / "sample.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda release: release.timeline(-1), "has no sample -1"),
        (lambda release: release.timeline(release.test.samples[0, 0], "labs"), r"Did you mean lab\?"),
        (lambda release: release.to_pandas("Mortality"), r"Did you mean mortality\?"),
        (lambda release: release["valid"], r"Did you mean validation\?"),
        (lambda release: periop.load("dpwm_vital", release.path.parents[2]), r"Did you mean dpwm_vitaldb\?"),
    ],
    ids=range(5),
)
def test_a_wrong_name_gets_the_nearest(release, call, message):
    with pytest.raises(periop.PeriopError, match=message):
        call(release)
