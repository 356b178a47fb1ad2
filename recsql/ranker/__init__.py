"""The ranker: how likely a user is to pick an item, from the items they have rated."""

from recsql.ranker.fitted import Ranker
from recsql.ranker.lists import shortlist
from recsql.ranker.training import train

__all__ = ["Ranker", "shortlist", "train"]
