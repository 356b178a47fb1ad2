"""Every predictor. A new one is a module that defines a `Predictor`, and a line here."""

from dataclasses import dataclass

from recsql.runtime.options import Options, option
from recsql.stages.predictors import bayes_cmf, bias, cmf, knn

PREDICTORS = {
    "bayes_cmf": bayes_cmf.PREDICTOR,
    "cmf": cmf.PREDICTOR,
    "item_knn": knn.BY_ITEM,
    "user_knn": knn.BY_USER,
    "bias": bias.PREDICTOR,
}


@dataclass(frozen=True)
class PredictorChoice(Options):
    predictor: str = option("bayes_cmf", str, "What predicts ratings.", choices=list(PREDICTORS))
