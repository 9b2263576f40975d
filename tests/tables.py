"""Small tables written as text, so that a test shows its rows."""

import polars as pl


def table(text, **types):
    """Parse `a | b` rows under a header. `#` starts a comment, an empty cell is null, and dates are recognised."""
    lines = (line.split("#")[0].strip() for line in text.splitlines())
    rows = ("|".join(cell.strip() for cell in line.split("|")) for line in lines if line)
    return pl.read_csv("\n".join(rows).encode(), separator="|", try_parse_dates=True, schema_overrides=types)
