"""User and item attributes, and the similarities between objects that follow from them."""

from recsql.attributes.table import Attributes

# Lazy, so that loading a file waits for neither numba nor scipy.
lazy from recsql.attributes.columns import read_once
lazy from recsql.attributes.content import Content, read_content
lazy from recsql.attributes.embedding import coupled_embedding
lazy from recsql.attributes.neighbours import attribute_neighbours
lazy from recsql.attributes.reading import describe_columns, long_form, read_attributes
