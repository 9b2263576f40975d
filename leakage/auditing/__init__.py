"""The parts of the audit of a user's own feature code."""
