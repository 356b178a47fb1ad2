"""The options of a fit, and the predictor that they choose."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from recsql.errors import OptionError
from recsql.runtime.options import Options, option
from recsql.stages.predictors.fitted import Fitted

# Each predictor's module in recsql.predictors, and the function there that trains it.
PREDICTORS = {
    "bayes_cmf": ("bayes_cmf", "train"),
    "cmf": ("cmf", "train"),
    "item_knn": ("knn", "train_items"),
    "user_knn": ("knn", "train_users"),
    "bias": ("bias", "train"),
}


@dataclass(frozen=True)
class FitOptions(Options):
    """What every fit takes. A predictor adds options of its own."""

    predictor: str = option("bayes_cmf", str, "What predicts ratings.", choices=list(PREDICTORS))
    clustering: str = option(
        "spectral", str, "How users are grouped.", choices=["spectral", "fcm", "random", "none"]
    )
    clusters: int | str = option(
        10, int, "How many groups of users, or auto.", low=1, high=500, choices=["auto"]
    )
    form: str = option(
        "strong",
        str,
        "paper gives k-NN, clustering and cluster averages as the paper has them.",
        choices=["strong", "paper"],
    )
    liked_from: float | None = option(
        None, float, "The lowest rating that means liked; by default 3/4 up the scale."
    )
    min_precision: float | None = option(
        None, float, "The share of recommendations that must be liked.", low=0, high=1
    )
    min_recall: float | None = option(
        None, float, "The share of liked items that must pass the gate.", low=0, high=1
    )
    objective: str | None = option(
        None,
        str,
        "What the thresholds maximise; by default f1, or under a floor the other measure.",
        choices=["f1", "recall", "precision"],
    )
    gate: str = option(
        "auto",
        str,
        "Whether clusters take part in the gate; auto if they help on held-out ratings.",
        choices=["auto", "always", "never"],
    )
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
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


@dataclass(frozen=True)
class Settings:
    fit: FitOptions
    predictor: Options

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Settings:
        """Hand each option to the class that declares it, and refuse any other."""
        fit = FitOptions(**_declared(FitOptions, given))
        own = predictor_options(fit.predictor)
        known = [field.name for field in (*fields(FitOptions), *fields(own))]
        for name in given:
            if name not in known:
                close = get_close_matches(name, known, n=1)
                hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(known)}"
                raise OptionError(f"a {fit.predictor} fit has no option {name}: {hint}")
        return cls(fit, own(**_declared(own, given)))

    @property
    def train(self) -> Callable[..., Fitted]:
        module, function = PREDICTORS[self.fit.predictor]
        return getattr(import_module(f"recsql.stages.predictors.{module}"), function)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self.fit) | asdict(self.predictor)


def predictor_options(predictor: str) -> type[Options]:
    return import_module(f"recsql.stages.predictors.{PREDICTORS[predictor][0]}").Options


def _declared(options: type[Options], given: dict[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in fields(options) if field.name in given}
