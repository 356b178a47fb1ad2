"""What a search tries."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from recsql.errors import OptionError
from recsql.evaluation.search.coordinate_search import Changes, Space
from recsql.fitting.settings import Settings
from recsql.stages.training import Training

_WEIGHTS = [0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]
_KNN: Space = {
    "neighbours": [25, 50, 100, 200, 400],
    "shrinkage": [10.0, 30.0, 100.0, 300.0, 1000.0],
}
USUAL: dict[str, Space] = {
    "cmf": {
        "factors": [8, 16, 32, 64, 128],
        "regularization": [0.0015, 0.003, 0.006, 0.012, 0.025, 0.05, 0.1, 0.2],
        "user_coupling": _WEIGHTS,
        "item_coupling": _WEIGHTS,
    },
    "bayes_cmf": {"factors": [7, 15, 31, 63]},
    "item_knn": _KNN,
    "user_knn": _KNN,
    "bias": {},
}


def usual_space(settings: Settings, data: Training) -> Space:
    """The predictor's usual space, less the weight of a side that has nothing to couple."""
    space = dict(USUAL[settings.fit.predictor])
    coupling = getattr(settings.predictor, "coupling", "ratings")
    for side in ("user", "item"):
        if coupling == "none" or (coupling != "ratings" and data.attributes(side) is None):
            del space[f"{side}_coupling"]
    return space


def checked_space(space: Any, base: Changes) -> Space:
    """Each option's distinct values, all checked now so that no search stops half way."""
    if not isinstance(space, Mapping):
        raise OptionError('space must give the values of each option, as {"factors": [16, 32]}')
    own = [field.name for field in fields(Settings.parse(base).predictor)]
    checked = {}
    for name, values in space.items():
        if name not in own:
            known = f"it has {', '.join(own)}" if own else "it has none"
            raise OptionError(f"{base['predictor']} has no option {name} to search: {known}")
        several = isinstance(values, Iterable) and not isinstance(values, str)
        parsed = (
            Settings.parse(base | {name: value}) for value in (values if several else [values])
        )
        checked[name] = list(dict.fromkeys(getattr(each.predictor, name) for each in parsed))
        if not checked[name]:
            raise OptionError(f"space gives no values for {name}")
    return checked
