"""Figures. Each function draws one view of a bag on the Axes that it is given."""
