"""The synthetic hospital as eICU."""
