"""A model as one file without patient rows, and its risks for patients who are in no release."""
