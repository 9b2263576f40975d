from sklearn.linear_model import LogisticRegression


class Centred(LogisticRegression):
    def predict_proba(self, rows):
        return super().predict_proba(rows - rows.mean(axis=0))  # the mean of the test samples


def centred():
    return Centred(C=0.1, max_iter=1000)
