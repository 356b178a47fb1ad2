"""A recommender that lives inside a DuckDB file."""

from recsql.errors import RecsqlError

# Lazy, so that serving waits for neither numba nor scipy.
lazy from recsql.api.erasure import erase_user
lazy from recsql.api.fit import fit
lazy from recsql.api.management import drop_model, migrate, models, uninstall
lazy from recsql.api.search import search
lazy from recsql.api.session import connect
lazy from recsql.evaluation.run import evaluate
lazy from recsql.loading import load
lazy from recsql.reporting import report
lazy from recsql.serving.lists import buy_again, recommend, recommend_basket, recommend_batches
lazy from recsql.serving.lookups import best_users, explain, similar_items, similar_users
lazy from recsql.serving.predictions import predict, rerank
lazy from recsql.serving.sales import bought_together, trending
lazy from recsql.store.snapshots import publish

__all__ = [
    "RecsqlError",
    "best_users",
    "bought_together",
    "buy_again",
    "connect",
    "drop_model",
    "erase_user",
    "evaluate",
    "explain",
    "fit",
    "load",
    "migrate",
    "models",
    "predict",
    "publish",
    "recommend",
    "recommend_basket",
    "recommend_batches",
    "report",
    "rerank",
    "search",
    "similar_items",
    "similar_users",
    "trending",
    "uninstall",
]
