"""Raw files in; typed Parquet and one event table out. Each source has a folder with a descriptor.yaml."""
