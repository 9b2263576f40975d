from torch import nn

import periop


@periop.own_model(search={"dropout": (0.0, 0.6), "learning_rate": (0.0003, 0.01, "log")})
def mlp(n_inputs, n_outputs, dropout=0.2):
    return nn.Sequential(nn.Linear(n_inputs, 32), nn.ReLU(), nn.Dropout(dropout), nn.Linear(32, n_outputs))
