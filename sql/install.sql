-- The macros that work on any table. In the DuckDB CLI, from the top of the checkout:
--   .read sql/install.sql
CREATE SCHEMA IF NOT EXISTS recsql;
.read sql/gate/install.sql
.read sql/coupling/install.sql
.read sql/similarity/install.sql
.read sql/knn/install.sql
.read sql/help/install.sql
