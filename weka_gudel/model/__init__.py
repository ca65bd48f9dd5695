"""Members with a fitted combiner: what a study scores, and what a user takes away."""
