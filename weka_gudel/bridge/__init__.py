"""Only for pickles: released estimators name a class in here."""
