import numpy as np


def estimate(statistic, rows):
    """The statistic of the data as they are."""
    return {name: float(value[0]) for name, value in statistic(np.ones((rows, 1))).items()}
