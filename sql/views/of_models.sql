-- The views that macros read as they do model tables, whose columns must be known by then.
.read sql/views/_item_sales.sql
.read sql/views/_order_pairs.sql
