"""The Temporal Fusion Transformer (Lim et al., 2021), with one horizon: the operation.

Shapes: b samples, t windows, v variables, n any leading axes flattened, e a variable's embedding, h hidden.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from periop.models.interface import Layout
from periop.models.network import Batch
from periop.models.trajectory import TrajectoryNetwork, TrajectorySettings


@dataclass(frozen=True)
class TftSettings(TrajectorySettings):
    width: int = 160
    layers: int = 1  # of the LSTM
    variable_width: int = 16
    heads: int = 4


class Gate(nn.Module):
    """A gated linear unit, then add and norm: the network can switch off whatever came before it."""

    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.unit = nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, 2 * outputs), nn.GLU())
        self.norm = nn.LayerNorm(outputs)

    def forward(self, update: Tensor, skipped: Tensor) -> Tensor:
        return self.norm(skipped + self.unit(update))


class GatedResidual(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int, dropout: float, with_context: bool = False) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, hidden)
        self.context = nn.Linear(hidden, hidden, bias=False) if with_context else None
        self.second = nn.Linear(hidden, hidden)
        self.skip = nn.Identity() if inputs == outputs else nn.Linear(inputs, outputs)
        self.gate = Gate(hidden, outputs, dropout)

    def forward(self, inputs: Tensor, context: Tensor | None = None) -> Tensor:
        hidden = self.first(inputs) + self.context(context) if self.context else self.first(inputs)
        return self.gate(self.second(functional.elu(hidden)), self.skip(inputs))


class PerVariableLinear(nn.Module):
    """A linear layer for each variable, as one batched product. Samples lie along the last axis, which is fastest."""

    def __init__(self, variables: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(variables, outputs, inputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(variables, outputs, 1))

    def forward(self, inputs_ven: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, self.weight, inputs_ven)


class VariableSelection(nn.Module):
    """Each variable has a gated residual network of its own, and a softmax over all of them says which count."""

    def __init__(self, variables: int, parts: int, settings: TftSettings, with_context: bool = False) -> None:
        super().__init__()
        each, width = settings.variable_width, settings.width
        self.embed = PerVariableLinear(variables, parts, each)
        self.transform = nn.Sequential(
            PerVariableLinear(variables, each, each),
            nn.ELU(),
            PerVariableLinear(variables, each, 2 * each),
            nn.GLU(dim=1),
        )
        self.select = GatedResidual(variables * each, width, variables, settings.dropout, with_context)
        self.widen = nn.Parameter(torch.randn(variables * each, width))

    def forward(self, variables_nvp: Tensor, context_nh: Tensor | None = None) -> Tensor:
        embedded_ven = self.embed(variables_nvp.permute(1, 2, 0).contiguous())
        weights_nv = self.select(embedded_ven.flatten(0, 1).T, context_nh).softmax(dim=-1)
        weighted_ven = (embedded_ven + self.transform(embedded_ven)) * weights_nv.T.contiguous()[:, None]
        return functional.layer_norm(weighted_ven.flatten(0, 1).T @ self.widen, self.widen.shape[1:])


class InterpretableAttention(nn.Module):
    """The heads share their values and are averaged, so that the mean attention weight is a window's importance."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key = nn.Linear(width, width, bias=False), nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width // heads, bias=False)
        self.output = nn.Linear(width // heads, width, bias=False)

    def forward(self, latest_bh: Tensor, all_bth: Tensor) -> Tensor:
        query_b1gd = self.query(latest_bh).unflatten(-1, (self.heads, -1))[:, None]
        keys_btgd = self.key(all_bth).unflatten(-1, (self.heads, -1))
        weights_btg = ((query_b1gd * keys_btgd).sum(dim=-1) * keys_btgd.shape[-1] ** -0.5).softmax(dim=1)
        return self.output((weights_btg.mean(dim=-1, keepdim=True) * self.value(all_bth)).sum(dim=1))


class Tft(TrajectoryNetwork):
    settings_class = TftSettings

    def __init__(self, settings: TftSettings, layout: Layout) -> None:
        super().__init__(settings, layout)
        width, dropout = settings.width, settings.dropout
        self.select_static = VariableSelection(self.static_width, 1, settings)
        self.contexts = nn.ModuleList(GatedResidual(width, width, width, dropout) for _ in range(4))
        self.select = VariableSelection(self.measure_count + self.action_count + 1, 2, settings, with_context=True)
        self.lstm = nn.LSTM(width, width, settings.layers, batch_first=True)
        self.lstm_gate = Gate(width, width, dropout)
        self.enrich = GatedResidual(width, width, width, dropout, with_context=True)
        self.attention = InterpretableAttention(width, settings.heads)
        self.attention_gate = Gate(width, width, dropout)
        self.feed_forward = GatedResidual(width, width, width, dropout)
        self.final_gate = Gate(width, width, 0.0)
        self.head = self.outcome_head(width)

    def forward(self, batch: Batch) -> Tensor:
        steps = self.steps(batch)
        static_bh = self.select_static(steps.static_bs[..., None])
        selection_bh, enrichment_bh, *start = (context(static_bh) for context in self.contexts)

        # A variable is a value and whether it was measured. Actions and time always are.
        values_btf, observed_btf, others_btv = steps.flat().tensor_split(
            [self.measure_count, 2 * self.measure_count], -1
        )
        parts = torch.cat([values_btf, others_btv], -1), functional.pad(observed_btf, (0, others_btv.shape[-1]))
        selected_nh = self.select(torch.stack(parts, -1).flatten(0, 1), selection_bh.repeat_interleave(self.windows, 0))
        selected_bth = selected_nh.unflatten(0, (-1, self.windows))

        state = tuple(part.expand(self.settings.layers, -1, -1).contiguous() for part in start)
        local_bth = self.lstm_gate(self.lstm(selected_bth, state)[0], selected_bth)
        enriched_bth = self.enrich(local_bth, enrichment_bh[:, None])
        attended_bh = self.attention_gate(self.attention(enriched_bth[:, -1], enriched_bth), enriched_bth[:, -1])
        return self.head(self.final_gate(self.feed_forward(attended_bh), local_bth[:, -1]))
