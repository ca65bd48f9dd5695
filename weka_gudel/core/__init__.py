"""The mathematics, in NumPy alone: no files, no Java, no printing."""
