"""One run of epochs: how many, and with what steps.

Factors start close to zero and grow strongest taste first, so stopping in time regularises them.
"""

import math

from recsql.errors import ModelError
from recsql.runtime.progress import steps
from recsql.stages.predictors.cmf.descent import Descent
from recsql.stages.predictors.cmf.table import LEARNING_RATE
from recsql.stages.predictors.fitted import Fitted, Step

# Paces are shares of the learning rate. A run ends slowly, to settle the noise of its steps.
HALF_PACE_EPOCH = 20
COOLING = (0.4, 0.12)
REFRESHING = (0.6, 0.4, 0.2, 0.08)
# A warm start shrinks the factors, so that the ratings it adds have a say as they grow back.
WARM_SHRINK = 0.1

# A change in held-out error smaller than this share of it is neither a gain nor a loss.
LEVEL = 5e-4
# Epochs to wait for the next gain. After a loss, only as many as cost LOSS_STEPS steps.
PATIENCE = 8
LOSS_STEPS = 300_000
# Factors below this size have no effect yet, so nothing is concluded while they still grow.
DORMANT_SIZE = 0.05
GROWTH = 1.05

DIVERGED_RMSE = 1.5  # in standard deviations: guessing the mean scores 1


class DivergedError(ModelError):
    """The steps were too large."""


class Run:
    def __init__(self, descent: Descent, start: Fitted, learning_rate: float) -> None:
        self._descent, self._start, self._rate = descent, start, learning_rate
        # Below the default rate everything happens more slowly, and is judged accordingly.
        self._speed = min(1.0, learning_rate / LEARNING_RATE)
        self.curve = list(start.steps)

    def refresh(self) -> None:
        """Bring a trained model up to date with a few more ratings."""
        paces = REFRESHING[-self._descent.options.epochs :]
        regrowth = self._speed * sum(paces) / sum(REFRESHING)
        self._descent.restart(self._start, 1 - WARM_SHRINK * regrowth)
        for pace in paces:
            self._epoch(pace)

    def learn(self) -> bool:
        """Train from the start. False if the held-out ratings show that nothing was gained."""
        self._descent.restart(self._start)
        epochs = self._descent.options.epochs
        cooling = COOLING[: epochs // 4]
        slowing = self._speed / HALF_PACE_EPOCH
        paces = [1 / (1 + slowing * epoch) for epoch in range(epochs - len(cooling))]
        first = self._descent.held_out_rmse()
        if first is None:
            for pace in paces:
                self._epoch(pace)
        else:
            self._search(paces, first)
        last_pace = paces[len(self.curve) - 1]
        for share in cooling:
            self._epoch(share * last_pace)
        last = self._descent.held_out_rmse()
        return first is None or last is None or last < first * (1 - LEVEL)

    def _search(self, paces: list[float], best: float) -> None:
        """Descend until the held-out error stops falling, and go back to where it was least."""
        descent = self._descent
        kept, size, waited = descent.snapshot(), descent.size(), 0
        after_loss = math.ceil(LOSS_STEPS / max(1, descent.data.n_ratings))
        for pace in steps(paces, "cmf"):
            error = self._epoch(pace) or 0.0
            size, last_size = descent.size(), size
            dormant = size < DORMANT_SIZE
            waking = dormant and size > last_size * GROWTH**self._speed
            waited = 0 if waking or error < best * (1 - LEVEL) else waited + 1
            losing = not dormant and error > best * (1 + LEVEL)
            if error < best:
                best, kept = error, descent.snapshot()
            if waited * self._speed >= PATIENCE or (losing and waited >= after_loss):
                break
        descent.restore(kept)

    def _epoch(self, pace: float) -> float | None:
        """Run and record an epoch, and give the held-out error."""
        error = self._descent.epoch(self._rate * pace)
        if not error < DIVERGED_RMSE:
            raise DivergedError(
                f"cmf diverged at learning_rate {self._rate:g}: lower it, or leave it unset"
            )
        held_out = self._descent.held_out_rmse()
        self.curve.append(Step(len(self.curve) + 1, error * self._descent.problem.unit, held_out))
        return held_out
