"""The assets that a list of cohorts needs. `periop benchmark` and the UI both run these."""

import dagster as dg

from periop.benchmarks.training.zoo import models_for
from periop.cohorts.definition import CohortSpec
from periop.pipelines.assets.experiments import experiment_assets
from periop.pipelines.assets.releases import release_assets
from periop.pipelines.assets.results import report_asset, scores_asset
from periop.pipelines.assets.sources import source_assets
from periop.pipelines.assets.training import model_asset
from periop.pipelines.assets.wiring import key
from periop.pipelines.run import DEVELOPMENT, EXTERNAL


def benchmark_assets(
    specs: list[CohortSpec], models: list[str] | None = None, every_experiment: bool = False
) -> list[dg.AssetsDefinition]:
    """With `models`, each trainable cohort gets those. Otherwise it gets its paper's, and its experiments."""
    chosen = {spec.name: models or models_for(spec) for spec in specs if spec.role == "train"}
    if DEVELOPMENT in chosen:
        chosen[EXTERNAL] = chosen[DEVELOPMENT]
    assets, last_steps = source_assets(specs), []
    for spec in specs:
        assets += release_assets(spec)
        if names := chosen.get(spec.name):
            assets += [*(model_asset(spec, model) for model in names), scores_asset(spec, names)]
            experiments = [] if models else experiment_assets(spec, names, every_experiment)
            assets += experiments
            last_steps += [experiment.key for experiment in experiments]
        last_steps.append(key(spec.name, "scores" if names else "release"))
    return [*assets, report_asset(last_steps)]
