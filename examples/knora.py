"""KNORA-U (Ko, Sabourin and Britto, 2008) as a combiner that learns."""

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class KnoraU:
    """A member gets a vote for each of a row's neighbours that it got right out of bag."""

    name = "knora-u"

    def __init__(self, neighbours=15):
        self.neighbours = neighbours

    def fit(self, training):
        self.scaler = make_pipeline(SimpleImputer(), StandardScaler())
        rows = self.scaler.fit_transform(training.X.select_dtypes("number"))
        self.search = NearestNeighbors(n_neighbors=self.neighbours).fit(rows)
        has_bootstraps = not training.in_bag.all()
        self.right = training.right & ~training.in_bag if has_bootstraps else training.right
        return self

    def predict_proba(self, proba, X):
        rows = self.scaler.transform(X.select_dtypes("number"))
        near = self.search.kneighbors(rows, return_distance=False)
        votes = self.right[:, near].sum(axis=2)  # (members, rows)
        ballots = np.eye(proba.shape[2])[proba.argmax(axis=2)]
        return np.einsum("mi,mik->ik", votes, ballots)
