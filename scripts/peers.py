"""Other libraries' ensembles on an ARFF file of numbers, for the benchmark. Prints their error.

Usage: .venv/bin/python scripts/peers.py PEER FILE.arff MEMBERS
"""

import os
import sys
from typing import Any

import numpy as np
from scipy.io.arff import loadarff

FOLDS = 10


def scikit_learn(peer: str, members: int, features: Any, labels: Any, asked: Any) -> Any:
    from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier

    if peer == "forest":
        model = RandomForestClassifier(members, n_jobs=-1, random_state=1)
    else:
        member = DecisionTreeClassifier(criterion="entropy") if peer == "J48" else GaussianNB()
        model = BaggingClassifier(member, members, n_jobs=-1, random_state=1)
    return model.fit(features, labels).predict(asked)


def ydf_forest(peer: str, members: int, features: Any, labels: Any, asked: Any) -> Any:
    """Each node looks at all columns, as J48 does."""
    import ydf

    ydf.verbose(0)
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=members,
        num_candidate_attributes=-1,
        compute_oob_performances=False,
        num_threads=os.cpu_count(),
    )
    return learner.train({"x": features, "y": labels}).predict_class({"x": asked})


def main(peer: str, path: str, members: str) -> None:
    data, header = loadarff(path)
    *names, target = header.names()
    features, labels = np.column_stack([data[name] for name in names]), data[target].astype(str)
    folds = np.random.default_rng(1).permutation(len(labels)) % FOLDS
    learn, wrong = ydf_forest if peer == "ydf" else scikit_learn, 0
    for test in (folds == fold for fold in range(FOLDS)):
        predicted = learn(peer, int(members), features[~test], labels[~test], features[test])
        wrong += (np.asarray(predicted, str) != labels[test]).sum()
    print(f"error {100 * wrong / len(labels)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
