"""The paper's data sets, and its methods as settings of recsql's predictors."""

from dataclasses import dataclass
from typing import Literal

from recsql.evaluation.search.coordinate_search import Changes
from recsql.runtime.options import Options, option

FOLDS = 5
FACTORS = (100, 50, 10)


@dataclass(frozen=True)
class Plan(Options):
    folds: int = option(FOLDS, int, "How many of the five folds to run.", low=1, high=FOLDS)
    trials: int = option(8, int, "Settings that each method may try.", low=1, high=1000)
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


@dataclass(frozen=True)
class Dataset:
    title: str
    files: tuple[str, str]  # the folder's usual name, and its file of ratings
    source: str | None = None  # its name among the published numbers
    zero: str | None = None
    dealt: Literal["ratings", "users", "items"] = "ratings"  # what is dealt into folds


_BOOKS = "book-crossing", "BX-Book-Ratings.csv"
_SMALL = "ml-100k", "u.data"
DATASETS = {
    "ml-1m": Dataset("MovieLens 1M", ("ml-1m", "ratings.dat"), "MovieLens"),
    "books-with-0": Dataset("Book-Crossing, 0 as a rating", _BOOKS, "Book-Crossing", "rating"),
    "books-without-0": Dataset("Book-Crossing, 0 left out", _BOOKS, "Book-Crossing", "unrated"),
    "new-users": Dataset("MovieLens 100K, new users", _SMALL, dealt="users"),
    "new-items": Dataset("MovieLens 100K, new items", _SMALL, dealt="items"),
}

METHODS: dict[str, Changes] = {
    "PMF": {"predictor": "cmf", "coupling": "none", "biases": False},
    "ISMF": {"predictor": "cmf", "coupling": "ratings"},
    "RSVD": {"predictor": "cmf", "coupling": "none"},
    "PSMF": {"predictor": "cmf", "coupling": "pearson"},
    "CSMF": {"predictor": "cmf", "coupling": "cosine"},
    "JSMF": {"predictor": "cmf", "coupling": "jaccard"},
    "CMF": {"predictor": "cmf", "coupling": "coupled"},
    "UBCF": {"predictor": "user_knn"},
    "IBCF": {"predictor": "item_knn"},
    "Biases": {"predictor": "bias"},
}
