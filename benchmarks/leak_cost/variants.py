"""A cohort's tables with one leak let in, or one declared exception taken out. They exist only in memory."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import Field

from periop.cohorts.build import build_cohort
from periop.cohorts.definition import CohortSpec, Frozen
from periop.features.table import create_features
from periop.features.visibility import create_visible_events
from periop.files import read_yaml
from periop.releases.own_features import add_own_features
from periop.sources.descriptor import describe
from periop.sources.events import create_events
from periop.sources.staging import Staged
from periop.warehouse import connect

FOLDS = 5


class LeakScenario(Frozen):
    description: str
    anchors: tuple[str, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    columns: str | None = None


@dataclass(frozen=True)
class Variant:
    kind: Literal["strict", "paper", "exception", "mistake"]
    name: str
    description: str
    spec: CohortSpec
    columns: str | None = None


@dataclass(frozen=True)
class Tables:
    samples: pl.DataFrame  # sample_id, subject_id, prediction_time and the labels
    features: pl.DataFrame
    folds: pl.DataFrame
    selects_on_all_rows: bool

    def equals(self, other: "Tables") -> bool:
        frames = ((self.samples, other.samples), (self.features, other.features), (self.folds, other.folds))
        return self.selects_on_all_rows == other.selects_on_all_rows and all(a.equals(b) for a, b in frames)


def variants(spec: CohortSpec) -> list[Variant]:
    papers = [Variant("paper", name, d.description, spec.with_differences([name])) for name, d in spec.paper.items()]
    if len(papers) > 1:
        papers.append(Variant("paper", "all", "Every difference of the paper together.", spec.under("paper")))
    exceptions = [
        Variant(
            "exception",
            name,
            f"The declared exception {name} is an input. `strict` has it.",
            spec.model_copy(update={"declared": tuple(other for other in spec.declared if other != name)}),
        )
        for name in spec.declared
    ]
    files = [folder / "mistakes.yaml" for folder in (Path(__file__).parent, describe(spec.source).folder)]
    listed = {name: entry for file in files if file.is_file() for name, entry in read_yaml(file).items()}
    mistakes = [
        Variant("mistake", name, mistake.description, _with_settings(spec, mistake.settings), mistake.columns)
        for name, mistake in ((name, LeakScenario(**entry)) for name, entry in listed.items())
        if name not in spec.paper and spec.anchor in (mistake.anchors or [spec.anchor])
    ]
    return papers + exceptions + mistakes


def build_tables(variant: Variant, staged: Staged, repeats: int, scratch: Path) -> Tables:
    """Run the pipeline up to the features, with no checks."""
    spec = _with_settings(variant.spec, {"split": {"repeats": repeats, "folds": FOLDS}})
    with connect(scratch) as db:
        build_cohort(db, spec, staged)
        db.execute("CREATE TABLE timelines AS SELECT DISTINCT timeline_id FROM samples")
        create_events(db, spec.source, spec.settings.timing, spec.own_concepts)
        create_visible_events(db, spec.settings.window)
        create_features(db, spec.source, spec.own_concepts)
        add_own_features(db, spec, staged)
        features = db.sql("FROM features ORDER BY sample_id").pl()
        if variant.columns:
            added = db.sql(f"""
                SELECT COLUMNS(added.* EXCLUDE (encounter_id))::DOUBLE
                FROM samples LEFT JOIN ({variant.columns}) AS added USING (encounter_id) ORDER BY sample_id
            """)
            features = features.hstack(added.pl().select(pl.all().name.prefix("leaked_")))
        return Tables(
            db.sql("SELECT sample_id, subject_id, prediction_time, COLUMNS('^label_') FROM samples ORDER BY 1").pl(),
            features,
            db.sql("FROM folds ORDER BY repeat, fold, sample_id").pl(),
            spec.settings.select_on_all_rows,
        )


def _with_settings(spec: CohortSpec, changes: dict[str, Any]) -> CohortSpec:
    return spec.model_copy(update={"settings": spec.settings.changed(changes)})
