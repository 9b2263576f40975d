"""The synthetic hospital as MIMIC-IV."""
