from sklearn.feature_selection import VarianceThreshold
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from torch import nn


def ridge():
    return make_pipeline(VarianceThreshold(), LogisticRegression(C=0.05, max_iter=1000))


def network(n_inputs, n_outputs):
    return nn.Sequential(nn.Linear(n_inputs, 32), nn.ReLU(), nn.Dropout(0.2), nn.Linear(32, n_outputs))
