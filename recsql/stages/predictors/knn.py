"""Item-based and user-based k-NN. These functions find the neighbours; SQL does the voting.

The strong form corrects the bias model by the neighbours' residuals e = r − offset − biases:

    w = Σ e·e' / √(Σ e² · Σ e'²) × common / (common + shrinkage),  kept if positive
    rating = offset + biases + Σ w·e / (Σ w + damping)

The paper's form is Σ s·r / Σ s over every neighbour, where s is plain Pearson, negative or not.
"""

from dataclasses import dataclass, replace

from recsql.kernels.arrays import Side
from recsql.runtime import options as base
from recsql.runtime.options import option
from recsql.sparse.neighbours import pearson_neighbours
from recsql.stages.predictors import bias
from recsql.stages.predictors.fitted import Fitted, Vote
from recsql.stages.training import Training

NEIGHBOURS = 100
SHRINKAGE = 100.0
DAMPING = 0.4
# The paper's form keeps every neighbour while they number less than this in all.
PAPER_PAIRS = 20_000_000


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


def train_items(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    return _train(data, options, "item")


def train_users(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    return _train(data, options, "user")


def _train(data: Training, options: Options, side: Side) -> Fitted:
    biases = bias.train(data, bias.Options())
    if options.form == "paper":
        matrix = data.matrix(side)
        k = options.neighbours or max(NEIGHBOURS, PAPER_PAIRS // max(1, matrix.n_rows))
        found = pearson_neighbours(matrix, k, options.shrinkage or 0.0, positive=False)
        return replace(biases, vote=Vote(side, found, centred=False, damping=0.0))
    shrinkage = SHRINKAGE if options.shrinkage is None else options.shrinkage
    residuals = bias.residuals(data, biases, side)
    found = pearson_neighbours(
        residuals, options.neighbours or NEIGHBOURS, shrinkage, centred=False
    )
    # More shrinkage makes every weight smaller, and the damping keeps in step.
    damping = DAMPING * 2 * SHRINKAGE / (SHRINKAGE + shrinkage)
    return replace(biases, vote=Vote(side, found, centred=True, damping=damping))
