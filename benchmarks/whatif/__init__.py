"""What-if simulation with the world model, the paper's experiments on it, and its test against known truth."""
