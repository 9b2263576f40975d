"""What a model relies on, overall and for one patient."""
