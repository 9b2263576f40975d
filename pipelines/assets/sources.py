"""One asset per raw dump."""

from collections.abc import Iterator

import dagster as dg

from periop.cohorts.definition import CohortSpec
from periop.errors import say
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
    what = "recordings as per-minute summaries" if recordings else "tables as typed Parquet"

    @dg.asset(
        key=staged_key(source, recordings),
        deps=[staged_key(source, False)] * recordings,
        group_name="sources",
        output_required=False,
        kinds={"parquet"},
        description=f"{title_of(source)}'s {what}, reused while the input is unchanged.",
    )
    def staged(context: dg.AssetExecutionContext, settings: Settings) -> Iterator[dg.MaterializeResult]:
        with plain_failures():
            wants_all = dg.AssetKey("report") in context.job_def.asset_layer.selected_asset_keys
            if wants_all and source not in settings.dumps:
                say(f"There is no {source} dump, so its cohorts are left out.")
                return
            staged = settings.stage(source, recordings)
        metadata = {
            "data": "synthetic" if staged.synthetic else "real",
            "dagster/row_count": sum(staged.rows.values()),
            "tables": dg.MetadataValue.md(table(["Table", "Rows"], staged.rows.items())),
            "notes": " ".join([staged.edition, *staged.notes]).strip() or "none",
        }
        yield dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(staged.fingerprint))

    return staged
