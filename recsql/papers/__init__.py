"""Regenerating the experiments of the two papers that recsql implements."""
