-- The macros that work on any table. In the DuckDB CLI, from the top of the checkout:
--   .read sql/install.sql
CREATE SCHEMA IF NOT EXISTS recsql;
.read sql/macros/gate/install.sql
.read sql/macros/coupling/install.sql
.read sql/macros/similarity/install.sql
.read sql/macros/knn/install.sql
.read sql/macros/help/install.sql
