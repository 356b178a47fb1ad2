"""Bayesian coupled matrix factorization, the default predictor: see docs/methods/bayes-cmf.md."""

from recsql.stages.predictors.bayes_cmf.training import Options, train

__all__ = ["Options", "train"]
