"""From a request to its folds' scores: the plan, the jobs, and where they run."""
