"""Evaluation: fitting on part of the ratings in a scratch database, and scoring on the rest."""
