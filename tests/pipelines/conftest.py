import pytest

LEAKY = """
name: leaky
source: vitaldb
description: Claims to predict before anaesthesia, but does so at the end of surgery.
anchor: before_anaesthesia
labels:
  long_stay: {outcome: long_stay, description: Over 7 days in hospital}
"""


@pytest.fixture
def leaky_cohorts(tmp_path):
    """A user's folder with one cohort, whose SQL has a leak that only the raw tables can show."""
    folder = tmp_path / "cohorts"
    folder.mkdir()
    (folder / "leaky.yaml").write_text(LEAKY)
    (folder / "leaky.sql").write_text("SELECT encounter_id, surgery_ended_at AS prediction_time FROM encounters")
    return folder
