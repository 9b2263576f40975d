"""Building, checking, publishing, loading, verifying, comparing and exporting a release."""
