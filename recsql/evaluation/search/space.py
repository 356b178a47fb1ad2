"""What a search tries."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from recsql.errors import OptionError
from recsql.evaluation.search.coordinate_search import Changes, Space
from recsql.fitting.settings import Settings
from recsql.stages.predictors.registry import PREDICTORS
from recsql.stages.training import Training


def usual_space(settings: Settings, data: Training) -> Space:
    """The predictor's usual space, less the weight of a side that has nothing to couple."""
    space = dict(PREDICTORS[settings.fit.predictor].search_space)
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
