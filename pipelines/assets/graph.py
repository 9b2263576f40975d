"""The assets that a list of cohorts needs. The CLI and the UI both run these."""

import dagster as dg

from periop.cohorts.spec import CohortSpec
from periop.pipelines.assets.releases import release_assets
from periop.pipelines.assets.sources import source_assets


def build_assets(specs: list[CohortSpec]) -> list[dg.AssetsDefinition]:
    return [*source_assets(specs), *(asset for spec in specs for asset in release_assets(spec))]
