"""Who is trained on, who validates and who tests."""
