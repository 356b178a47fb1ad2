"""What a peer is given, and how its settings are tuned: never on the test rows."""

import json
import statistics
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

SETTINGS = json.loads(Path("settings.json").read_text())
MOST_TRIALS = 35


class Problem:
    """Frames with the columns user, item, rating, liked, goal and age."""

    def __init__(self, name):
        with np.load(f"{name}.npz") as saved:
            self.shape = tuple(saved["shape"])
            self.train, self.history, self.test, self.hits = (
                pd.DataFrame(saved[part]) for part in ("train", "history", "test", "hits")
            )
        self.is_final = name == "final"

    def matrix(self, rows, values=1.0):
        """Users by items. The values of a repeated pair add up."""
        values = np.broadcast_to(np.asarray(values, np.float32), len(rows))
        return sparse.csr_matrix((values, (rows.user, rows.item)), self.shape)


def timed(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


def tuned(merit, space):
    """From the middle of each list of values, move one setting at a time while the merit rises."""
    merits = {}

    def settings(point):
        return {name: space[name][place] for name, place in zip(space, point, strict=True)}

    def rises(point, best):
        if point not in merits and len(merits) < MOST_TRIALS:
            merits[point] = merit(**settings(point))
        return merits.get(point, -np.inf) > merits.get(best, -np.inf)

    best, before = tuple(len(values) // 2 for values in space.values()), None
    rises(best, None)
    while best != before:
        before = best
        for axis, values in enumerate(space.values()):
            for step in (-1, 1):
                while 0 <= best[axis] + step < len(values):
                    moved = (*best[:axis], best[axis] + step, *best[axis + 1 :])
                    if not rises(moved, best):
                        break
                    best = moved
    return settings(best)
