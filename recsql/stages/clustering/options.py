"""The options of clustering, and the memory that they take."""

from dataclasses import dataclass

from recsql.runtime.options import Options, option
from recsql.stages.sizes import Sizes
from recsql.store.resources import Footprint

METHODS = ("spectral", "fcm", "random", "none")
PER_MEMBERSHIP = 16


@dataclass(frozen=True)
class ClusterOptions(Options):
    clustering: str = option("spectral", str, "How users are grouped.", choices=METHODS)
    clusters: int | str = option(
        10, int, "How many groups of users, or auto.", low=1, high=500, choices=["auto"]
    )
    form: str = option(
        "strong",
        str,
        "paper gives k-NN, clustering and cluster averages as the paper has them.",
        choices=["strong", "paper"],
    )


def memory(sizes: Sizes, options: ClusterOptions) -> Footprint:
    clusters = options.clusters if isinstance(options.clusters, int) else 0
    return Footprint(PER_MEMBERSHIP * sizes.users * min(clusters, sizes.users), 0)
