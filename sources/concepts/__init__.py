"""The concept dictionary that the three sources share."""
