"""Raw MIMIC-IV, eICU and VitalDB files in; typed Parquet and one event table out."""
