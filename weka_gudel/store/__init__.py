"""The results folder: manifest, fold files and ARFF. No Java."""
