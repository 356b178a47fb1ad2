"""The ranker: how likely a user is to pick an item, from the items they have rated."""

from recsql.stages.candidates.fitted import Ranker
from recsql.stages.candidates.lists import shortlist
from recsql.stages.candidates.training import train

__all__ = ["Ranker", "shortlist", "train"]
