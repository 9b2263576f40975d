"""Doing a step again exactly when something that it uses has changed, and saying what."""
