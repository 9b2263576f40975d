"""The synthetic hospital as VitalDB."""
