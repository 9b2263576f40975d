from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import periop


def logistic():
    return LogisticRegression(C=0.1, max_iter=1000)


@periop.own_model(reads="raw_table", search={"depth": (2, 6), "rate": (0.02, 0.3, "log")})
def hgb(depth=3, rate=0.15):
    return HistGradientBoostingClassifier(max_depth=depth, learning_rate=rate, max_iter=40, max_bins=32)
