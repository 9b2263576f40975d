"""From a release's predictions to its scores, comparisons, subgroups and curves."""
