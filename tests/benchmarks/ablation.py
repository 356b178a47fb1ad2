"""What each signal adds: the same fit, with an order that is learnt without it."""

from functools import partial
from unittest.mock import patch

import numpy as np

from recsql.stages.ordering import blend, network, teaching
from recsql.stages.ordering.signals import SIGNALS
from tests.benchmarks import inputs
from tests.benchmarks.next import measures_of
from tests.benchmarks.page import Table
from tests.benchmarks.tasks import TASKS

NAMES = [
    "movietweetings-100k, new", "online-retail, all", "online-retail, new", "beauty, new",
    "ml-1m-order, new", "ta-feng, all", "taobao, new",
]  # fmt: skip
CASES = {name: TASKS[name] for name in NAMES}
CASES["ml-100k, shuffled"] = partial(inputs.real, "ml-100k"), ["nDCG"]
# The signal of each feature, in the two layers of the order.
LAYERS = {
    teaching: np.array([signal for signal, features in SIGNALS.items() for _ in features]),
    blend: np.array(["", "predicted rating", "cluster average"]),
}
EVERY = "with every signal"
ABLATION = Table("ablation", ["without", *CASES], [EVERY, *SIGNALS, *LAYERS[blend][1:]])


def without(signal, split, present):
    """The measures with a signal's features at 0. Signals that the data has join `present`."""

    def train(signals, examples, usual, *arguments, **options):
        present.update(signals[examples.features.any(axis=0)])
        kept = signals != signal
        examples = examples._replace(features=examples.features * kept)
        return network.train(examples, usual * kept, *arguments, **options)

    with (
        patch.object(teaching, "train", partial(train, LAYERS[teaching])),
        patch.object(blend, "train", partial(train, LAYERS[blend])),
    ):
        return measures_of(split)


def ablation(name):
    make_split, (measure, *_) = CASES[name]
    split, present = make_split(), set()
    whole = without(None, split, present)[measure]
    yield ABLATION.row(EVERY, {name: f"{whole:.4f}"})
    for signal in ABLATION.order[1:]:
        change = signal in present and without(signal, split, set())[measure] / whole - 1
        yield ABLATION.row(str(signal), {name: f"{change:+.1%}" if signal in present else None})


PARTS = {name: partial(ablation, name) for name in CASES}
