import polars as pl

from periop.benchmarks.evaluation.evaluate import evaluate
from periop.pipelines.leaderboard import leaderboard
from tests.benchmarks.evaluation.releases import made_up_release, predicted, store


def ranked(rankings):
    return [[row[0] for row in ranking.rows] for ranking in rankings if ranking.rows]


def test_models_are_ranked_within_a_design_and_mixed_profiles_are_named_on_each_row(tmp_path):
    release = made_up_release(tmp_path)
    store(release, "weak", predicted(release, noise=5))
    store(release, "strong", predicted(release, noise=0.1))
    store(release, "folds", predicted(release, design="cross_validation", noise=1))
    assert ranked(leaderboard(release, evaluate(release, tmp_path))[1]) == [["strong", "weak"], ["folds"]]

    store(release, "strong", predicted(release, noise=0.1).with_columns(profile=pl.lit("paper")))
    title, rankings = leaderboard(release, evaluate(release, tmp_path))
    assert ranked(rankings) == [["strong (paper)", "weak (quick)"], ["folds (quick)"]]
    assert "SYNTHETIC" in title
