"""Statistics on plain arrays: metrics, the bootstrap by patient, and tests between models."""
