"""Testing one cohort's models on another: whether they may be paired, what they share, and how they differ."""
