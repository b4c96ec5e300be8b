"""The merge: several annotators' layers become one, with degrees of near-identity."""

from annotation.merge.merged import Merged, merge_layers
from annotation.merge.settings import METHODS, READINGS, MergeSettings, votes_needed
from annotation.merge.votes import Votes

__all__ = [
    "METHODS",
    "READINGS",
    "MergeSettings",
    "Merged",
    "Votes",
    "merge_layers",
    "votes_needed",
]
