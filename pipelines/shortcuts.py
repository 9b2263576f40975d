"""The sources that have an option of their own: `--mimic DIR` is `--source mimic=DIR`, and so in the Launchpad."""

SHORTCUTS = {"mimic": "MIMIC-IV", "eicu": "eICU", "vitaldb": "VitalDB"}
WHATIF_COHORT = "dpwm_mimic"  # for `periop whatif` with no cohort named


def how_to_name(source: str) -> str:
    if source in SHORTCUTS:
        return f"--{source} DIR, or `{source}` in the Launchpad"
    return f"--source {source}=DIR, or `{source}` under `sources` in the Launchpad"
