"""Where released pickles look for the estimator."""

from weka_gudel.model.estimator import GudelClassifier

__all__ = ["GudelClassifier"]
