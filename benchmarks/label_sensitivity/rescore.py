"""The leading models' stored predictions, scored against one label as each reading gives it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from periop.benchmarks.evaluation.designs import RESAMPLED
from periop.benchmarks.evaluation.measure import note_on
from periop.benchmarks.evaluation.predictions import forecast, outcome_rows, repeats_in
from periop.benchmarks.evaluation.scored_set import ScoredSet
from periop.benchmarks.evaluation.tables import ScoreRow
from periop.benchmarks.report.board import Leaderboard
from periop.benchmarks.statistics.bootstrap import Floats, Resamples, defined_mean, intervals
from periop.benchmarks.statistics.metrics import ranking
from periop.benchmarks.statistics.paired import HeldOut, paired_changes
from periop.releases.layout import prediction_files

LEADERS = 3


@dataclass(frozen=True)
class Rescorer:
    """Readings are series of labels, in the order of the release's samples."""

    board: Leaderboard

    @cached_property
    def files(self) -> dict[str, Path]:
        """Of the best models, the paper's own and the user's, best first."""
        board, chapter = self.board, self.board.chapter
        stored = {file.stem: file for file in prediction_files(chapter.release, chapter.out)}
        return {
            model: stored[model] for model in board.models if model in {*board.models[:LEADERS], *board.highlighted}
        }

    @cached_property
    def repeats(self) -> dict[str, list[int]]:
        return {model: repeats_in(file)[self.board.label, self.board.design] for model, file in self.files.items()}

    @cached_property
    def released(self) -> ScoredSet:
        return self._scored(self.board.chapter.release.all.samples[f"label_{self.board.label}"])[0]

    def rows(self, reading: pl.Series | None = None) -> Iterator[ScoreRow]:
        """A row for each model, under a reading or as released."""
        scored, missing = (self.released, {}) if reading is None else self._scored(reading)
        for model in self.files:
            row = {"design": scored.design, "scored": scored.samples, "scored_events": scored.events, "model": model}
            row["profile"] = self.released.forecasts[model].profile
            if model in missing:
                yield row | {"note": f"no AUROC: it has no prediction for {missing[model]:,} of these samples"}
            elif scored.why_unscored:
                yield row | {"note": f"no AUROC: {scored.why_unscored}"}
            else:
                auroc = _auroc(scored, model)
                row |= _estimate("auroc", auroc)
                if reading is not None:
                    row |= _estimate("change", _change(self.released, scored, model))
                yield row | {"note": note_on(scored, scored.forecasts[model], "auroc", auroc[0])}

    def _scored(self, labels: pl.Series) -> tuple[ScoredSet, dict[str, int]]:
        """With the models that predict every known sample, and how many each of the others lacks."""
        label, design = self.board.label, self.board.design
        samples = self.board.chapter.release.all.samples.with_columns(labels.alias(f"label_{label}"))
        expected = samples if design in RESAMPLED else samples.filter(split="test")
        blank = ScoredSet(label, "binary", design, outcome_rows(expected, label, "binary", pl.Series()), {})
        missing = {model: count for model, file in self.files.items() if (count := _unpredicted(file, blank))}
        forecasts = {
            model: forecast(file, self.repeats[model], blank, expected)
            for model, file in self.files.items()
            if model not in missing
        }
        return replace(blank, forecasts=forecasts), missing


def _unpredicted(file: Path, scored: ScoredSet) -> int:
    """The most samples that a run lacks. Only periop predicts out of bag, and it does so whatever the label."""
    if scored.design == "out_of_bag":
        return 0
    is_wanted = pl.col("sample_id").is_in(scored.rows["sample_id"].implode())
    runs = pl.scan_parquet(file, glob=False).filter(**scored.key).group_by("repeat", "seed").agg(held=is_wanted.sum())
    return scored.samples - runs.select(pl.min("held")).collect().item()


def _auroc(scored: ScoredSet, model: str) -> Floats:
    """Value, low and high, as the leaderboard works them out."""
    if scored.design == "out_of_bag":
        return _over_draws(_by_draw(scored, model))
    [draws] = Resamples(scored.patients).draw([_held_out(scored, model).statistic(0)])
    return intervals(draws["auroc"][None])[0]


def _change(released: ScoredSet, scored: ScoredSet, model: str) -> Floats:
    if scored.design == "out_of_bag":
        return _over_draws(_by_draw(scored, model) - _by_draw(released, model))
    changes = {each["metric"]: each for each in paired_changes(_held_out(released, model), _held_out(scored, model))}
    return np.array([changes["auroc"][name] for name in ("value", "low", "high")])


def _held_out(scored: ScoredSet, model: str) -> HeldOut:
    return HeldOut(scored.patients, scored.outcome, [run.prediction for run in scored.forecasts[model].runs])


def _by_draw(scored: ScoredSet, model: str) -> Floats:
    runs = scored.forecasts[model].runs
    draws = (ranking(scored.outcome[run.rows], run.prediction)(np.ones((len(run.rows), 1))) for run in runs)
    return np.concatenate([draw["auroc"] for draw in draws])


def _over_draws(values: Floats) -> Floats:
    return intervals(np.append(defined_mean(values), values)[None])[0]


def _estimate(name: str, figures: Floats) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), figures.tolist(), strict=True))
