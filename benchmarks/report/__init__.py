"""report.html: every release and its scores in one file that works offline and holds aggregates only."""
