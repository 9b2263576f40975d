"""The reader of VitalDB's recordings. The rest of this source is data and SQL."""
