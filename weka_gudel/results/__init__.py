"""The folds' scores, pooled: `wg.Results`, and the tables that derive from it."""
