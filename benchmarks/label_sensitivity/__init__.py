"""How far the results depend on the way that each label is read."""
