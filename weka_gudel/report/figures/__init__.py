"""Figures. Each function draws one panel on the Axes that it is given."""
