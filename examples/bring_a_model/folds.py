"""Cross-validate on the release's own folds, and score the out-of-fold predictions from Python."""

import polars as pl
from sklearn.linear_model import LogisticRegression

import periop

release, label, parts = periop.load("dpwm_vitaldb", root="out"), "icu_stay", []
for fold in range(5):
    rows = release.fold(repeat=0, fold=fold)
    model = LogisticRegression(C=0.05, max_iter=500).fit(*rows["train"].to_numpy(label))
    risk = model.predict_proba(rows["test"].to_numpy(label)[0])[:, 1]
    parts.append(rows["test"].with_label(label).select("sample_id", fold=fold, prediction=risk))
print(periop.score(release, pl.concat(parts), name="my_regression", label=label)["metric", "value", "low", "high"])
