"""What a build says about its cohort. Aggregates only, as it goes into the manifest and the card."""

from pydantic import BaseModel


class AttritionStep(BaseModel):
    """A criterion, how many it removed, and who was left."""

    criterion: str
    removed: int
    samples: int
    patients: int


class SummaryTable(BaseModel):
    title: str
    caption: str = ""
    columns: list[str]
    rows: list[tuple[str | int | float | None, ...]]


class CohortSummary(BaseModel):
    attrition: list[AttritionStep]
    labels: list[str]
    absent_labels: dict[str, str]
    """Each label that this source or this dump cannot support, with the reason."""
    counts: dict[str, int]
    """Samples, patients, ICU merges, each binary label's events, and whatever else the paper counted."""
    class_cuts: dict[str, list[float]]
    """The longest stay, in days, of each class but the last."""
    notes: list[str]
    tables: dict[str, SummaryTable]
