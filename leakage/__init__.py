"""Checks that try to prove a release holds something from the future."""
