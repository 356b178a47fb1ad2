"""The stages of a fit. Each learns from `Training`, and knows nothing of the others' order."""
