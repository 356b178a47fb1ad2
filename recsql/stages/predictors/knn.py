"""Item-based and user-based k-NN. These functions find the neighbours; SQL does the voting.

The strong form corrects the bias model by the neighbours' residuals e = r − offset − biases:

    w = Σ e·e' / √(Σ e² · Σ e'²) × common / (common + shrinkage),  kept if positive
    rating = offset + biases + Σ w·e / (Σ w + damping)

The paper's form is Σ s·r / Σ s over every neighbour, where s is plain Pearson, negative or not.
It takes s from the SQL macros, and the strong form from a kernel.
"""

from dataclasses import dataclass, replace
from functools import partial

from recsql.kernels.arrays import Side
from recsql.runtime import options as base
from recsql.runtime.options import option
from recsql.runtime.threads import thread_count
from recsql.sparse.correlations import BYTES_PER_THREAD, sql_neighbours
from recsql.sparse.neighbours import pearson_neighbours
from recsql.stages.predictors import bias
from recsql.stages.predictors.fitted import Fitted, Vote
from recsql.stages.predictors.interface import Predictor
from recsql.stages.sizes import Sizes
from recsql.stages.training import Training
from recsql.store.resources import Footprint

NEIGHBOURS = 100
SHRINKAGE = 100.0
DAMPING = 0.4
# The paper's form keeps every neighbour while they number less than this in all.
PAPER_PAIRS = 20_000_000

PER_NEIGHBOUR = 40
DUCKDB_PER_VOTED_PAIR = 300
DUCKDB_PER_VOTING_RATING = 60  # user neighbours look their ratings up in one hash table
SEARCH_SPACE: dict[str, list[float]] = {
    "neighbours": [25, 50, 100, 200, 400],
    "shrinkage": [10.0, 30.0, 100.0, 300.0, 1000.0],
}


@dataclass(frozen=True)
class Options(base.Options):
    form: str = option(
        "strong", str, "The accurate form, or the paper's.", choices=("strong", "paper")
    )
    neighbours: int | None = option(
        None, int, "Neighbours kept per row: 100, or all in the paper's form.", low=1, high=100_000
    )
    shrinkage: float | None = option(
        None, float, "Common ratings that halve a similarity: 100, or 0 in the paper's form.", low=0
    )

    def kept(self, rows: int) -> int:
        """The neighbours of each row."""
        everyone = PAPER_PAIRS // max(1, rows) if self.form == "paper" else 0
        return self.neighbours or max(NEIGHBOURS, everyone)


def train(side: Side, data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    biases, k = bias.train(data, bias.Options()), options.kept(data.matrix(side).n_rows)
    if options.form == "paper":
        found = sql_neighbours(data.matrix(side), k, options.shrinkage or 0.0)
        return replace(biases, vote=Vote(side, found, centred=False, damping=0.0))
    shrinkage = SHRINKAGE if options.shrinkage is None else options.shrinkage
    found = pearson_neighbours(bias.residuals(data, biases, side), k, shrinkage, centred=False)
    # More shrinkage makes every weight smaller, and the damping keeps in step.
    damping = DAMPING * 2 * SHRINKAGE / (SHRINKAGE + shrinkage)
    return replace(biases, vote=Vote(side, found, centred=True, damping=damping))


def memory(side: Side, sizes: Sizes, options: Options) -> Footprint:
    rows, voting = (sizes.users, sizes.ratings) if side == "user" else (sizes.items, 0)
    searching = BYTES_PER_THREAD * thread_count() if options.form == "paper" else 0
    return Footprint(
        PER_NEIGHBOUR * rows * min(options.kept(rows), rows) + searching,
        DUCKDB_PER_VOTED_PAIR * sizes.scored_pairs + DUCKDB_PER_VOTING_RATING * voting,
    )


BY_ITEM = Predictor(Options, partial(train, "item"), partial(memory, "item"), SEARCH_SPACE)
BY_USER = Predictor(Options, partial(train, "user"), partial(memory, "user"), SEARCH_SPACE)
