"""Made-up tables as people keep them. Each function draws fresh rows from a seed."""

import numpy as np
import pandas as pd


def prices(rows, seed):
    """A number that is linear in two of four columns, with normal noise of deviation 1."""
    draws = np.random.default_rng(seed)
    X = pd.DataFrame(draws.normal(size=(rows, 4)), columns=list("abcd"))
    return X, pd.Series(2 * X["a"] + X["b"] + draws.normal(size=rows), name="price")


def faults(rows, seed, shift=1.0):
    """One row in twenty is faulty, and then lies higher in two of its four columns."""
    draws = np.random.default_rng(seed)
    is_faulty = draws.permutation(rows) % 20 == 0
    X = pd.DataFrame(draws.normal(size=(rows, 4)), columns=list("abcd"))
    X[["a", "b"]] += shift * is_faulty[:, None]
    return X, pd.Series(np.where(is_faulty, "faulty", "sound"), name="state")


def noise(rows, seed):
    """Two even classes, of which the columns say nothing."""
    draws = np.random.default_rng(seed)
    X = pd.DataFrame(draws.normal(size=(rows, 3)), columns=list("abc"))
    return X, pd.Series(draws.permutation(["yes", "no"] * (rows // 2)), name="answer")


def claims(rows, seed):
    """Positive amounts with a long upper tail."""
    draws = np.random.default_rng(seed)
    X = pd.DataFrame(draws.random((rows, 3)), columns=list("abc"))
    return X, pd.Series(np.exp(2 * X["a"] + draws.normal(size=rows)), name="claim")


def drifting(rows, seed):
    """A price that walks at random from day to day."""
    X, y = prices(rows, seed)
    walk = np.random.default_rng(seed + 1).normal(0.02, 0.3, rows).cumsum()
    return X.assign(day=pd.date_range("2020-01-01", periods=rows)), y + walk


def visits(patients, seed, first_id=0):
    """Four nearly equal rows for each patient, whose class is drawn at random."""
    X, y = repeated(*noise(patients, seed), 4)
    X += np.random.default_rng(seed).normal(0, 0.01, X.shape)
    return X.assign(patient_id=first_id + X.index // 4), y


def repeated(X, y, times):
    """Each row so many times: one number for all, or one for each row."""
    rows = X.index.repeat(times)
    return X.loc[rows].reset_index(drop=True), y.loc[rows].reset_index(drop=True)


def saved(X, y, path):
    pd.concat([X, y], axis="columns").to_csv(path, index=False)
    return path
