"""Where released pickles look for their members."""

from weka_gudel.learners.weka.saved import SavedMembers

__all__ = ["SavedMembers"]
