"""The Dagster assets. Each only wires a plain function to the settings and to the UI."""
