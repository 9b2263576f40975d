"""POP's forward selection against scikit-learn's SequentialFeatureSelector, on the same folds and model."""

from time import process_time

import numpy as np
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from xgboost import XGBClassifier

from periop.benchmarks.training.zoo import recipe_of
from periop.models.interface import Floats, Layout, Runtime
from periop.models.pop import Pop, PopLogistic, PopTrees
from periop.models.scoring import sigmoid
from periop.models.selection import forward_path, inner_folds

ROWS = 11_475  # as in the paper


def random_table(features: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    table = random.normal(size=(ROWS, features)).astype(np.float32)
    risks = sigmoid(table @ (0.8 ** random.permutation(features)) - 1)
    return table, (random.random(ROWS) < risks).astype(np.float32)


def compare(name: str, kind: type[Pop], features: int, steps: int) -> str:
    table, outcomes = random_table(features)
    names = [str(column) for column in range(features)]
    layout = Layout(["outcome"], [False], [0.0], {"table": [features]}, {"features": names, "base": []})
    model = kind(recipe_of(name).model.under("paper"), layout, Runtime())
    folds = inner_folds(outcomes, np.arange(ROWS), model.settings.inner_folds)

    start = process_time()
    fitters = [(model.fitter(table, outcomes, *fold), outcomes[fold[1]]) for fold in folds]
    chosen, _ = forward_path(fitters, [], names, steps)[-1]
    ours = process_time() - start

    start = process_time()
    selector = SequentialFeatureSelector(
        _estimator(model, outcomes), n_features_to_select=steps, scoring="roc_auc", cv=folds
    )
    support = selector.fit(table, outcomes).get_support(indices=True)
    theirs = process_time() - start

    same = "the same features" if sorted(map(int, chosen)) == list(support) else "different features"
    return (
        f"{name}, {steps} of {features} features: periop {ours:.1f} s, scikit-learn {theirs:.1f} s of CPU, "
        f"{theirs / ours:.1f} times as fast; {same}"
    )


def _estimator(model: Pop, outcomes: Floats) -> LogisticRegression | XGBClassifier:
    settings = model.settings
    if isinstance(model, PopLogistic):
        return LogisticRegression(C=1 / settings.penalty, class_weight="balanced")
    odds_against = 1 / outcomes.mean() - 1
    return XGBClassifier(
        n_estimators=settings.rounds, scale_pos_weight=odds_against, **settings.parameters(Runtime(), 0.0)
    )


if __name__ == "__main__":
    print(compare("pop_lr", PopLogistic, features=20, steps=8), flush=True)
    print(compare("pop_xgboost", PopTrees, features=6, steps=2))
