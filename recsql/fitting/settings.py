"""The options of a fit, gathered from its stages."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from typing import Any

from recsql.errors import OptionError
from recsql.runtime.options import Options, option
from recsql.stages.clustering import ClusterOptions
from recsql.stages.gate.options import GateOptions
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.predictors.registry import PREDICTORS, PredictorChoice


@dataclass(frozen=True)
class FitOptions(GateOptions, ClusterOptions, PredictorChoice):
    """What every fit takes. A predictor adds options of its own."""

    candidates: int = option(
        100, int, "How many of the most relevant items go before the gate.", low=1, high=10_000
    )
    fills: str = option(
        "auto",
        str,
        "Where items that fail the gate go: last, or auto for last in each ten if lists gain.",
        choices=["auto", "last"],
    )
    stored: int = option(20, int, "The length of each user's stored list.", low=1, high=1000)
    include_rated: bool = option(False, bool, "Own items compete in this model's lists by default.")
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


@dataclass(frozen=True)
class Settings:
    fit: FitOptions
    predictor: Options
    # The predictor's own options that the caller named, as against those of an earlier fit.
    explicit: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def parse(cls, given: dict[str, Any], stored: dict[str, Any] | None = None) -> Settings:
        """Hand each option to the class that declares it, and refuse any other.

        `stored` holds an earlier fit's options, for those that are not given.
        """
        chosen = (stored or {}) | given
        fit = FitOptions(**_declared(FitOptions, chosen))
        own = predictor_options(fit.predictor)
        common = _names(FitOptions)
        known = [*common, *(name for name in _names(own) if name not in common)]
        for name in given:
            if name not in known:
                close = get_close_matches(name, known, n=1)
                hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(known)}"
                raise OptionError(f"a {fit.predictor} fit has no option {name}: {hint}")
        explicit = (name for name in given if name not in common and given[name] is not None)
        return cls(fit, own(**_declared(own, chosen)), tuple(explicit))

    @property
    def train(self) -> Callable[..., Fitted]:
        return PREDICTORS[self.fit.predictor].train

    def as_dict(self) -> dict[str, Any]:
        return asdict(self.fit) | asdict(self.predictor)


def predictor_options(predictor: str) -> type[Options]:
    return PREDICTORS[predictor].options


def _names(options: type[Options]) -> list[str]:
    return [declared.name for declared in fields(options)]


def _declared(options: type[Options], given: dict[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in _names(options) if name in given}
