"""Shuffled ratings: the peers, tuned on a tenth of the training rows."""

from functools import partial

from tests.benchmarks import inputs
from tests.benchmarks.measuring import ndcg, rmse
from tests.benchmarks.peer import peer
from tests.benchmarks.quality import ERRORS, LISTS, OTHER_SPLITS, SETS, SPLITS


def theirs(name, column, task, **settings):
    split = SETS[name]()
    found = peer(task, split, **settings)
    print(getattr(found, "settings", ""))
    if hasattr(found, "lists"):
        yield LISTS.row(name, {column: f"{ndcg(found.lists, split):.4f}"})
    else:
        yield ERRORS.row(name, {column: f"{rmse(found.predictions, split):.4f}"})


def other_splits():
    for label, tested in OTHER_SPLITS.items():
        split = inputs.real("ml-100k", tested)
        error = rmse(peer("ratings.myfm", split).predictions, split)
        yield SPLITS.row(label, {"myFM": f"{error:.4f}"})


PEERS = {
    "EASE": partial(theirs, task="lists.ease"),
    "ALS": partial(theirs, task="lists.als"),
    "cmfrec": partial(theirs, task="ratings.cmfrec"),
    "myFM": partial(theirs, task="ratings.myfm"),
    "myFM, ordered probit": partial(theirs, task="ratings.myfm", probit=True),
}
PARTS = {
    f"{column} on {name}": partial(run, name, column)
    for column, run in PEERS.items()
    for name in SETS
    if not (column.startswith("myFM") and name == "book-crossing")  # hours
} | {"myFM on other splits": other_splits}
