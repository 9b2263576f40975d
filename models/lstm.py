"""A long short-term memory network (Hochreiter and Schmidhuber, 1997), read at its last window."""

import torch
from torch import Tensor, nn

from periop.models.interface import Layout
from periop.models.network import Batch
from periop.models.trajectory import TrajectoryNetwork, TrajectorySettings


class Lstm(TrajectoryNetwork):
    settings_class = TrajectorySettings

    def __init__(self, settings: TrajectorySettings, layout: Layout) -> None:
        super().__init__(settings, layout)
        width, between_layers = settings.width, settings.dropout if settings.layers > 1 else 0.0
        self.static = nn.Linear(self.static_width, width)
        self.lstm = nn.LSTM(self.step_width + width, width, settings.layers, batch_first=True, dropout=between_layers)
        self.head = nn.Sequential(nn.Dropout(settings.dropout), self.outcome_head(width))

    def forward(self, batch: Batch) -> Tensor:
        # b: samples, t: windows, h: hidden.
        steps = self.steps(batch)
        static_bth = self.static(steps.static_bs)[:, None].expand(-1, self.windows, -1)
        states_bth, _ = self.lstm(torch.cat([steps.flat(), static_bth], dim=-1))
        return self.head(states_bth[:, -1])
