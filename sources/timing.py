"""When a fact counts as known: strictly, or as one of the papers took it."""

from pydantic import BaseModel, ConfigDict


class Timing(BaseModel):
    """Departures from the strict availability rules. Each one lets in facts from the future."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    event_time: bool = False
    """A measurement or dose counts from when it happened, not from when it was recorded."""

    index_diagnoses: bool = False
    """A stay's billing diagnoses count from its admission, not from its discharge."""

    dated_procedures: bool = False
    """A billed procedure counts from the end of its date, not from discharge."""
