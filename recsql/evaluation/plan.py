"""What an evaluation measures, and how it splits the ratings."""

from dataclasses import dataclass

from recsql.errors import OptionError
from recsql.fitting.rounds import Needs
from recsql.runtime.options import Options, option

ERROR_METRICS = ("rmse", "mae")
GATE_METRICS = ("precision", "recall", "f1")
LIST_METRICS = ("ndcg", "coverage")
METRICS = ERROR_METRICS + GATE_METRICS + LIST_METRICS


@dataclass(frozen=True)
class Plan(Options):
    split: str = option(
        "random",
        str,
        "Which ratings are tested.",
        choices=["random", "kfold", "time", "cold_start", "new_users", "new_items"],
    )
    test_share: float = option(
        0.2, float, "The share of ratings, users or items that is tested.", low=0.001, high=0.9
    )
    folds: int = option(5, int, "How many folds kfold makes.", low=2, high=100)
    known: int = option(3, int, "How many ratings a cold_start user keeps.", low=1)
    n: int = option(10, int, "The length of the lists for nDCG and coverage.", low=1, high=1000)
    metrics: str = option(",".join(METRICS), str, "The measures wanted; fewer take less time.")
    controls: bool = option(True, bool, "Also measure the simple alternatives.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.wanted or set(self.wanted) - set(METRICS):
            raise OptionError(f"metrics must be among {', '.join(METRICS)}, not {self.metrics!r}")

    @property
    def wanted(self) -> list[str]:
        return self.metrics.lower().replace(",", " ").split()

    @property
    def needs(self) -> Needs:
        wanted = set(self.wanted)
        return Needs(gate=bool(wanted - set(ERROR_METRICS)), lists=bool(wanted & set(LIST_METRICS)))
