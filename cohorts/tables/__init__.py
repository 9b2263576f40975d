"""Descriptive tables of a cohort."""
