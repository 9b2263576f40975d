"""A cohort's four steps to a release."""

from collections.abc import Iterator

import dagster as dg

from periop.cohorts.definition import CohortSpec
from periop.journal import note
from periop.leakage.result import CheckResult
from periop.pipelines.assets.sources import staged_key
from periop.pipelines.assets.wiring import check_results, key, plain_failures
from periop.pipelines.settings import Settings
from periop.releases.blocking import CheckFailed
from periop.releases.build import STEPS, Build
from periop.releases.card import attrition_table, label_table
from periop.releases.markdown import table

CHECKS = {
    "schema_contract": "Columns have their promised types and each sample has one row (Great Expectations).",
    "range_contract": "Labels, events and features are finite and plausible (Great Expectations).",
    "cutoff": "Every event is stamped before its sample's prediction time.",
    "patient_split": "No patient is on two sides of a split or a fold.",
    "temporal_order": "In a split by time, training precedes validation, which precedes test.",
    "outcome_after_prediction": "No outcome began before its prediction time.",
    "label_not_in_features": "No feature is a label, or a near copy of one.",
    "external_only": "An external test set has no training rows.",
    "prediction_time": "With the future hidden, no prediction time moves. Each agrees with the cohort's anchor.",
    "label_blindness": "With the future hidden, no label has already happened.",
    "patient_identity": "Each sample's patient is the one in the raw tables.",
    "declared_exceptions": "Only the closed list of exceptions bypasses the visibility rule.",
    "future_blindness": "With the future deleted from the raw tables, events and features come out identical.",
    "within_protocol": "A check that protocol paper may fail finds nothing beyond the paper's own differences.",
}
OWN_CHECK = {"own_features": "The spec's feature code reads no future, no other patient and no file of patient data."}


def release_assets(spec: CohortSpec) -> list[dg.AssetsDefinition]:
    *drafts, last = STEPS
    keys = [staged_key(spec.source, spec.needs_recordings), *(key(spec.name, step) for step in drafts)]
    assets = [_draft_asset(spec, step, after) for step, after in zip(drafts, keys, strict=False)]
    about = dg.AssetSpec(
        key(spec.name, last),
        deps=keys[-1:],
        group_name=spec.name,
        kinds={"greatexpectations", "parquet"},
        description=STEPS[last].description,
    )
    described = CHECKS | (OWN_CHECK if spec.features else {})
    checks = [
        dg.AssetCheckSpec(check, asset=about.key, description=text, blocking=True) for check, text in described.items()
    ]

    # Only with can_subset may a check go unreported. Whichever are selected, every one runs and can block.
    @dg.multi_asset(name=about.key.to_python_identifier(), specs=[about], check_specs=checks, can_subset=True)
    def release(
        context: dg.AssetExecutionContext, settings: Settings
    ) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        def selected(results: list[CheckResult]) -> list[dg.AssetCheckResult]:
            names = {check.name for check in context.selected_asset_check_keys}
            return check_results([each for each in results if each.name in names], build.spec.expected_failures)

        with plain_failures():
            build = settings.build(spec.name)
            try:
                manifest = build.publish()
            except CheckFailed as blocked:
                yield from selected(blocked.results)
                raise
        note(build)
        folder = build.release_folder()
        if context.selected_asset_keys:
            yield _result(
                build,
                last,
                sum(manifest.profile.samples.values()),
                version=manifest.version,
                folder=dg.MetadataValue.path(folder.resolve()),
                checks=manifest.check_tally,
                labels=dg.MetadataValue.md(label_table(manifest)),
                card=dg.MetadataValue.md((folder / "README.md").read_text(encoding="utf-8")),
            )
        yield from selected(manifest.checks)

    return [*assets, release]


def _draft_asset(spec: CohortSpec, step: str, after: dg.AssetKey) -> dg.AssetsDefinition:
    about = STEPS[step].description + f" {spec.description}" * (step == "cohort")

    @dg.asset(key=key(spec.name, step), deps=[after], group_name=spec.name, kinds={"duckdb"}, description=about)
    def draft(settings: Settings) -> dg.MaterializeResult:
        with plain_failures():
            build = settings.build(spec.name)
            if step == "events":
                rows, findings = build.events()
                quality = table(["Table", "Problem", "Code", "Kept", "Rows"], [dict(f).values() for f in findings])
                return _result(build, step, rows, data_quality=dg.MetadataValue.md(quality))
            made, attrition = build.up_to(step), build.cohort().attrition
        left = attrition[-1]
        if step == "cohort":
            shown = dg.MetadataValue.md(attrition_table(attrition))
            return _result(build, step, left.samples, patients=left.patients, attrition=shown)
        return _result(build, step, left.samples, **{step: made})

    return draft


def _result(build: Build, step: str, rows: int, **metadata: int | str | dg.MetadataValue) -> dg.MaterializeResult:
    marks = {"data": "synthetic" if build.staged.synthetic else "real", "protocol": build.spec.protocol}
    return dg.MaterializeResult(
        metadata={**marks, "dagster/row_count": rows, **metadata}, data_version=dg.DataVersion(build.key(step))
    )
