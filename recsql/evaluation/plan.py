"""What an evaluation measures, and how it splits the events."""

from dataclasses import dataclass

from recsql.errors import OptionError
from recsql.evaluation.times import as_instant, as_interval
from recsql.fitting.rounds import Needs
from recsql.runtime.options import Options, option

ERROR_METRICS = ("rmse", "mae")
GATE_METRICS = ("precision", "recall", "f1")
LIST_METRICS = ("ndcg", "coverage", "hit_rate", "list_recall", "mrr")
METRICS = ERROR_METRICS + GATE_METRICS + LIST_METRICS
SHUFFLED_SPLITS = ("random", "kfold", "cold_start", "new_users", "new_items")


@dataclass(frozen=True)
class Plan(Options):
    split: str | None = option(
        None,
        str,
        "Which events are tested; by default time if they are dated, last for a sequence, "
        "and otherwise random.",
        choices=["time", "last", *SHUFFLED_SPLITS],
    )
    cutoff: str | None = option(
        None, str, "Train on everything up to this date or time (UTC), and test on what follows."
    )
    horizon: str | None = option(
        None, str, "How long the test lasts, such as '28 days'; without a cutoff, the log's last."
    )
    test_share: float = option(
        0.2, float, "The share of events, users or items that is tested.", low=0.001, high=0.9
    )
    folds: int = option(5, int, "How many folds kfold makes.", low=2, high=100)
    known: int = option(3, int, "How many ratings a cold_start user keeps.", low=1)
    n: int = option(10, int, "The length of the lists that are measured.", low=1, high=1000)
    metrics: str = option(",".join(METRICS), str, "The measures wanted; fewer take less time.")
    controls: bool = option(True, bool, "Also measure the simple alternatives.")

    def __post_init__(self) -> None:
        if isinstance(self.metrics, list | tuple | set):
            object.__setattr__(self, "metrics", ",".join(map(str, self.metrics)))
        for name, read in (("cutoff", as_instant), ("horizon", as_interval)):
            if (value := getattr(self, name)) is not None:
                if self.split not in (None, "time"):
                    raise OptionError(f"{name} belongs to the time split, not to {self.split}")
                object.__setattr__(self, name, read(value))
                object.__setattr__(self, "split", "time")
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
