"""scikit-learn's estimators as learners. scikit-learn is imported only when one is used."""
