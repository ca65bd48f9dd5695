"""The folds' scores, summed: `wg.Results`, and the tables that derive from it."""
