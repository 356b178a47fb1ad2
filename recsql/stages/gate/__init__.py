"""The gate: which predictions pass."""
