"""One asset per raw dump."""

import dagster as dg

from periop.cohorts.definition import CohortSpec
from periop.pipelines.assets.wiring import plain_failures
from periop.pipelines.settings import Settings
from periop.releases.markdown import table
from periop.sources.descriptor import title_of


def staged_key(source: str, recordings: bool) -> dg.AssetKey:
    return dg.AssetKey(["staged", f"{source}_recordings" if recordings else source])


def source_assets(specs: list[CohortSpec]) -> list[dg.AssetsDefinition]:
    needed = {(spec.source, recordings) for spec in specs for recordings in (False, spec.needs_recordings)}
    return [_staged_asset(source, recordings) for source, recordings in sorted(needed)]


def _staged_asset(source: str, recordings: bool) -> dg.AssetsDefinition:
    what = ".vital recordings as per-minute summaries" if recordings else "tables as typed Parquet"

    @dg.asset(
        key=staged_key(source, recordings),
        deps=[staged_key(source, False)] * recordings,
        group_name="sources",
        kinds={"parquet"},
        description=f"{title_of(source)}'s {what}, reused while the input is unchanged.",
    )
    def staged(settings: Settings) -> dg.MaterializeResult:
        with plain_failures():
            staged = settings.stage(source, recordings)
        metadata = {
            "data": "synthetic" if staged.synthetic else "real",
            "dagster/row_count": sum(staged.rows.values()),
            "tables": dg.MetadataValue.md(table(["Table", "Rows"], staged.rows.items())),
            "notes": " ".join(staged.notes) or "none",
        }
        return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(staged.fingerprint))

    return staged
