"""A feed-forward network over the feature table, with one output per target."""

from dataclasses import dataclass

from torch import Tensor, nn

from periop.models.interface import Layout
from periop.models.network import Batch, Network, TrainingSettings


@dataclass(frozen=True)
class DnnSettings(TrainingSettings):
    hidden: int = 256
    layers: int = 3
    dropout: float = 0.3


class Dnn(Network):
    settings_class = DnnSettings

    def __init__(self, settings: DnnSettings, layout: Layout) -> None:
        super().__init__(settings, layout)
        self.body = nn.Sequential()
        (width,) = layout.shapes["table"]
        for _ in range(settings.layers):
            self.body.extend([nn.Linear(width, settings.hidden), nn.ReLU(), nn.Dropout(settings.dropout)])
            width = settings.hidden
        self.head = self.outcome_head(width)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(self.body(batch["table"]))
