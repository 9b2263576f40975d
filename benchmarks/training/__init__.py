"""Fitting a recipe to a release: tuning, calibration, the check on fitted steps, saving and predictions."""
