"""Searching a predictor's settings on ratings held out of training."""
