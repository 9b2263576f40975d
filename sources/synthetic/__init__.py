"""A seeded synthetic hospital, written in the file formats of MIMIC-IV, eICU and VitalDB."""
