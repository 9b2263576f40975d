from torch import nn

import periop


@periop.own_model(reads="tokens")
class Bag(nn.Module):
    def __init__(self, n_inputs, n_outputs, width=16):
        super().__init__()
        self.embedding, self.head = nn.Embedding(n_inputs, width), nn.Linear(width, n_outputs)

    def forward(self, tokens, hours, mask):
        return self.head((self.embedding(tokens) * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


@periop.own_model(reads="trajectories")
class Gru(nn.Module):
    def __init__(self, n_inputs, n_outputs, width=16):
        super().__init__()
        self.gru, self.head = nn.GRU(n_inputs, width, batch_first=True), nn.Linear(width, n_outputs)

    def forward(self, windows):
        return self.head(self.gru(windows)[0][:, -1])
