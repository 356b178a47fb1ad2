"""One round of the papers' models: the predictor and the clusters, learnt from the same ratings."""

from dataclasses import dataclass

import numpy as np

from recsql.fitting.settings import Settings
from recsql.fitting.stopwatch import Stopwatch
from recsql.stages.clustering import Clusters, cluster_users
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.predictors.unrated import with_borrowed_biases
from recsql.stages.training import Training


@dataclass(frozen=True)
class Needs:
    """The stages beyond the predictor that the caller wants. Evaluation leaves some out."""

    gate: bool = True
    lists: bool = True


@dataclass(frozen=True)
class Round:
    data: Training
    predictor: Fitted
    clusters: Clusters | None = None


def learn(
    data: Training,
    settings: Settings,
    needs: Needs,
    watch: Stopwatch,
    previous: Round | None,
) -> Round:
    with watch.stage("predictor"):
        predictor = train_predictor(data, settings, previous.predictor if previous else None)
    clusters = None
    if needs.gate and data.n_ratings:  # a log of guests' baskets has nobody to cluster
        with watch.stage("clusters"):
            options = settings.fit
            earlier = previous.clusters if previous else None
            clusters = cluster_users(
                data, options.clustering, options.clusters, options.form, earlier
            )
    return Round(data, predictor, clusters)


def train_predictor(data: Training, settings: Settings, previous: Fitted | None) -> Fitted:
    if data.scale is None:
        return Fitted(0.0, np.zeros(data.n_users, np.float32), np.zeros(data.n_items, np.float32))
    return with_borrowed_biases(settings.train(data, settings.predictor, previous), data)
