"""Grouping users by taste."""

from recsql.stages.clustering.users import METHODS, Clusters, cluster_users

__all__ = ["METHODS", "Clusters", "cluster_users"]
