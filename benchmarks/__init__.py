"""What is done with a release: training, evaluation, experiments and the report."""
