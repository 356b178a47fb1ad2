"""Asking a fitted model. SQL does the work; nothing here imports numba or scipy."""
