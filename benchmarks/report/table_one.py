"""The rows of Table 1 that come from features. The cohort's summary has those on demographics and outcomes."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from periop.benchmarks.evaluation.predictions import some_features
from periop.benchmarks.report.blocks import ReportTable, shown
from periop.benchmarks.statistics.curves import SMALLEST_GROUP
from periop.releases.release import Release

CONDITIONS = {"has_hypertension": "Hypertension", "has_diabetes": "Diabetes", "has_heart_failure": "Heart failure"}
MEASURES = {
    "bmi": "Body mass index, kg/m²",
    "charlson": "Charlson index",
    "charlson_proxy": "Charlson index (proxy)",
    "haemoglobin_last": "Last haemoglobin, g/dL",
    "creatinine_last": "Last creatinine, mg/dL",
    "albumin_last": "Last albumin, g/dL",
}


def with_features(table: ReportTable, release: Release) -> ReportTable:
    features = some_features(release, *CONDITIONS, *MEASURES)
    columns = {
        split: dict(characteristics(features if split == "all" else features.filter(split=split)))
        for split in ("all", *release.manifest.splits)
        if split in table.data.columns
    }
    rows = pl.DataFrame({"characteristic": list(columns["all"]), **{s: list(c.values()) for s, c in columns.items()}})
    stamp = table.data.drop(rows.columns).head(1)
    caption = f"{table.caption} Conditions and measurements are as a model sees them."
    return replace(
        table, data=pl.concat([table.data, rows.join(stamp, how="cross")], how="vertical_relaxed"), caption=caption
    )


def characteristics(features: pl.DataFrame) -> Iterator[tuple[str, str]]:
    for column in features.select(pl.selectors.by_name(*CONDITIONS, require_all=False)):
        yield CONDITIONS[column.name], share(column == 1)
    for column in features.select(pl.selectors.by_name(*MEASURES, require_all=False)):
        name = MEASURES[column.name]
        yield f"{name}, median (quartiles)", median(column)
        yield f"{name.split(',')[0]}: missing", share(column.is_null())


def share(flags: pl.Series) -> str:
    return f"{flags.sum():,} ({flags.sum() / flags.count():.1%})" if flags.count() else shown(None)


def median(values: pl.Series) -> str:
    if values.count() < SMALLEST_GROUP:
        return "too few"
    low, middle, high = (values.quantile(point, "linear") for point in (0.25, 0.5, 0.75))
    return f"{middle:.1f} ({low:.1f} to {high:.1f})"
