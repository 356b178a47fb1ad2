"""Compiling the kernels that a fit needs last on a second core, as numba uses only one."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from recsql.runtime.threads import thread_count
lazy from recsql.fitting.rounds import Needs, learn
lazy from recsql.fitting.settings import Settings
lazy from recsql.fitting.stopwatch import Stopwatch
lazy from recsql.kernels.arrays import Triples
lazy from recsql.stages.training import Scale, Training, local_matrices


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Run this module in a process of its own, which leaves its kernels in numba's cache."""
    if thread_count() == 1:
        yield
        return
    command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as helper:
        try:
            yield
        finally:
            helper.kill()


def learn_from_noise() -> None:
    """The papers' models, on a few random ratings."""
    stars = np.random.default_rng(0).integers(0, 6, (60, 40)).astype(np.float32)
    users, items = (ids.astype(np.int32) for ids in stars.nonzero())
    matrices = local_matrices(Triples(users, items, stars[users, items]), *stars.shape)
    data = Training(*matrices, Scale(1, 5, liked_from=4)).hold_out(0.1)
    learn(data, Settings.parse({"clusters": 2}), Needs(), Stopwatch(), None)


if __name__ == "__main__":
    learn_from_noise()
