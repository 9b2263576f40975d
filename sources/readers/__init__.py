"""Finding a dump's files and turning them into typed Parquet."""
