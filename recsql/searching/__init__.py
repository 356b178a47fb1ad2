"""Searching a predictor's settings on ratings held out of training."""

from recsql.searching.api import search

__all__ = ["search"]
