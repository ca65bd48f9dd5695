"""LeafwiseTrees: LightGBM on derived columns, saved as members that Weka runs."""
