"""What turns a release's inputs into a model's arrays."""

from typing import Any, Self

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from periop.features.inputs import Inputs


class Encoder(BaseModel):
    """Its fields are its settings and all that it learns, so it is saved, compared and reloaded as JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="constants")

    def fit(self, inputs: Inputs) -> Self:
        """A copy that has learnt from these samples."""
        raise NotImplementedError

    def transform(self, inputs: Inputs) -> dict[str, NDArray[Any]]:
        """Arrays in the order of `inputs.samples`. A sample's values depend on no other sample."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """What a model needs to know beyond the arrays' shapes, such as column names."""
        return {}
