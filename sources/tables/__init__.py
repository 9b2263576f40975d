"""A hospital's own extract, as a few plain tables."""
