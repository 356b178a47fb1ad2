"""User and item attributes, and the similarities between objects that follow from them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from recsql.attributes.table import Attributes

if TYPE_CHECKING:
    from recsql.attributes.embedding import coupled_embedding
    from recsql.attributes.neighbours import attribute_neighbours
    from recsql.attributes.reading import describe_columns, long_form, read_attributes

__all__ = [
    "Attributes",
    "attribute_neighbours",
    "coupled_embedding",
    "describe_columns",
    "long_form",
    "read_attributes",
]

_MODULES = {
    "attribute_neighbours": "neighbours",
    "coupled_embedding": "embedding",
    "describe_columns": "reading",
    "long_form": "reading",
    "read_attributes": "reading",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that loading a file waits for neither numba nor scipy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
