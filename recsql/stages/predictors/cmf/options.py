"""The settings of coupled matrix factorization."""

from dataclasses import dataclass

from recsql.kernels.arrays import Side
from recsql.runtime import options as base
from recsql.runtime.options import option

COUPLINGS = ("coupled", "pearson", "cosine", "jaccard", "ratings", "none")


@dataclass(frozen=True)
class Options(base.Options):
    coupling: str = option(
        "coupled",
        str,
        "How neighbours are found: by a similarity of attributes, by ratings, or not at all.",
        choices=COUPLINGS,
    )
    factors: int = option(32, int, "Numbers learned for each user and item.", low=1, high=1024)
    user_coupling: float = option(
        4.0, float, "Pull of a user toward its neighbours, in ratings.", low=0, high=1e6
    )
    item_coupling: float = option(
        4.0, float, "Pull of an item toward its neighbours, in ratings.", low=0, high=1e6
    )
    regularization: float = option(
        0.025, float, "Pull of the factors toward zero, per rating.", low=0, high=1e6
    )
    learning_rate: float | None = option(
        None, float, "Size of the steps. By default, one that does not diverge.", low=1e-9, high=1e9
    )
    epochs: int = option(100, int, "The most passes over the ratings.", low=1, high=100_000)
    neighbours: int = option(30, int, "Neighbours of each user and item.", low=1, high=1000)
    biases: bool = option(True, bool, "Learn a bias for each user and item.")

    def coupling_of(self, side: Side) -> float:
        return self.user_coupling if side == "user" else self.item_coupling
