"""Grouping users by taste."""

from recsql.stages.clustering.options import METHODS, ClusterOptions, memory
from recsql.stages.clustering.users import Clusters, cluster_users

__all__ = ["METHODS", "ClusterOptions", "Clusters", "cluster_users", "memory"]
