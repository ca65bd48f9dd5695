"""Users' files and frames, checked and made ready for Weka. No Java."""
