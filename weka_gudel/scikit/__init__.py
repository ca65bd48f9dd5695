"""scikit-learn's estimators as learners. scikit-learn itself is imported only when one is used."""
