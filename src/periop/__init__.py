"""Versioned surgical-risk benchmarks that hold nothing from the future."""

import os

# Set before anything can import Dagster or Great Expectations, so that no way of starting periop reports home.
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ["GX_ANALYTICS_ENABLED"] = "false"
