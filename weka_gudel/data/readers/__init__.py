"""A reader for each format. Each gives a table."""
