"""Fit a scikit-learn model, and write its predictions for `periop score dpwm_vitaldb my_forest.csv`."""

from sklearn.ensemble import RandomForestClassifier

import periop

release = periop.load("dpwm_vitaldb", root="out")
forest = RandomForestClassifier(min_samples_leaf=5, random_state=0).fit(*release.train.to_numpy("icu_stay"))
features, _ = release.test.to_numpy("icu_stay")
samples = release.test.with_label("icu_stay")  # the rows of `features`, in order
samples.select("sample_id", icu_stay=forest.predict_proba(features)[:, 1]).write_csv("my_forest.csv")
