"""The record that each run leaves, and running one again."""
