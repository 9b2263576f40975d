"""What happened after each prediction time. Labels go by when things happened, never by when they were known."""
