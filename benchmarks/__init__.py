"""The release format and its loader, training runs, evaluation and the report."""
