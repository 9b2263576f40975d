"""Running the assets on Celery workers. Dask is no alternative: its executor ignores blocking checks."""
