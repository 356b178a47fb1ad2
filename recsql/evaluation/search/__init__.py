"""Searching a predictor's settings on ratings held out of training."""

from recsql.evaluation.search.run import search

__all__ = ["search"]
