"""Statistical tests of results, and the verdict."""
