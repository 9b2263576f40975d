"""Dagster assets and the command line. Wiring only."""
