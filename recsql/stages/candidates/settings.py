"""The ranker's settings, and the rules that give them before any tuning."""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Floats, Longs
from recsql.stages.training import Training


class Settings(NamedTuple):
    penalty: float  # the ridge penalty
    rank: float  # the number of broad tastes
    popularity: float  # the weight of popularity against the links
    taste_share: float = 0.25  # the weight of the tastes against the regression
    like_share: float = 0.5  # the weight of likes against picks
    novelty: float = 0.1  # how much links to rarely rated items are raised

    def mix(self, signals: int) -> Floats:
        """For each signal, the weight of its regression and of its tastes."""
        shares = [1 - self.like_share, self.like_share] if signals == 2 else [1.0]
        return np.outer(shares, [1 - self.taste_share, self.taste_share]).astype(np.float32)

    def boost(self, counts: Longs) -> Floats:
        """The factor on links to each item. It is 1 at the count that a typical rating meets."""
        smoothed = counts + 10
        return ((smoothed / np.average(smoothed, weights=counts)) ** -self.novelty).astype(
            np.float32
        )


def by_rule(data: Training) -> Settings:
    """Long histories need a large penalty, and short ones need popularity to back them.

    Both are held down when users are few, or they would drown what those users rated.
    """
    users = int(np.count_nonzero(data.by_user.counts))
    history = data.n_ratings / users
    return Settings(
        penalty=min(20 * history**0.6, users / 3),
        rank=round(min(1.6 * data.n_ratings ** (1 / 3), 256)),
        popularity=2 / history * users / (users + 1000),
    )
