"""A recommender that lives inside a DuckDB file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from recsql.errors import RecsqlError

if TYPE_CHECKING:
    from recsql.erasure import erase_user
    from recsql.evaluation.api import evaluate
    from recsql.fitting.api import fit
    from recsql.loading import load
    from recsql.management import drop_model, models, uninstall
    from recsql.publishing import publish
    from recsql.reporting import report
    from recsql.searching import search
    from recsql.serving.lists import recommend, recommend_basket
    from recsql.serving.lookups import best_users, explain, similar_items, similar_users
    from recsql.serving.predictions import predict
    from recsql.session import connect

# Each function is imported on first use, so that serving waits for neither numba nor scipy.
_MODULES = {
    "best_users": "serving.lookups",
    "connect": "session",
    "drop_model": "management",
    "erase_user": "erasure",
    "evaluate": "evaluation.api",
    "explain": "serving.lookups",
    "fit": "fitting.api",
    "load": "loading",
    "models": "management",
    "predict": "serving.predictions",
    "publish": "publishing",
    "recommend": "serving.lists",
    "recommend_basket": "serving.lists",
    "report": "reporting",
    "search": "searching",
    "similar_items": "serving.lookups",
    "similar_users": "serving.lookups",
    "uninstall": "management",
}

__all__ = ["RecsqlError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'recsql' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"recsql.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
