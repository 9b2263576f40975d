"""A MEDS dataset, read through the same mapping as plain tables."""
