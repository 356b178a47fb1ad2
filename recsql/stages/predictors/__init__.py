"""Predictors: each turns ratings into the tables from which SQL predicts."""
