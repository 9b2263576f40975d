"""Speed benchmarks. Each is a ratio, measured in one run."""
